// A device that has typed nothing follows the team's latest wording, so any tablet can revise it.

import { hasDraft } from "../live/drafts.js";
import { onEachRender, region } from "../live/region.js";

const followed = new Map();

// On slow wifi the box shows before this runs, and what was typed meanwhile is a draft too.
// The focus tells that from old text that the browser put back.
const typedEarly = region.querySelector("form[data-latest]:focus-within")?.elements.text;
if (typedEarly?.value && !hasDraft(typedEarly.form)) {
  typedEarly.dispatchEvent(new Event("input", { bubbles: true }));
}

region.addEventListener("draft:erased", ({ target: form }) => followed.delete(form.id));

function follow(form) {
  if (hasDraft(form)) return;
  // Only when there is something new to follow: a box emptied on purpose stays empty.
  const latest = JSON.stringify([form.dataset.draft, form.dataset.version, form.dataset.latest]);
  if (latest === followed.get(form.id)) return;
  followed.set(form.id, latest);
  form.elements.text.value = form.dataset.latest;
  for (const tick of form.querySelectorAll("[name=ticked]")) tick.checked = false;
}

onEachRender(() => region.querySelectorAll("form[data-latest]").forEach(follow));
