// Reads part of a page aloud, only ever with a voice on the device. The browser's other voices send the text away.

import { languageOf, linesOf } from "./words.js";

let speaking = null;

const partsOf = (button) => [...(button.closest("[data-spoken]")?.querySelectorAll("[data-speech]") ?? [])]
  .filter((part) => !part.parentElement.closest("[data-speech]"));

function localVoiceFor(language) {
  return speechSynthesis.getVoices().find((voice) => voice.localService && voice.lang.toLowerCase().split(/[-_]/)[0] === language);
}

function stop() {
  speechSynthesis.cancel();
  speaking?.setAttribute("aria-pressed", "false");
  speaking = null;
}

function speak(button) {
  const parts = partsOf(button).filter((part) => part.getClientRects().length);
  const language = languageOf(parts);
  const voice = localVoiceFor(language);
  // Line by line, because some browsers give up on a long utterance.
  const lines = linesOf(parts, language);
  if (!voice || !lines.length) return;
  speaking = button;
  button.setAttribute("aria-pressed", "true");
  lines.forEach((line, index) => {
    const utterance = Object.assign(new SpeechSynthesisUtterance(line), { lang: voice.lang, voice });
    if (index === lines.length - 1) utterance.onend = utterance.onerror = () => speaking === button && stop();
    speechSynthesis.speak(utterance);
  });
}

function offerWhereThereIsAVoice() {
  for (const button of document.querySelectorAll("[data-speak]")) button.hidden = !localVoiceFor(languageOf(partsOf(button)));
  // The text has gone, or the screens were paused.
  if (speaking && !speaking.offsetParent) stop();
}

if ("speechSynthesis" in window) {
  document.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-speak]")) return;
    const wasSpeaking = speaking === target;
    stop();
    if (!wasSpeaking) speak(target);
  });
  document.addEventListener("live:updated", offerWhereThereIsAVoice, true);
  window.addEventListener("pagehide", stop);
  speechSynthesis.onvoiceschanged = offerWhereThereIsAVoice; // Most browsers list their voices late.
  offerWhereThereIsAVoice();
}
