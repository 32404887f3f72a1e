// Keeps the pupil's screen, what the AI is told, and each field's problem in step with the form.

import { afterPause, byId, editor, form, unfold, values } from "./form.js";
import { request } from "./server.js";

const firstProblem = byId("first-problem");
const problems = () => [...form.querySelectorAll("[data-problem-of]")];
const refreshSoon = afterPause(300, refresh);
const retrySoon = afterPause(4000, refresh);

async function refresh() {
  const body = values();
  const { html, message, isOffline } = await request("preview/", body);
  if (String(body) !== String(values())) return; // She has typed on, and another request follows.
  byId("connection").textContent = message ?? "";
  if (isOffline) retrySoon();
  if (!html) return;
  for (const part of Object.assign(document.createElement("template"), { innerHTML: html }).content.children) {
    const shown = byId(part.id);
    if (!shown || shown.innerHTML === part.innerHTML) continue;
    shown.innerHTML = part.innerHTML;
    if (shown.dataset.problemOf && shown.textContent) unfold(shown);
  }
  markProblems();
}

function markProblems() {
  for (const { id, dataset, textContent } of problems()) {
    const control = byId(dataset.problemOf);
    if (control.matches("fieldset")) continue;
    control.setAttribute("aria-invalid", Boolean(textContent));
    control.setAttribute("aria-describedby", `${control.id}_helptext ${id}`);
  }
  // The field that has the problem may be far from the one that she has just changed.
  firstProblem.textContent = problems().find((each) => each.textContent)?.textContent ?? "";
  firstProblem.hidden = !firstProblem.textContent;
}

function goToProblem() {
  const problem = problems().find((each) => each.textContent);
  if (!problem) return;
  unfold(problem);
  byId(problem.dataset.problemOf).focus({ preventScroll: true });
  problem.scrollIntoView({ block: "center" });
}

form.addEventListener("input", refreshSoon);
firstProblem.addEventListener("click", goToProblem);
problems().filter((each) => each.textContent).forEach(unfold);
markProblems();
goToProblem();

// On a phone the bar's link leads to whichever of the two is off the screen.
new IntersectionObserver(([{ isIntersecting }]) => editor.classList.toggle("at-preview", isIntersecting), {
  rootMargin: "0px 0px -40% 0px",
}).observe(byId("preview"));
