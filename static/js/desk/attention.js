// Gets the eye of a teacher who is walking the room, and keeps her thumb from hitting the wrong card.

import { onEachRender, region } from "../live/region.js";
import { SETTLE_MS } from "./steady.js";

const title = document.title;
let alertCount = 0;
let queue = [];
let takeBackCount = 0;

onEachRender(() => {
  const alerts = region.querySelectorAll("[data-alert]").length;
  if (alerts > alertCount) navigator.vibrate?.([300, 150, 300]);
  alertCount = alerts;

  const earlier = queue;
  queue = [...region.querySelectorAll("article[data-waiting]")].map((card) => card.dataset.waiting);
  document.title = `${alerts ? "⚠ " : ""}${queue.length ? `(${queue.length}) ` : ""}${title}`;
  const cardsMoved = earlier.some((prompt, place) => queue[place] && queue[place] !== prompt);
  const takeBacks = region.querySelectorAll("[data-review]").length;
  const takeBackVanished = takeBacks < takeBackCount;
  takeBackCount = takeBacks;
  if (cardsMoved || takeBackVanished) markBriefly("settling");
  if (takeBackVanished) markBriefly("uncovered");
});

function markBriefly(name) {
  region.classList.add(name);
  setTimeout(() => region.classList.remove(name), SETTLE_MS);
}
