// Asks the server about text as it is typed, and shows its one line of advice.

import { region, timeout } from "./region.js";

const PAUSE_MS = 400;
const timers = new WeakMap();

function show(box, { tone, message }) {
  const hint = box.form.querySelector("[data-hint]");
  hint.dataset.tone = tone;
  hint.textContent = message;
}

async function ask(box) {
  const text = box.value;
  const body = new URLSearchParams({ text, csrfmiddlewaretoken: box.form.elements.csrfmiddlewaretoken.value });
  try {
    const response = await fetch(box.dataset.hintUrl, { method: "POST", body, signal: timeout(4000) });
    const hint = await response.json();
    if (response.ok && box.value === text) show(box, hint);
  } catch {
    // A hint is a nicety; the server checks again on sending.
  }
}

region.addEventListener("input", ({ target: box }) => {
  if (!box.dataset.hintUrl) return;
  clearTimeout(timers.get(box));
  timers.set(box, setTimeout(ask, PAUSE_MS, box));
});

function clear({ target: form }) {
  const box = form.querySelector("[data-hint-url]");
  if (!box) return;
  clearTimeout(timers.get(box));
  show(box, { tone: "", message: "" });
}

region.addEventListener("form:sent", clear);
region.addEventListener("draft:erased", clear);
