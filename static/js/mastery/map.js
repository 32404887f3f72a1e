// The concept map's page: search, the chosen concept, the list, and colours that follow the class.

import { onEachRender } from "../live/region.js";
import { Drawing } from "./drawing.js";
import { Graph } from "./graph.js";

const MOST_MATCHES = 12;
const MOST_AT_FIRST = 200;
const RETRY_MS = 4000;

const root = document.querySelector("[data-map]");
const part = (name) => root.querySelector(`[data-${name}]`);
const drawing = new Drawing(part("canvas"), choose);
let graph = null;
let colours = null;
let chosen = null;
let shown = [];
let updates = Promise.resolve();

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function badge({ id }) {
  const standing = colours.levels[id];
  if (!standing) return "";
  const node = element("span", { className: "level" }, standing.text);
  node.dataset.tone = standing.level;
  return node;
}

// Real graphs repeat names, which the grade tells apart.
const naming = ({ name, grade }) => [name, " ", element("small", {}, grade)];

// Leaves alone what has not changed, which may hold the keyboard's focus.
function fill(parent, children) {
  if (element("div", {}, ...children).innerHTML !== parent.innerHTML) parent.replaceChildren(...children);
}

function listButtons(list, concepts, otherwise = []) {
  const button = (concept) => element("button", { className: "button", value: concept.id }, ...naming(concept), badge(concept));
  fill(list, concepts.length ? concepts.map((concept) => element("li", {}, button(concept))) : otherwise);
}

function writeChosen() {
  part("chosen").hidden = !chosen;
  if (!chosen) return;
  part("name").replaceChildren(...naming(chosen));
  part("standing").replaceChildren(badge(chosen), " ", colours.levels[chosen.id]?.detail ?? root.dataset.unanswered);
  part("practice").search = `concept=${chosen.id}`;
  for (const side of ["before", "after"]) listButtons(part(side), chosen[side], [element("li", {}, root.dataset.nothing)]);
}

function writeListing() {
  if (!part("listing").open) return;
  const row = (concept) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, ...naming(concept)),
      element("td", {}, badge(concept)),
      element("td", {}, concept.before.map(({ name }) => name).join(", ")),
    );
  fill(part("listing").querySelector("tbody"), shown.map(row));
}

function writeMatches() {
  const text = part("search").value;
  const matches = graph?.search(text) ?? [];
  listButtons(part("matches"), matches.slice(0, MOST_MATCHES));
  part("no-match").hidden = matches.length > 0 || !text.trim();
}

function show(concepts) {
  shown = concepts;
  drawing.show(shown, colours.levels, chosen);
  part("count").textContent = `${shown.length} / ${graph.all.length}`;
  writeChosen();
  writeListing();
}

function choose(id) {
  chosen = graph.byId.get(id);
  show(graph.around(chosen));
  drawing.fitReadably(chosen);
}

function showFirstView() {
  const asked = graph.byId.get(new URLSearchParams(location.search).get("concept"));
  const start = asked ?? graph.byId.get(colours.start) ?? graph.all[0];
  if (asked || graph.all.length > MOST_AT_FIRST) return choose(start.id);
  show(graph.all);
  drawing.fitReadably(start);
}

async function loadGraph() {
  const structure = await (await fetch(root.dataset.structureUrl)).json();
  const wasWhole = shown.length > 0 && shown === graph.all;
  graph = new Graph(structure);
  chosen = graph.byId.get(chosen?.id);
  part("empty").hidden = graph.all.length > 0;
  part("frame").hidden = graph.all.length === 0;
  if (wasWhole || graph.all.length === 0) show(graph.all);
  else if (chosen) show(graph.around(chosen));
  else showFirstView();
  writeMatches();
}

async function update() {
  colours = JSON.parse(document.getElementById("map-colours").textContent);
  if (colours.fingerprint !== graph?.fingerprint) return loadGraph();
  drawing.recolour(shown, colours.levels);
  writeChosen();
  writeListing();
}

function queueUpdate() {
  updates = updates.then(update).catch((error) => {
    console.error(error);
    setTimeout(queueUpdate, RETRY_MS);
  });
}

root.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.matches("[data-zoom]")) {
    drawing.zoomBy(Number(button.dataset.zoom));
  } else if (button?.matches("[data-whole]") && graph) {
    if (shown !== graph.all) show(graph.all);
    drawing.fit();
  } else if (button?.matches("li > [value]")) {
    part("search").value = "";
    choose(button.value);
    writeMatches();
    part("chosen").focus({ preventScroll: true });
  }
});

root.querySelector("[name=learner]").addEventListener("change", ({ target }) => {
  location.search = new URLSearchParams({ learner: target.value, ...(chosen && { concept: chosen.id }) });
});
part("search").addEventListener("input", writeMatches);
part("listing").addEventListener("toggle", writeListing);
onEachRender(queueUpdate);
