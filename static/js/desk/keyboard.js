// Shortcuts go by the key's position, so they also work while the keyboard is set to Hangul.

import { onEachRender, region } from "../live/region.js";

const waitingCards = () => [...region.querySelectorAll("article[data-waiting]")];
let chosenId = null;

const chosenCard = () => waitingCards().find((card) => card.id === chosenId) ?? waitingCards()[0];

function mark() {
  for (const card of region.querySelectorAll("article")) card.classList.toggle("chosen", card === chosenCard());
}

function move(step) {
  const cards = waitingCards();
  cards[(cards.indexOf(chosenCard()) + step + cards.length) % cards.length]?.focus();
}

function takeBackNewest() {
  const forms = [...region.querySelectorAll("[data-review]")].sort((a, b) => a.dataset.review - b.dataset.review);
  forms.pop()?.querySelector("button").click();
}

function unfoldReturn(card) {
  card?.querySelector("[data-return]")?.setAttribute("open", "");
}

function chooseTag(card, number) {
  unfoldReturn(card);
  card?.querySelectorAll("[name=tags]")[number - 1]?.click();
}

function writeReason(card) {
  const box = card?.querySelector("[name=reason]");
  box?.form.classList.add("unfolded");
  unfoldReturn(card);
  box?.focus();
}

function commandFor({ code, shiftKey }) {
  const card = chosenCard();
  if (code === "Slash" && shiftKey) return () => document.querySelector("[data-shortcuts] summary").click();
  if (/^Digit[1-9]$/.test(code)) return () => chooseTag(card, code.at(-1));
  const press = (scope) => () => scope?.querySelector(`[data-key=${code}]`)?.click();
  return {
    KeyJ: () => move(1),
    KeyK: () => move(-1),
    KeyP: press(card),
    KeyB: press(card),
    KeyX: press(card),
    KeyA: press(region),
    KeyR: () => writeReason(card),
    KeyU: takeBackNewest,
    KeyS: press(region),
  }[code];
}

document.addEventListener("keydown", (event) => {
  if (event.isComposing || event.repeat) return;
  const modified = event.ctrlKey || event.metaKey;
  if (event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])")) {
    if (event.key === "Escape") event.target.closest("article")?.focus();
    if (event.key === "Enter" && modified && region.contains(event.target)) event.target.form.querySelector("button").click();
    return;
  }
  const command = modified || event.altKey || region.matches(".settling") ? null : commandFor(event);
  if (!command) return;
  event.preventDefault();
  command();
});

region.addEventListener("focusin", ({ target }) => {
  chosenId = target.closest("article[data-waiting]")?.id ?? chosenId;
  mark();
});
onEachRender(() => {
  if (chosenCard()?.id !== chosenId) chosenId = null;
  mark();
});
