// Connecting a model. The server never sends a key back, so the form is posted without leaving the page:
// the key then stays in its field between listing the models and testing one.

for (const form of document.querySelectorAll("form[data-ask]")) {
  form.addEventListener("submit", (event) => confirm(form.dataset.ask) || event.preventDefault());
}

const form = document.querySelector("form[data-connect]");
if (form) {
  const { service, address, key, model, list } = form.elements;
  const usualAddresses = JSON.parse(document.getElementById("usual-addresses").textContent);
  const showUsualAddress = () => {
    address.placeholder = usualAddresses[service.value];
    document.getElementById("id_address_helptext").hidden = !address.placeholder;
  };
  showUsualAddress();

  service.addEventListener("change", () => {
    // One provider's key must not go to the next.
    address.value = key.value = model.value = "";
    for (const part of form.querySelectorAll("[data-part]")) part.replaceChildren();
    showUsualAddress();
  });
  form.addEventListener("change", ({ target }) => {
    if (target.id === "listed" && target.value) model.value = target.value;
  });
  list.addEventListener("click", (event) => send(event, { list: "" }));
  form.addEventListener("submit", (event) => send(event, {}));
}

async function send(event, extra) {
  event.preventDefault();
  if (form.hasAttribute("aria-busy")) return;
  const working = form.querySelector(".working");
  form.setAttribute("aria-busy", "true");
  working.hidden = false;
  try {
    const body = new URLSearchParams({ ...Object.fromEntries(new FormData(form)), ...extra });
    const response = await fetch(form.action, { method: "POST", body, redirect: "manual" });
    if (response.type === "opaqueredirect") return location.assign(form.action);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of form.querySelectorAll("[data-part]")) {
      // The list stays while its models are tried.
      if (part.id !== "listing" || "list" in extra) part.replaceChildren(...page.getElementById(part.id).childNodes);
    }
    form.querySelector(".error:not(:empty)")?.scrollIntoView({ block: "center" });
  } catch {
    document.getElementById("outcome").textContent = form.dataset.offline;
  } finally {
    form.removeAttribute("aria-busy");
    working.hidden = true;
  }
}
