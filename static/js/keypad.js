// The keypad under an answer. Its keys and fraction boxes only ever write into the plain answer field.

const ORDER = ["whole", "top", "bottom"];
const MIXED = /^(?:(-?\d+) +)?(-?\d*) *\/ *(\d*)$/;
const WHOLE = /^-?[\d.]*$/;

const answerOf = (keypad) => keypad.querySelector("[name=answer]");
const boxesOf = (keypad) => ORDER.map((name) => keypad.querySelector(`[data-box=${name}]`));
const currentOf = (keypad) => keypad.querySelector(".current") ?? answerOf(keypad);

// A fraction with an empty box is written as it stands. The server sends that back without counting it.
function writeAnswer(keypad) {
  const [whole, top, bottom] = boxesOf(keypad).map((box) => box.value.trim());
  answerOf(keypad).value = top || bottom ? `${whole} ${top}/${bottom}`.trim() : whole;
}

function fillBoxes(keypad) {
  const typed = answerOf(keypad).value.trim();
  const parts = typed.match(MIXED)?.slice(1) ?? [WHOLE.test(typed) ? typed : ""];
  boxesOf(keypad).forEach((box, index) => (box.value = parts[index] ?? ""));
}

function enter(field) {
  field.focus({ preventScroll: true });
  field.setSelectionRange(field.value.length, field.value.length);
}

function type(field, text) {
  const { selectionStart: start, selectionEnd: end } = field;
  if (field.value.length - (end - start) + text.length > field.maxLength) return;
  field.setRangeText(text, text || start < end ? start : Math.max(start - 1, 0), end, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function press(keypad, button) {
  const { key } = button.dataset;
  const field = currentOf(keypad);
  const boxes = boxesOf(keypad);
  if (key === "letters") return switchKeyboard(answerOf(keypad), button);
  // The answer field stands for the whole number.
  if (key === "next") return enter(boxes[(Math.max(boxes.indexOf(field), 0) + 1) % boxes.length]);
  field.focus({ preventScroll: true });
  type(field, key === "erase" ? "" : key);
}

// A tablet looks at inputmode only when the field takes the focus.
function switchKeyboard(answer, button) {
  const wantsLetters = answer.inputMode === "none";
  button.setAttribute("aria-pressed", wantsLetters);
  answer.inputMode = wantsLetters ? "text" : "none";
  answer.blur();
  enter(answer);
}

// Typing "2 1/3" or "1/3" straight through fills the boxes as it would the answer field.
function boxAfter(key, box, [whole, top, bottom]) {
  if (key === "/" && box === whole && !top.value) [whole.value, top.value] = ["", whole.value];
  if (key === "/" || key === "ArrowDown") return bottom;
  if (key === "ArrowUp" || (key === " " && box === whole)) return top;
  if (key === "Backspace" && !box.value && box !== whole) return box === bottom ? top : whole;
  return null;
}

function listen(name, selector, listener) {
  document.addEventListener(name, (event) => {
    const element = event.target.closest?.(`[data-keypad] ${selector}`);
    if (element) listener(element.closest("[data-keypad]"), element, event);
  });
}

listen("mousedown", "[data-key]", (keypad, button, event) => event.preventDefault()); // The field keeps its cursor.
listen("click", "[data-key]", press);
listen("input", "[data-box]", writeAnswer);
listen("input", "[name=answer]", fillBoxes);
listen("focusin", "input", (keypad, field) => {
  currentOf(keypad).classList.remove("current");
  field.classList.add("current");
});
listen("keydown", "[data-box]", (keypad, box, event) => {
  const next = boxAfter(event.key, box, boxesOf(keypad));
  if (!next) return;
  event.preventDefault();
  if (event.key === "/") writeAnswer(keypad);
  enter(next);
});

// Until this has run, the answer field is an ordinary one with the device's own keyboard.
function showKeypads() {
  for (const pad of document.querySelectorAll("[data-pad][hidden]")) {
    const keypad = pad.closest("[data-keypad]");
    const answer = answerOf(keypad);
    answer.inputMode = "none";
    answer.setSelectionRange(answer.value.length, answer.value.length);
    fillBoxes(keypad);
    pad.hidden = false;
  }
}

document.addEventListener("live:updated", showKeypads, true);
showKeypads();
