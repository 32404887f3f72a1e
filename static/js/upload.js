// Previews a file, then saves it. The file waits here in between, because the server keeps no copy.

const form = document.getElementById("upload");
const outcome = document.getElementById("outcome");
const previewButton = form.querySelector("[data-preview]");
const working = form.querySelector(".working");
let pending = new AbortController();

previewButton.textContent = previewButton.dataset.preview;

// Hold each file's bytes, so that what is saved is what was previewed, even if Excel saves over it meanwhile.
async function holdFiles(signal) {
  for (const input of form.querySelectorAll("input[type=file]")) {
    const held = new DataTransfer();
    for (const file of input.files) held.items.add(new File([await file.arrayBuffer()], file.name));
    signal.throwIfAborted();
    input.files = held.files;
  }
}

async function fetchOutcome(signal) {
  await holdFiles(signal);
  const body = new FormData(form);
  body.set("preview", "1");
  const response = await fetch(location.href, { method: "POST", body, signal });
  if (response.redirected) location.reload(); // Signed out meanwhile.
  const reply = new DOMParser().parseFromString(await response.text(), "text/html");
  return reply.querySelector("[data-outcome]") ?? failure();
}

function failure() {
  return Object.assign(document.createElement("p"), {
    className: "note urgent",
    role: "alert",
    textContent: form.dataset.failed,
  });
}

function discardPreview() {
  pending.abort();
  pending = new AbortController();
  working.hidden = true;
  outcome.replaceChildren();
}

async function preview() {
  discardPreview();
  const { signal } = pending;
  working.hidden = false;
  const shown = await fetchOutcome(signal).catch(failure);
  if (signal.aborted) return;
  working.hidden = true;
  outcome.replaceChildren(shown);
  outcome.focus();
}

form.addEventListener("input", discardPreview);
form.addEventListener("submit", (event) => {
  if (outcome.contains(event.submitter)) {
    event.submitter.disabled = true; // Against a double click.
  } else {
    event.preventDefault();
    preview();
  }
});
