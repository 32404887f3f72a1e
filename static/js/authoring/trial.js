// Trying the lesson as a pupil.

import { byId } from "./form.js";
import { askOnSubmit, newKey } from "./server.js";

const [timeline, box, restart] = ["trial", "trial-message", "trial-restart"].map(byId);
let key = newKey();
let shown = "";

function show(html) {
  if (html === shown) return;
  timeline.innerHTML = shown = html;
  timeline.hidden = restart.hidden = !html;
  timeline.lastElementChild?.scrollIntoView({ block: "nearest" });
}

askOnSubmit("trial", {
  path: () => `trials/${key}/`,
  onTaken(sent) {
    if (box.value === sent.get("message")) box.value = "";
    box.form.dispatchEvent(new Event("input"));
  },
  onReply({ html, waiting }) {
    restart.disabled = Boolean(waiting);
    if (html) show(html);
  },
});

restart.addEventListener("click", () => {
  key = newKey();
  show("");
  box.focus();
});
