// What one setting does to the others.

import { byId, form, relistDocuments, setValues, unfold, valueOf, values } from "./form.js";

const { library, tags } = form.elements;
const ticksByLibrary = new Map();

function follow() {
  const modes = ["treatment_mode", "control_mode"].map((name) => form.elements[name]?.value);
  for (const field of form.querySelectorAll("[data-mode]")) {
    field.hidden = !modes.includes(field.dataset.mode) && !field.querySelector(".error").textContent;
  }
  ticksByLibrary.set(library.value, values().getAll("documents"));
}

library.addEventListener("input", () => relistDocuments(ticksByLibrary.get(library.value) ?? []));

// Prompt practice cannot do without tags, so it comes with the usual ones, and takes them away again.
let hasLentTags = false;
byId("id_style").addEventListener("change", () => {
  if (valueOf("style") === "prompt_only" && !tags.value.trim()) {
    hasLentTags = true;
    setValues({ tags: tags.dataset.usual });
    unfold(tags);
  } else if (hasLentTags && tags.value === tags.dataset.usual) {
    setValues({ tags: "" });
  }
});

form.addEventListener("input", follow);
follow();
