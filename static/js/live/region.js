// The part of a page that the server keeps up to date. It fires "live:updated" after each change.

import { Idiomorph } from "../../vendor/idiomorph/idiomorph.esm.js";
import { watch } from "./connection.js";

const FETCH_TIMEOUT_MS = 8000;
const RETRY_MS = 4000;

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
  Idiomorph.morph(region, await response.text(), { morphStyle: "innerHTML", callbacks });
  region.dataset.revision = response.headers.get("X-Revision");
  region.dispatchEvent(new Event("live:updated"));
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

watch(region.dataset.socket, (revision) => {
  if (revision !== region.dataset.revision || !offlineBanner.hidden) refresh();
});
