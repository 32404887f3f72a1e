// Unfolds a learner's row while it needs the teacher, and sums the cards up.

import { onEachRender, region } from "../live/region.js";

const lastNeed = new Map();
const cardsThat = (selector) => [...region.querySelectorAll(`.chat-card${selector}`)];

// Only when its need changes. In between, the fold is hers.
function fold() {
  for (const card of cardsThat("")) {
    const need = card.dataset.waiting ?? "";
    if ((lastNeed.get(card.id) ?? need) !== need) card.querySelector("details").open = "unfolded" in card.dataset;
    lastNeed.set(card.id, need);
  }
}

function count() {
  const button = region.querySelector("[data-count]");
  if (!button) return;
  button.querySelector("b").textContent = region.querySelectorAll("article[data-waiting]").length;
  button.querySelector("[data-flagged]").hidden = !cardsThat(":is([data-need=help], [data-need=flagged])").length;
}

function callTheRoll() {
  for (const line of region.querySelectorAll("[data-roll]")) {
    const names = cardsThat(line.dataset.roll).map((card) => card.dataset.name);
    names.sort((a, b) => a.localeCompare(b, undefined, { numeric: true }));
    line.querySelector("b").textContent = names.length;
    line.querySelector("p").textContent = names.join(", ");
  }
}

region.addEventListener("click", ({ target }) => {
  if (target.closest("[data-count]")) region.querySelector("article[data-waiting]")?.scrollIntoView();
});
region.addEventListener("desk:connections", callTheRoll);
onEachRender(fold);
onEachRender(count);
