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

function mayConverse() {
  const isLoop = [valueOf("treatment_mode"), form.elements.control_mode?.value || "loop"].every((mode) => mode === "loop");
  return isLoop && valueOf("style") !== "prompt_only" && Number(valueOf("answer_count")) <= 1;
}

// Until she chooses herself, coaching and feedback bring a conversation, and what rules one out sets it aside.
let hasChosen = false;
let isSetAside = false;
form.addEventListener("change", ({ target }) => {
  if (target.name === "is_conversation") hasChosen = true;
  const isConversation = valueOf("is_conversation") === "True";
  const isWanted = isConversation || isSetAside || (target.name === "style" && ["coach", "feedback"].includes(target.value));
  if (hasChosen || !isWanted) return;
  isSetAside = !mayConverse();
  if (isConversation === isSetAside) setValues({ is_conversation: isSetAside ? "False" : "True" });
});

form.addEventListener("input", follow);
follow();
