// Reads an answer aloud with the browser's own voices.

import { onEachRender, region } from "../live/region.js";

let speaking = null;

function stop() {
  speechSynthesis.cancel();
  speaking?.setAttribute("aria-pressed", "false");
  speaking = null;
}

function speak(button) {
  const text = [...button.closest("[data-spoken]").querySelectorAll("[data-speech]")].map((part) => part.innerText).join("\n");
  const language = /[가-힣]/.test(text) ? "ko-KR" : "en-US";
  // A voice on the device keeps the text there, and works without wifi.
  const voice = speechSynthesis.getVoices().find((each) => each.localService && each.lang.startsWith(language.slice(0, 2)));
  // Line by line, because some browsers give up on a long utterance.
  const lines = text.split("\n").filter((line) => line.trim());
  speaking = button;
  button.setAttribute("aria-pressed", "true");
  lines.forEach((line, index) => {
    const utterance = Object.assign(new SpeechSynthesisUtterance(line), { lang: language, voice: voice ?? null });
    if (index === lines.length - 1) utterance.onend = utterance.onerror = () => speaking === button && stop();
    speechSynthesis.speak(utterance);
  });
}

if ("speechSynthesis" in window) {
  region.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-speak]")) return;
    const wasSpeaking = speaking === target;
    stop();
    if (!wasSpeaking) speak(target);
  });
  onEachRender(() => {
    for (const button of region.querySelectorAll("[data-speak]")) button.hidden = false;
    // The answer was hidden, or the screens were paused.
    if (speaking && !speaking.offsetParent) stop();
  });
}
