// Posts the region's forms without leaving the page. A form fires "form:sent" once the server has it.

import { refresh, region, timeout } from "./region.js";

const SEND_TIMEOUT_MS = 10000;
const toast = document.querySelector("[data-toast]");

region.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post" || "navigates" in form.dataset) return;
  event.preventDefault();
  if (form.hasAttribute("aria-busy")) return;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;

  const body = new URLSearchParams(new FormData(form));
  if (event.submitter?.name) body.set(event.submitter.name, event.submitter.value);
  form.setAttribute("aria-busy", "true");
  showError(form, "");
  const error = await send(form.getAttribute("action"), body);
  if (!error) form.dispatchEvent(new Event("form:sent", { bubbles: true }));
  await refresh();
  form.removeAttribute("aria-busy");
  if (error) showError(form, error);
});

async function send(url, body) {
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { Accept: "application/json" },
      body,
      signal: timeout(SEND_TIMEOUT_MS),
    });
    if (response.status === 204) return "";
    return (await response.json()).message;
  } catch {
    return region.dataset.notSent;
  }
}

// Beside the form while it is on screen; otherwise at the foot of the page.
function showError(form, message) {
  const beside = form.querySelector("[data-error]");
  toast.textContent = "";
  if (beside) beside.textContent = "";
  (beside && form.offsetParent ? beside : toast).textContent = message;
}

toast.addEventListener("click", () => (toast.textContent = ""));
