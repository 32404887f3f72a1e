// Sends files one at a time, so that a bad one costs only itself, and follows their reading.

import { Idiomorph } from "../vendor/idiomorph/idiomorph.esm.js";

const POLL_MS = 1000;
const holdings = document.querySelector("[data-holdings]");
const form = document.querySelector("[data-upload]");
let uploading = false;

async function refresh() {
  const response = await fetch(holdings.dataset.holdings).catch(() => null);
  if (!response?.ok || response.redirected) return;
  // Morphed, so that a button is not swapped from under a finger while other files are being read.
  Idiomorph.morph(holdings, await response.text(), { morphStyle: "innerHTML" });
}

async function follow() {
  if (uploading || holdings.querySelector("[data-busy]")) await refresh();
  setTimeout(follow, POLL_MS);
}

/** Resolves to what went wrong, if anything did. */
async function send(file) {
  if (file.size > Number(form.dataset.maxBytes)) return form.dataset.tooLarge;
  const body = new FormData(form);
  body.set("files", file);
  try {
    const response = await fetch(form.action, { method: "POST", body, headers: { Accept: "application/json" } });
    return response.status === 204 ? null : (await response.json()).message;
  } catch {
    return form.dataset.notSent;
  }
}

async function upload(files) {
  if (uploading) return;
  const progress = form.querySelector("progress");
  const failures = form.querySelector("[data-failures]");
  const button = form.querySelector("button");
  failures.replaceChildren();
  Object.assign(progress, { hidden: false, max: files.length, value: 0 });
  uploading = button.disabled = true;
  for (const file of files) {
    const failure = await send(file);
    if (failure) failures.appendChild(document.createElement("li")).textContent = `${file.name}: ${failure}`;
    progress.value += 1;
  }
  await refresh();
  uploading = button.disabled = false;
  progress.hidden = true;
  form.reset();
}

form?.addEventListener("submit", (event) => {
  event.preventDefault();
  upload([...form.elements.files.files]);
});
form?.addEventListener("dragover", (event) => event.preventDefault());
form?.addEventListener("drop", (event) => {
  event.preventDefault();
  upload([...event.dataTransfer.files]);
});
addEventListener("beforeunload", (event) => uploading && event.preventDefault());
follow();
