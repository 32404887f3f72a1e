// Warns of names and phone numbers in whatever would go to the provider.

import { afterPause, byId, values } from "./form.js";
import { request } from "./server.js";

const LESSON = ["title_ko", "title_en", "task_ko", "task_en", "role", "instructions", "rubric"];

for (const box of [...LESSON.map((name) => `id_${name}`), "wish", "trial-message"].map(byId).filter(Boolean)) {
  let checked = "";
  const checkSoon = afterPause(600, async () => {
    const text = box.value;
    if (text === checked) return;
    const body = new URLSearchParams([...(box.id === "trial-message" ? values() : []), ["text", text]]);
    const { tone, message } = text ? await request("hint/", body) : {};
    if (box.value !== text) return;
    checked = text;
    byId(`${box.id}_hint`).textContent = tone ? message : "";
  });
  // On its form, so that text which was restored, drafted or sent is noticed too.
  box.form.addEventListener("input", checkSoon);
}
