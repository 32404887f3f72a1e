// Requests about the unsaved lesson.

import { byId, editor, form, values } from "./form.js";

const TIMEOUT_MS = 20000;
const POLL_MS = 500;
const RETRY_MS = 3000;

// crypto.randomUUID needs HTTPS, which a school network seldom has.
export const newKey = () => "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx".replace(/x/g, () => (crypto.getRandomValues(new Uint8Array(1))[0] % 16).toString(16));

// Never rejects. What went wrong is in `message`, and `isOffline` says that asking again may help.
export async function request(path, body) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), TIMEOUT_MS);
  const offline = { message: editor.dataset.offline, isOffline: true };
  try {
    const response = await fetch(`${editor.dataset.url}${path}?lesson=${editor.dataset.lesson}`, {
      method: body ? "POST" : "GET",
      headers: { Accept: "application/json", "X-CSRFToken": form.elements.csrfmiddlewaretoken.value },
      body,
      signal: controller.signal,
    });
    if (response.headers.get("Content-Type") === "application/json") return await response.json();
    if (response.ok && !response.redirected) return { html: await response.text() };
    return response.status >= 500 ? offline : { message: editor.dataset.outdated };
  } catch {
    return offline;
  }
}

// Posts a small form along with the lesson, and then asks after its job, showing each reply, until that is done.
export function askOnSubmit(name, { path, onTaken, onReply }) {
  const [asking, send, pass, error] = ["form", "send", "pass", "error"].map((part) => byId(`${name}-${part}`));

  async function ask(isPassed) {
    if (send.disabled) return;
    // Leaving the box commits a Hangul syllable that is still being composed.
    asking.querySelector("textarea").blur();
    const [url, body] = [path(), new URLSearchParams([...values(), ...new FormData(asking)])];
    if (isPassed) body.set("pass", "");
    send.disabled = pass.hidden = true;
    error.textContent = "";
    let reply = await request(url, body);
    const isTaken = !reply.message;
    if (isTaken) onTaken?.(body);
    for (;;) {
      error.textContent = reply.message ?? "";
      if (!reply.isOffline || !isTaken) onReply(reply);
      if (!(reply.waiting || (isTaken && reply.isOffline))) break;
      await new Promise((resolve) => setTimeout(resolve, reply.isOffline ? RETRY_MS : POLL_MS));
      reply = await request(url);
    }
    pass.hidden = !reply.mayPass;
    send.disabled = false;
    if (!isTaken) send.scrollIntoView({ block: "nearest" });
  }

  pass.addEventListener("click", () => ask(true));
  asking.addEventListener("submit", (event) => {
    event.preventDefault();
    ask(false);
  });
  // She passed the text that screening stopped, and no other.
  for (const edited of [asking, form]) edited.addEventListener("input", () => (pass.hidden = true));
}
