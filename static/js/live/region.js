// The part of a page that the server keeps up to date. It fires "live:updating" before each change,
// and "live:updated" after it.

import { Idiomorph } from "../../vendor/idiomorph/idiomorph.esm.js";
import { watch } from "./connection.js";

const FETCH_TIMEOUT_MS = 8000;
const RETRY_MS = 4000;
// How long a form's own change may take to come over the socket.
const PUSH_WAIT_MS = 1000;

export const region = document.querySelector("[data-live]");
const offlineBanner = document.querySelector("[data-offline]");
let running = null;
let stale = false;
let retryTimer = null;

// Whatever a person is typing, has ticked or has unfolded is theirs. Give such elements stable ids.
const callbacks = {
  beforeNodeMorphed(node, incoming) {
    if (!node.matches?.("textarea, input:not([type=hidden])")) return !node.matches?.("[data-keep]");
    // Only the default follows the server. The form decides whether to go back to it.
    const property = node.matches("textarea") ? "defaultValue" : "defaultChecked";
    if (node[property] !== incoming[property]) {
      node[property] = incoming[property];
      node.dispatchEvent(new Event("live:default", { bubbles: true }));
    }
    return false;
  },
  beforeAttributeUpdated: (name, node) => !(node.matches("details") && name === "open") && name !== "aria-busy",
};

export function refresh() {
  stale = true;
  running ??= catchUp().finally(() => (running = null));
  return running;
}

async function catchUp() {
  clearTimeout(retryTimer);
  try {
    while (stale) {
      stale = false;
      await fetchFragment();
    }
    offlineBanner.hidden = true;
  } catch {
    offlineBanner.hidden = false;
    retryTimer = setTimeout(refresh, RETRY_MS);
  }
}

async function fetchFragment() {
  const response = await fetch(location.href, {
    headers: { "X-Revision": region.dataset.revision },
    signal: timeout(FETCH_TIMEOUT_MS),
  });
  if (response.status === 409) return; // Another card is signing in, and its cookie has yet to arrive.
  const signedOut = response.redirected || response.status === 404;
  if (!signedOut && !response.ok) throw new Error(response.statusText);
  if (signedOut || response.headers.get("X-Topic") !== region.dataset.topic) return location.reload();
  if (response.status === 204) return;
  const html = await response.text();
  announce("live:updating");
  morph(region, html, "innerHTML");
  reach(response.headers.get("X-Revision"));
}

const morph = (element, html, morphStyle) => Idiomorph.morph(element, html, { morphStyle, callbacks });
const announce = (name) => region.dispatchEvent(new Event(name));

function reach(revision) {
  region.dataset.revision = revision;
  announce("live:updated");
}

// HTML from the socket builds on the revision in `after`. Any other page fetches instead.
function receive(message) {
  const isInStep = !running && offlineBanner.hidden;
  if (isInStep && message?.after === region.dataset.revision && show(message)) return;
  if (message?.revision !== region.dataset.revision || !offlineBanner.hidden) refresh();
}

function show({ whole, parts, revision }) {
  announce("live:updating");
  if (whole !== undefined) morph(region, whole, "innerHTML");
  else if (!replaceParts(parts)) return false;
  // It was rendered for many devices, so it has no token of this one's.
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  for (const field of region.querySelectorAll("[name=csrfmiddlewaretoken]")) field.value = token;
  reach(revision);
  return true;
}

function replaceParts(html) {
  const parsed = Object.assign(document.createElement("template"), { innerHTML: html });
  const parts = [...parsed.content.children].map((part) => [document.getElementById(part.id), part]);
  if (parts.some(([shown]) => !shown)) return false;
  for (const [shown, part] of parts) morph(shown, part.outerHTML, "outerHTML");
  region.querySelectorAll("[data-sorted]").forEach(sort);
  return true;
}

// The item with the focus stays put, since moving it would cut short a Hangul syllable being typed.
function sort(list) {
  const items = [...list.children].sort((a, b) => a.dataset.order - b.dataset.order);
  const fixed = items.find((item) => item.contains(document.activeElement)) ?? items[0];
  const place = items.indexOf(fixed);
  if (items.every((item, index) => item === list.children[index])) return;
  fixed.before(...items.slice(0, place));
  fixed.after(...items.slice(place + 1));
}

// Waits for the page to show what a form has changed. `before` is its revision when the form was sent.
export async function showChange(before) {
  if (!("shared" in region.dataset && connection.isOpen())) return refresh();
  if (region.dataset.revision === before) await nextRender(PUSH_WAIT_MS);
  // The socket is dead, which a ping will show, or the server is busy, which a fetch would make worse.
  if (region.dataset.revision === before) connection.ping();
}

function nextRender(milliseconds) {
  return new Promise((resolve) => {
    region.addEventListener("live:updated", resolve, { once: true });
    setTimeout(resolve, milliseconds);
  });
}

// Schools keep tablets for longer than AbortSignal.timeout has existed.
export function timeout(milliseconds) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), milliseconds);
  return controller.signal;
}

export function onEachRender(listener) {
  region.addEventListener("live:updated", listener);
  listener();
}

const connection = watch(region.dataset.socket, receive);
