// The lesson's form, as values. Whatever changes it fires "input" on it.

export const editor = document.getElementById("editor");
export const form = document.getElementById("lesson-form");
export const byId = (id) => document.getElementById(id);

export const values = () => new URLSearchParams(new FormData(form));
export const valueOf = (name) => form.elements[name].value;

export function setValues(changes) {
  for (const [name, value] of Object.entries(changes)) {
    if (form.elements[name]) form.elements[name].value = value;
  }
  form.dispatchEvent(new Event("input"));
}

// Holds these ticks until the preview has brought the chosen library's list.
export function relistDocuments(ticked) {
  const hidden = (name, value) => Object.assign(document.createElement("input"), { type: "hidden", name, value });
  byId("document-list").replaceChildren(hidden("list_documents", ""), ...ticked.map((id) => hidden("documents", id)));
}

export function unfold(element) {
  const fold = element.closest("details");
  if (fold) fold.open = true;
}

export function afterPause(milliseconds, action) {
  let timer = null;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}
