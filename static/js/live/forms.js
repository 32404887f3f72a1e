// Posts the region's forms without leaving the page. A form fires "form:sent" once the server has it.
// One marked data-resend is safe to repeat, so it is sent again by itself until it gets through or is edited.

import { refresh, region, showChange, timeout } from "./region.js";

const SEND_TIMEOUT_MS = 10000;
const RESEND_MS = 3000;
const TOAST_MS = 8000;
let toastTimer = null;
const toast = document.querySelector("[data-toast]");
const resendTimers = new WeakMap();

region.addEventListener("submit", (event) => {
  const form = event.target;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  const confirmed = !question || confirm(question);
  if (confirmed && "navigates" in form.dataset) return;
  event.preventDefault();
  if (!confirmed || form.hasAttribute("aria-busy")) return;

  // Leaving the box commits a Hangul syllable that is still being composed.
  if (form.contains(document.activeElement) && document.activeElement.matches("textarea")) document.activeElement.blur();
  const body = new URLSearchParams(new FormData(form));
  if (event.submitter?.name) body.set(event.submitter.name, event.submitter.value);
  showError(form, "");
  deliver(form, form.getAttribute("action"), body);
});

region.addEventListener("input", ({ target }) => {
  if (!resendTimers.has(target.form)) return;
  cancelResend(target.form);
  showError(target.form, "");
});

region.addEventListener("draft:erased", ({ target: form }) => {
  cancelResend(form);
  showError(form, "");
});

async function deliver(form, url, body) {
  cancelResend(form);
  form.setAttribute("aria-busy", "true");
  const before = region.dataset.revision;
  const refusal = await send(url, body, "resend" in form.dataset);
  if (refusal === "") form.dispatchEvent(new CustomEvent("form:sent", { bubbles: true, detail: body }));
  if (refusal !== null) await (refusal === "" ? showChange(before) : refresh());
  form.removeAttribute("aria-busy");
  if (refusal !== null) return showError(form, refusal);

  const resend = "resend" in form.dataset && form.isConnected;
  if (resend) resendTimers.set(form, setTimeout(deliver, RESEND_MS, form, url, body));
  showError(form, resend ? region.dataset.willResend : region.dataset.notSent);
}

// "" for success, the server's sentence for a refusal, and null when it is worth trying again.
async function send(url, body, willResend) {
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { Accept: "application/json", "X-Topic": region.dataset.topic },
      body,
      signal: timeout(SEND_TIMEOUT_MS),
    });
    if (response.status === 204) return "";
    const isDiskFull = response.status === 507;
    if (response.status >= 500 && (willResend || !isDiskFull)) return null;
    return await response.json().then(({ message, retry }) => (retry && willResend ? null : message), () => region.dataset.notSent);
  } catch {
    return null;
  }
}

function cancelResend(form) {
  clearTimeout(resendTimers.get(form));
  resendTimers.delete(form);
}

// Beside the form while it is on screen; otherwise at the foot of the page.
function showError(form, message) {
  const beside = form.querySelector("[data-error]");
  toast.textContent = "";
  if (beside) beside.textContent = "";
  (beside && form.offsetParent ? beside : toast).textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.textContent = ""), TOAST_MS);
}

toast.addEventListener("click", () => (toast.textContent = ""));
