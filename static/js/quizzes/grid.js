// Makes the paper test's grid as quick as a spreadsheet: one key per cell, arrows to move, and pasting.

const rows = [...document.querySelectorAll(".marks tbody tr")].map((row) => [...row.querySelectorAll("input[type=text]")]);
const cells = rows.flat();
const width = rows[0]?.length ?? 0;
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -width, ArrowDown: width, Enter: width };
// By the key's position, so that it also works while the keyboard is set to Hangul.
const MARKS = { KeyO: "O", Digit1: "O", Numpad1: "O", KeyX: "X", Digit0: "X", Numpad0: "X", Space: "" };
let isUnsaved = false;

cells.forEach((cell, place) => {
  cell.addEventListener("focus", () => cell.select());
  cell.addEventListener("keydown", (event) => {
    const mark = MARKS[event.code];
    const step = mark === undefined ? STEPS[event.key] : 1;
    // An input method's key cannot be cancelled; what it types is understood by the server.
    if (!step || event.ctrlKey || event.metaKey || event.key === "Process" || event.isComposing) return;
    event.preventDefault();
    if (mark !== undefined) [cell.value, isUnsaved] = [mark, true];
    cells[place + step]?.focus();
  });
  cell.addEventListener("paste", (event) => {
    event.preventDefault();
    isUnsaved = true;
    const [top, left] = [Math.floor(place / width), place % width];
    event.clipboardData.getData("text").replace(/\r?\n$/, "").split(/\r?\n/).forEach((line, down) => {
      line.split("\t").forEach((value, across) => {
        const target = rows[top + down]?.[left + across];
        if (target) target.value = value.trim();
      });
    });
  });
});

const form = document.querySelector("#grid");
form.addEventListener("input", () => (isUnsaved = true));
form.addEventListener("submit", () => (isUnsaved = false));
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
