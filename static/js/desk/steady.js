// Keeps the chat that she is reading where it is on the screen, while others move around it.
// Safari has no scroll anchoring, and Chrome's may hold on to the very card that leaves.

import { region } from "../live/region.js";

// About a reaction time: a tap that lands this soon after a card moved was aimed at another card.
export const SETTLE_MS = 400;
const movedAt = new Map();
let before = [];
let touchedId = null;

const cards = () => [...region.querySelectorAll(".chat-card")];
const topOf = (element) => element.getBoundingClientRect().top;

function measure() {
  before = cards().map((card) => {
    const { top, bottom } = card.getBoundingClientRect();
    const isOpen = card.querySelector("details").open;
    return { id: card.id, top, isOpen, order: Number(card.dataset.order), isVisible: bottom > 0 && top < innerHeight };
  });
}

function anchor() {
  // At the head of the list rows are not held, or a new message would arrive out of sight above them.
  const isAtTheHead = before[0]?.top >= 0;
  const candidates = before.filter((place) => place.isVisible && (place.isOpen || !isAtTheHead));
  const orderNow = (place) => Number(document.getElementById(place.id)?.dataset.order);
  // The card that she touched is followed up the list, but not down it once she has decided.
  const touched = candidates.find((place) => place.id === touchedId && place.isOpen && orderNow(place) <= place.order);
  // At the top of the page she may be aiming at the lesson's buttons, which stay put by themselves.
  return scrollY ? (touched ?? candidates.find((place) => orderNow(place) === place.order)) : touched;
}

function hold() {
  const held = anchor();
  const shift = held && topOf(document.getElementById(held.id)) - held.top;
  if (shift) scrollBy({ top: shift, behavior: "instant" });
  const tops = new Map(before.map((place) => [place.id, place.top]));
  for (const card of cards()) {
    if (Math.abs(topOf(card) - tops.get(card.id)) > 8) movedAt.set(card.id, Date.now());
  }
  markMoved();
  setTimeout(markMoved, SETTLE_MS + 10);
}

function markMoved() {
  for (const card of cards()) card.classList.toggle("moved", Date.now() - movedAt.get(card.id) < SETTLE_MS);
}

// For a change that the page makes by itself.
export function steadily(change) {
  measure();
  change();
  hold();
}

for (const type of ["pointerdown", "focusin"]) {
  region.addEventListener(type, ({ target }) => (touchedId = target.closest(".chat-card")?.id ?? touchedId));
}
region.addEventListener("live:updating", measure);
// After the other listeners, which fold cards and fill in labels.
region.addEventListener("live:updated", () => queueMicrotask(hold));
