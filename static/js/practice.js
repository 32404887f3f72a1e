// Puts the cursor where the next step is, so that a keyboard alone is enough, and brings what is new into view.

import "./live/index.js";
import { onEachRender, region } from "./live/region.js";

let focused = null;
let exercise = null;
const helpSeen = new Set();

onEachRender(() => {
  const next = region.querySelector("[data-focus]");
  // The hint button goes with the last hint, and would take the cursor with it.
  const help = [...region.querySelectorAll("[data-help]")].find(({ id }) => !helpSeen.has(id));
  const isLost = help && document.activeElement === document.body;
  if (next !== focused || isLost) next?.focus({ preventScroll: true });
  focused = next;

  const showing = region.querySelector("[data-exercise]")?.id;
  if (showing !== exercise) scrollTo(0, 0);
  else help?.scrollIntoView({ block: "nearest" });
  exercise = showing;
  for (const { id } of region.querySelectorAll("[data-help]")) helpSeen.add(id);
});
