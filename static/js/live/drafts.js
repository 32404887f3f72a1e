// Keeps what is typed into a form[data-draft] on this device, until the server has it.
// A draft carries a request key, renewed on every edit, so sending it twice stores it once.
// It also notes the teacher's last erasure of what that form holds. A newer one takes the draft with it.

import { onEachRender, region } from "./region.js";

const PREFIX = "tutorgate.draft.";
const KEEP_MS = 14 * 24 * 60 * 60 * 1000;
const restored = new WeakMap();
const knownErasures = new WeakMap();

const fieldsOf = (form) => [...form.querySelectorAll("textarea[id], input[id]:not([type=hidden])")];
const isTick = (field) => field.type === "checkbox" || field.type === "radio";
const storageKey = (form) => `${PREFIX}${region.dataset.topic}.${form.dataset.draft}`;
const load = (key) => JSON.parse(localStorage.getItem(key));
// crypto.randomUUID needs HTTPS, which a school network seldom has.
const newRequestKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
const erasures = () => JSON.parse(region.querySelector("[data-erasures]")?.dataset.erasures ?? "{}");
const lastErasure = (form) => erasures()[storageKey(form).slice(PREFIX.length)];

export const hasDraft = (form) => load(storageKey(form)) !== null;

function save(form) {
  const values = Object.fromEntries(fieldsOf(form).map((f) => [f.id, isTick(f) ? f.checked : f.value]));
  const draft = { values, requestKey: newRequestKey(), savedAt: Date.now(), after: lastErasure(form) };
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

// Anything typed since that request has given the draft a new key, and stays.
function discardIfArrived(form, requestKey) {
  if (load(storageKey(form))?.requestKey === requestKey) discard(form);
}

function discard(form) {
  localStorage.removeItem(storageKey(form));
  showSaved(form, false);
}

region.addEventListener("input", (event) => {
  const form = event.target.form;
  if (!form?.dataset.draft) return;
  const isBlank = fieldsOf(form).every((field) => (isTick(field) ? !field.checked : !field.value.trim()));
  if (isBlank) discard(form);
  else save(form);
});

region.addEventListener("formdata", ({ target: form, formData }) => {
  if (!form.dataset.draft) return;
  if (!load(storageKey(form))) save(form);
  formData.set("request_key", load(storageKey(form)).requestKey);
}, true);

region.addEventListener("form:sent", ({ target: form, detail: sent }) => {
  if (form.dataset.draft) discardIfArrived(form, sent.get("request_key"));
});

// What was saved has changed, on another device or by the teacher's erasing it.
region.addEventListener("live:default", ({ target: { form } }) => {
  if (form?.dataset.draft && !hasDraft(form)) form.reset();
});

// Also those of closed lessons, and of other teams that have used this device.
function dropErased() {
  for (const [name, erasedAt] of Object.entries(erasures())) {
    const draft = load(PREFIX + name);
    if (draft && draft.after !== erasedAt) localStorage.removeItem(PREFIX + name);
  }
}

// Apart from the stored draft, which another tab may have dropped already.
function emptyIfErased(form) {
  const erasure = `${storageKey(form)} ${lastErasure(form)}`;
  const known = knownErasures.get(form);
  knownErasures.set(form, erasure);
  if (!known || known === erasure || hasDraft(form)) return;
  form.reset();
  showSaved(form, false);
  form.dispatchEvent(new Event("draft:erased", { bubbles: true }));
}

onEachRender(() => {
  dropErased();
  for (const form of region.querySelectorAll("form[data-draft]")) {
    emptyIfErased(form);
    if (restored.get(form) !== form.dataset.draft) restore(form);
    restored.set(form, form.dataset.draft);
    // The reply was lost on the way, but the page shows that the draft did arrive.
    if (form.dataset.received) discardIfArrived(form, form.dataset.received);
  }
});

for (const key of Object.keys(localStorage)) {
  if (key.startsWith(PREFIX) && Date.now() - load(key).savedAt > KEEP_MS) localStorage.removeItem(key);
}
