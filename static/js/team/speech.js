// Reads an answer aloud, only ever with a voice on the device. The browser's other voices send the text away.

import { onEachRender, region } from "../live/region.js";

let speaking = null;

const textOf = (button) => [...button.closest("[data-spoken]").querySelectorAll("[data-speech]")].map((part) => part.innerText).join("\n");

function localVoiceFor(text) {
  const language = /[가-힣]/.test(text) ? "ko" : "en";
  return speechSynthesis.getVoices().find((voice) => voice.localService && voice.lang.toLowerCase().split(/[-_]/)[0] === language);
}

function stop() {
  speechSynthesis.cancel();
  speaking?.setAttribute("aria-pressed", "false");
  speaking = null;
}

function speak(button) {
  const text = textOf(button);
  const voice = localVoiceFor(text);
  if (!voice) return;
  // Line by line, because some browsers give up on a long utterance.
  const lines = text.split("\n").filter((line) => line.trim());
  speaking = button;
  button.setAttribute("aria-pressed", "true");
  lines.forEach((line, index) => {
    const utterance = Object.assign(new SpeechSynthesisUtterance(line), { lang: voice.lang, voice });
    if (index === lines.length - 1) utterance.onend = utterance.onerror = () => speaking === button && stop();
    speechSynthesis.speak(utterance);
  });
}

function offerWhereThereIsAVoice() {
  for (const button of region.querySelectorAll("[data-speak]")) button.hidden = !localVoiceFor(textOf(button));
  // The answer was hidden, or the screens were paused.
  if (speaking && !speaking.offsetParent) stop();
}

if ("speechSynthesis" in window) {
  region.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-speak]")) return;
    const wasSpeaking = speaking === target;
    stop();
    if (!wasSpeaking) speak(target);
  });
  onEachRender(offerWhereThereIsAVoice);
  speechSynthesis.onvoiceschanged = offerWhereThereIsAVoice; // Most browsers list their voices late.
}
