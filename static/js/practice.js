// Puts the cursor where the next step is, so that a keyboard alone is enough.

import "./live/index.js";
import { onEachRender, region } from "./live/region.js";

let focused = null;

onEachRender(() => {
  const next = region.querySelector("[data-focus]");
  if (next !== focused) next?.focus({ preventScroll: true });
  focused = next;
});
