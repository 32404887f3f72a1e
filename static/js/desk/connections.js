// Shows how many devices each team has connected.

import { onEachRender, region, timeout } from "../live/region.js";
import { steadily } from "./steady.js";

const POLL_MS = 4000;
// Once every team is in, only a device's leaving is left to see, and the server learns of that slowly.
const SETTLED_POLL_MS = 12000;
const url = document.querySelector("[data-connections-url]").dataset.connectionsUrl;
let counts = {};

function draw() {
  for (const label of region.querySelectorAll("[data-devices]")) {
    const count = counts[label.dataset.team];
    if (count === undefined) continue;
    label.dataset.devices = count;
    label.textContent = count ? `● ${label.dataset.some} ${count}` : `○ ${label.dataset.none}`;
    label.closest("article").toggleAttribute("data-away", !count);
  }
  region.dispatchEvent(new Event("desk:connections"));
}

async function poll() {
  try {
    counts = await (await fetch(url, { signal: timeout(POLL_MS) })).json();
    steadily(draw);
  } catch {
    // While offline, the banner says so and the last counts stay.
  }
}

async function keepPolling() {
  if (!document.hidden) await poll();
  const numbers = [...region.querySelectorAll("[data-devices]")].map((label) => counts[label.dataset.team]);
  setTimeout(keepPolling, numbers.length && numbers.every(Boolean) ? SETTLED_POLL_MS : POLL_MS);
}

onEachRender(draw);
keepPolling();
