// Rating from the keyboard. Keys are read by position, so they work with a Hangul layout switched on.

const form = document.querySelector("[data-ratings]");
const dimensions = [...form.querySelectorAll("fieldset")];
const save = form.querySelector("[data-save]");

// Past the last dimension, the focus rests on the button.
function position() {
  const index = dimensions.findIndex((dimension) => dimension.contains(document.activeElement));
  if (index >= 0) return index;
  return document.activeElement === save ? dimensions.length : 0;
}

function moveTo(index) {
  const dimension = dimensions[index];
  (dimension?.querySelector(":checked") ?? dimension?.querySelector("input") ?? save).focus();
}

function choose(digit) {
  const index = position();
  const category = dimensions[index]?.querySelectorAll("input")[digit - 1];
  if (!category) return;
  category.checked = true;
  moveTo(index + 1);
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const digit = event.code.match(/^(?:Digit|Numpad)([1-9])$/)?.[1];
  const link = form.querySelector(`[data-key="${event.code}"]`);
  if (digit) choose(Number(digit));
  else if (event.code === "Backspace") moveTo(Math.max(position() - 1, 0));
  else if (link) link.click();
  else return;
  event.preventDefault();
});

dimensions[0]?.querySelector("input").focus({ preventScroll: true });
