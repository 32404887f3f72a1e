// Shows an item as pupils will see it, while its teacher types.

const PAUSE_MS = 300;
const preview = document.querySelector("[data-item-preview]");
const form = preview?.closest("form");
let timer = null;
let latest = 0;
let chosenPicture = null;

async function refresh() {
  const request = ++latest;
  const body = new URLSearchParams([...new FormData(form)].filter(([, value]) => typeof value === "string"));
  const response = await fetch(preview.dataset.itemPreview, { method: "POST", body }).catch(() => null);
  if (!response?.ok || response.redirected) return; // The next keystroke tries again.
  const html = await response.text();
  if (request !== latest) return;
  preview.innerHTML = html;
  if (chosenPicture || form.elements.remove_picture?.checked) preview.querySelector("[data-picture]")?.remove();
  if (chosenPicture) preview.querySelector(".question")?.after(chosenPicture);
}

// The picture is sent only on saving.
function choosePicture(file) {
  if (chosenPicture) URL.revokeObjectURL(chosenPicture.firstChild.src);
  chosenPicture = file ? Object.assign(document.createElement("div"), { className: "figure" }) : null;
  chosenPicture?.append(Object.assign(new Image(), { src: URL.createObjectURL(file), alt: file.name }));
}

form?.addEventListener("input", ({ target }) => {
  if (target.type === "file") choosePicture(target.files[0]);
  clearTimeout(timer);
  timer = setTimeout(refresh, PAUSE_MS);
});
