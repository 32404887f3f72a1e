// Shows how many devices each team has connected.

import { onEachRender, region, timeout } from "../live/region.js";

const POLL_MS = 4000;
const url = document.querySelector("[data-connections-url]").dataset.connectionsUrl;

function draw(counts = {}) {
  for (const label of region.querySelectorAll("[data-devices]")) {
    const count = Number(counts[label.dataset.team] ?? label.dataset.devices);
    label.dataset.devices = count;
    label.textContent = count ? `● ${label.dataset.some} ${count}` : `○ ${label.dataset.none}`;
  }
}

onEachRender(() => draw());
setInterval(() => {
  if (document.hidden) return;
  // While offline, the banner says so and the last counts stay.
  fetch(url, { signal: timeout(POLL_MS) }).then((response) => response.json()).then(draw, () => {});
}, POLL_MS);
