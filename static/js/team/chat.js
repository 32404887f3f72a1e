// A chat keeps its newest reply in view, and its box grows with a long draft.

import { hasDraft } from "../live/drafts.js";
import { onEachRender, region } from "../live/region.js";

let seen = "";

function fitBox() {
  const box = region.querySelector("[data-limit]");
  if (!box) return;
  // Shrinking it to measure would move the page under someone who is typing.
  if (box !== document.activeElement && !hasDraft(box.form)) box.style.height = "";
  if (box.scrollHeight > box.clientHeight) box.style.height = `${box.scrollHeight + 2}px`;
  const length = [...box.value].length;
  const counter = box.form.querySelector("[data-length]");
  counter.textContent = `${length} / ${box.dataset.limit}`;
  counter.classList.toggle("over", length > box.dataset.limit);
}

function followNewest() {
  const exchange = region.querySelector("#timeline > .exchange:last-child");
  const newest = exchange ? `${exchange.id} ${exchange.dataset.state}` : "";
  const form = document.activeElement?.closest("form[data-latest]");
  const isTyping = form && hasDraft(form);
  if (exchange && newest !== seen && !isTyping) {
    // A reply is read from its beginning. Until there is one, the foot of the page says what is happening.
    const reply = exchange.querySelector(".answer, .reason, .note");
    (reply ?? region.querySelector("#state")).scrollIntoView();
  }
  seen = newest;
}

region.addEventListener("input", fitBox);
onEachRender(fitBox);
onEachRender(followNewest);
