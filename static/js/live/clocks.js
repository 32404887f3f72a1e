// Counts up from [data-since] and down to [data-until], by the server's clock: a tablet's may be wrong.

import { onEachRender, region } from "./region.js";

const offset = Number(region.dataset.now) - Date.now() / 1000;

function tick() {
  const now = Date.now() / 1000 + offset;
  for (const clock of region.querySelectorAll("[data-since]")) {
    const seconds = Math.max(0, Math.floor(now - clock.dataset.since));
    clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  }
  for (const clock of region.querySelectorAll("[data-until]")) {
    clock.textContent = Math.max(0, Math.round(clock.dataset.until - now));
  }
}

onEachRender(tick);
setInterval(tick, 500);
