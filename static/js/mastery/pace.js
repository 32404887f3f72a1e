// After each redraw the server answers "no change" for a while. Ask again once that rest is over.

import { refresh, region } from "../live/region.js";

const MARGIN_MS = 100;
const restMs = document.querySelector("meta[name=rest-seconds]").content * 1000;

region.addEventListener("live:updated", () => setTimeout(refresh, restMs + MARGIN_MS));
