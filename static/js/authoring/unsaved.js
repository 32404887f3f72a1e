// Keeps unsaved changes in this browser until the server has them, and brings them back on her return.

import { byId, editor, form, relistDocuments, setValues, unfold, values } from "./form.js";

const PREFIX = "tutorgate.lesson.";
const KEEP_MS = 30 * 24 * 60 * 60 * 1000;
const key = PREFIX + editor.dataset.copy;
const wasRefused = "refused" in editor.dataset;
let isLeaving = false;

function typed() {
  const all = values();
  for (const name of ["csrfmiddlewaretoken", "list_documents"]) all.delete(name);
  return String(all);
}

const asOpened = typed();
const isUnsaved = () => wasRefused || typed() !== asOpened;

function keep() {
  byId("unsaved").hidden = !isUnsaved();
  // A classroom would get the lesson as it was last saved.
  byId("openings")?.toggleAttribute("disabled", isUnsaved());
  if (isUnsaved()) localStorage.setItem(key, JSON.stringify({ typed: typed(), at: Date.now() }));
  else localStorage.removeItem(key);
}

function restore(kept) {
  const address = new URLSearchParams(location.search);
  const differs = ([name, value]) => form.elements[name]?.value !== value;
  // A link from a course's page says where the new lesson goes.
  const changes = [...kept].filter(([name]) => name !== "documents" && !address.has(name)).filter(differs);
  relistDocuments(kept.getAll("documents"));
  setValues(Object.fromEntries(changes));
  changes.map(([name]) => byId(`id_${name}`)).filter(Boolean).forEach(unfold);
  byId("restored").hidden = !isUnsaved();
}

function start() {
  form.addEventListener("input", keep);
  form.addEventListener("submit", (event) => {
    if (isLeaving) event.preventDefault(); // A second click would add the lesson twice.
    isLeaving = true;
    setTimeout(() => (isLeaving = false), 5000);
  });
  addEventListener("beforeunload", (event) => {
    if (isUnsaved() && !isLeaving) event.preventDefault();
  });
  byId("discard").addEventListener("click", () => {
    localStorage.removeItem(key);
    isLeaving = true;
    location.reload();
  });

  localStorage.removeItem(PREFIX + editor.dataset.savedCopy);
  for (const each of Object.keys(localStorage)) {
    if (each.startsWith(PREFIX) && Date.now() - JSON.parse(localStorage[each]).at > KEEP_MS) localStorage.removeItem(each);
  }
  const kept = JSON.parse(localStorage.getItem(key));
  if (wasRefused) keep();
  else if (kept) restore(new URLSearchParams(kept.typed));
}

if (!byId("lesson-fields").disabled) start();
