// Keeps what is typed into a form[data-draft] on this device, until the server has it.
// A draft carries a request key, renewed on every edit, so sending it twice stores it once.

import { onEachRender, region } from "./region.js";

const PREFIX = "tutorgate.draft.";
const KEEP_MS = 14 * 24 * 60 * 60 * 1000;
const restored = new WeakMap();

const fieldsOf = (form) => [...form.querySelectorAll("textarea[id], input[id]:not([type=hidden])")];
const isTick = (field) => field.type === "checkbox" || field.type === "radio";
const storageKey = (form) => `${PREFIX}${region.dataset.topic}.${form.dataset.draft}`;
const load = (key) => JSON.parse(localStorage.getItem(key));
// crypto.randomUUID needs HTTPS, which a school network seldom has.
const newRequestKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

function save(form) {
  const values = Object.fromEntries(fieldsOf(form).map((f) => [f.id, isTick(f) ? f.checked : f.value]));
  const draft = { values, requestKey: newRequestKey(), savedAt: Date.now() };
  localStorage.setItem(storageKey(form), JSON.stringify(draft));
  showSaved(form, true);
}

function restore(form) {
  const draft = load(storageKey(form));
  for (const field of fieldsOf(form)) {
    const value = draft?.values[field.id];
    if (value !== undefined) field[isTick(field) ? "checked" : "value"] = value;
  }
  showSaved(form, Boolean(draft));
}

function showSaved(form, saved) {
  const note = form.querySelector("[data-draft-saved]");
  if (note) note.hidden = !saved;
}

function discard(form) {
  localStorage.removeItem(storageKey(form));
  showSaved(form, false);
}

region.addEventListener("input", (event) => {
  if (event.target.form?.dataset.draft) save(event.target.form);
});

region.addEventListener("formdata", ({ target: form, formData }) => {
  if (!form.dataset.draft) return;
  if (!load(storageKey(form))) save(form);
  formData.set("request_key", load(storageKey(form)).requestKey);
}, true);

region.addEventListener("form:sent", ({ target: form }) => form.dataset.draft && discard(form));

onEachRender(() => {
  for (const form of region.querySelectorAll("form[data-draft]")) {
    if (restored.get(form) !== form.dataset.draft) restore(form);
    restored.set(form, form.dataset.draft);
    // The reply was lost on the way, but the page shows that the draft did arrive.
    if (form.dataset.received && form.dataset.received === load(storageKey(form))?.requestKey) discard(form);
  }
});

for (const key of Object.keys(localStorage)) {
  if (key.startsWith(PREFIX) && Date.now() - load(key).savedAt > KEEP_MS) localStorage.removeItem(key);
}
