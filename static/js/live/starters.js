// A reason starter opens the sentence and puts the cursor after it. It writes in the reason, never in a prompt.

import { region } from "./region.js";

const startersOf = (form) => [...form.querySelectorAll("[data-starter]")];

region.addEventListener("click", ({ target: starter }) => {
  if (!starter.dataset.starter) return;
  const box = starter.form.elements.reason;
  const earlier = startersOf(starter.form).find((each) => box.value.startsWith(each.dataset.starter));
  const rest = box.value.slice(earlier?.dataset.starter.length ?? 0).trimStart();
  box.value = `${starter.dataset.starter} ${rest}`;
  box.focus();
  box.dispatchEvent(new Event("input", { bubbles: true }));
});

// A starter that has been deleted again was not used.
region.addEventListener("input", ({ target: box }) => {
  if (box.name !== "reason") return;
  for (const starter of startersOf(box.form)) starter.checked &&= box.value.includes(starter.dataset.starter);
}, true);
