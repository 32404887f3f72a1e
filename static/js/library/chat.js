// Empties the box once its question has arrived, and brings each new question and answer into view.

import "../live/index.js";
import { hasDraft } from "../live/drafts.js";
import { onEachRender, region } from "../live/region.js";

// A library that has closed has no form.
const form = () => region.querySelector("#asking");
const isTyping = () => form()?.contains(document.activeElement) && hasDraft(form());
let seen = null;

function emptyIfSent() {
  if (form() && !hasDraft(form())) form().reset();
}

function followLatestTurn() {
  const turn = region.querySelector(".turn:last-child");
  const latest = turn ? `${turn.id} ${turn.dataset.state}` : "";
  const cameBackToATurn = seen === null && location.hash;
  if (latest !== seen && !cameBackToATurn && !isTyping()) turn?.scrollIntoView();
  seen = latest;
}

region.addEventListener("form:sent", emptyIfSent);
onEachRender(emptyIfSent);
onEachRender(followLatestTurn);
