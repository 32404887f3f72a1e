// Fills the form with the model's draft. Undoing swaps it with her own words, so neither is lost.

import { byId, form, setValues, unfold, valueOf } from "./form.js";
import { askOnSubmit, newKey } from "./server.js";

const note = byId("draft-note");
// `aside` holds the values that are out of the form, and `marked` names the fields that she has not yet edited.
const state = () => ({ aside: {}, marked: [], isUndone: false, ...JSON.parse(valueOf("drafted") || "{}") });
const current = (names) => Object.fromEntries(names.map((name) => [name, valueOf(name)]));

function apply(written) {
  const { aside, marked, isUndone } = state();
  const changed = Object.keys(written).filter((name) => written[name] !== valueOf(name));
  // Where an earlier draft still stands, her own words are already aside.
  const standing = isUndone ? [] : marked;
  const hers = { ...(isUndone ? {} : aside), ...current(changed.filter((name) => !standing.includes(name))) };
  setValues({ ...written, drafted: JSON.stringify({ aside: hers, marked: [...new Set([...standing, ...changed])] }) });
  for (const name of changed) unfold(byId(`id_${name}`));
}

function swap() {
  const { aside, marked, isUndone } = state();
  setValues({ ...aside, drafted: JSON.stringify({ aside: current(Object.keys(aside)), marked, isUndone: !isUndone }) });
  note.querySelector("button:not([hidden])").focus();
}

function show({ target } = {}) {
  const { aside, marked, isUndone } = state();
  const untouched = marked.filter((name) => isUndone || name !== target?.name);
  if (untouched.length < marked.length) form.elements.drafted.value = JSON.stringify({ aside, marked: untouched });
  for (const field of form.querySelectorAll("[data-field]")) {
    field.toggleAttribute("data-drafted", !isUndone && untouched.includes(field.dataset.field));
  }
  note.hidden = !Object.keys(aside).length;
  for (const part of note.children) part.hidden = part.dataset.while !== (isUndone ? "undone" : "applied");
}

if (note) {
  for (const button of note.querySelectorAll("button")) button.addEventListener("click", swap);
  form.addEventListener("input", show);
  show();
}

if (byId("draft-form")) {
  askOnSubmit("draft", {
    path: () => `drafts/${newKey()}/`,
    onReply({ waiting, written }) {
      byId("draft-waiting").hidden = !waiting;
      if (written && !waiting) apply(written);
    },
  });
}
