// Gets the eye of a teacher who is walking the room, and keeps her thumb from hitting the wrong card.

import { onEachRender, region } from "../live/region.js";

// About a reaction time: a tap that lands this soon after the cards moved was aimed at another card.
const SETTLE_MS = 400;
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
  if (cardsMoved || takeBackVanished) {
    region.classList.add("settling");
    setTimeout(() => region.classList.remove("settling"), SETTLE_MS);
  }
});
