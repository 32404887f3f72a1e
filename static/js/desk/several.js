// Passing several at once. Only ticked messages are sent, and only those she has had on screen get ticked for her.

import { onEachRender, region } from "../live/region.js";

// A message that scrolls past, or arrives just as she taps, has not been seen.
const SEEN_AFTER_MS = 800;
// The bar covers this much of the screen's foot.
const BAR_PX = 64;
const timers = new Map();
const watched = new Set();

const boxes = () => [...region.querySelectorAll("[form=several]")];
const isBeingReturned = (box) => Boolean(box.closest("article").querySelector("[name=reason]")?.value.trim());
const seenAndUnticked = () => boxes().filter((box) => "seen" in box.dataset && !box.checked && !isBeingReturned(box));

// A box stands just below its message, so it shows once the message's end does.
const onScreen = new IntersectionObserver((entries) => {
  for (const { target: box, isIntersecting } of entries) {
    clearTimeout(timers.get(box.value));
    if (isIntersecting) timers.set(box.value, setTimeout(noteSeen, SEEN_AFTER_MS, box));
  }
}, { rootMargin: `0px 0px -${BAR_PX}px` });

function noteSeen(box) {
  if (document.hidden || !box.closest("article")?.querySelector("details").open) return;
  box.dataset.seen = "";
  draw();
}

function watchBoxes() {
  for (const box of watched) {
    if (box.isConnected) continue;
    onScreen.unobserve(box);
    watched.delete(box);
  }
  for (const box of boxes()) {
    onScreen.observe(box);
    watched.add(box);
  }
}

// What arrived while the phone was in her pocket is looked at afresh.
function watchAfresh() {
  onScreen.disconnect();
  watchBoxes();
}

function draw() {
  const pass = region.querySelector("[data-pass-ticked]");
  if (!pass) return;
  const ticked = boxes().filter((box) => box.checked).length;
  pass.querySelector("b").textContent = ticked || "";
  pass.disabled = !ticked;
  region.querySelector("[data-tick-seen]").disabled = !seenAndUnticked().length;
}

region.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-tick-seen]")) return;
  for (const box of seenAndUnticked()) box.checked = true;
  draw();
});
region.addEventListener("input", ({ target }) => {
  const box = target.name === "reason" && target.closest("article")?.querySelector("[form=several]");
  if (box) box.checked = false;
  draw();
});
document.addEventListener("visibilitychange", watchAfresh);
onEachRender(watchBoxes);
onEachRender(draw);
