// Folds a form away once the team has answered it, unless this device is still writing in it.

import { hasDraft } from "../live/drafts.js";
import { onEachRender, region } from "../live/region.js";

const seenDone = new WeakSet();

region.addEventListener("form:sent", ({ target: form }) => form.closest("details")?.removeAttribute("open"));

onEachRender(() => {
  for (const fold of region.querySelectorAll("details[data-done]")) {
    if (!seenDone.has(fold)) fold.open = hasDraft(fold.querySelector("form"));
    seenDone.add(fold);
  }
});
