import "./settings.js";
import "./preview.js";
import "./hints.js";
import "./trial.js";
import "./draft.js";
// Last, so that the others hear of what it restores.
import "./unsaved.js";

for (const form of document.querySelectorAll("form[data-confirm]")) {
  form.addEventListener("submit", (event) => {
    if (!confirm(form.dataset.confirm)) event.preventDefault();
  });
}
