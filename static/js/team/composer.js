// A device that has typed nothing follows the team's latest wording, so any tablet can revise it.

import { hasDraft } from "../live/drafts.js";
import { onEachRender, region } from "../live/region.js";

let followed = null;

// On slow wifi the box shows before this runs, and what was typed meanwhile is a draft too.
// The focus tells that from old text that the browser put back.
const typedEarly = region.querySelector("#composer:focus-within")?.elements.text;
if (typedEarly?.value && !hasDraft(typedEarly.form)) {
  typedEarly.dispatchEvent(new Event("input", { bubbles: true }));
}

region.addEventListener("draft:erased", () => (followed = null));

onEachRender(() => {
  const form = region.querySelector("#composer");
  if (!form || hasDraft(form)) return;
  // Only when there is something new to follow: a box emptied on purpose stays empty.
  const latest = JSON.stringify([form.dataset.draft, form.dataset.version, form.dataset.latest]);
  if (latest === followed) return;
  followed = latest;
  form.elements.text.value = form.dataset.latest;
  for (const tick of form.querySelectorAll("[name=ticked]")) tick.checked = false;
});
