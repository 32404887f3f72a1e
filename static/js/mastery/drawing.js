// The concept map's canvas.

import cytoscape from "../../vendor/cytoscape/cytoscape.esm.min.js";
import { BOX, positionsOf } from "./graph.js";

const READABLE_ZOOM = 0.72;
const LARGEST_FIT = 1.2;
const PADDING = 16;
const LONGEST_NAME = { hangul: 26, latin: 42 };
// Arrowheads are slow to draw by the thousand. Left to right still gives the direction.
const MOST_ARROWS = 600;

function styles(container) {
  const css = getComputedStyle(container);
  const colour = (name) => css.getPropertyValue(`--${name}`).trim();
  const tone = (level, border) => ({
    selector: `node[level="${level}"]`,
    style: { "background-color": colour(level), "border-color": colour(border) },
  });
  return [
    {
      selector: "node",
      style: {
        ...BOX,
        shape: "round-rectangle",
        label: "data(label)",
        color: colour("ink"),
        "font-family": css.fontFamily,
        "font-size": 14,
        "min-zoomed-font-size": 7,
        "text-valign": "center",
        "text-wrap": "wrap",
        "text-max-width": BOX.width - 8,
        "text-justification": "center",
        "background-color": colour("paper"),
        "border-color": colour("muted"),
        "border-width": 2,
      },
    },
    tone("low", "red"),
    tone("mid", "amber"),
    tone("high", "green"),
    tone("unknown", "muted"),
    { selector: 'node[level="low"]', style: { shape: "cut-rectangle", "border-width": 4 } },
    { selector: "node.chosen", style: { "outline-width": 4, "outline-offset": 3, "outline-color": colour("blue") } },
    { selector: "edge", style: { width: 1.5, "curve-style": "haystack", "line-color": "#a3b0aa", events: "no" } },
    {
      selector: "edge.arrow",
      style: { "curve-style": "straight", "target-arrow-shape": "triangle", "line-color": "#84918c", "target-arrow-color": "#84918c" },
    },
    { selector: "edge.arrow[?isOnward]", style: { "source-endpoint": "50% 0", "target-endpoint": "-50% 0" } },
    { selector: "edge.arrow[!isOnward]", style: { "line-style": "dashed" } }, // Part of a cycle.
    { selector: "edge.chosen", style: { width: 2.5, "line-color": colour("blue"), "target-arrow-color": colour("blue") } },
  ];
}

function nodeData({ id, name }, levels) {
  const longest = /[가-힣]/.test(name) ? LONGEST_NAME.hangul : LONGEST_NAME.latin;
  const short = name.length > longest ? `${name.slice(0, longest - 1)}…` : name;
  const standing = levels[id];
  return { id, level: standing?.level ?? "none", label: standing ? `${short}\n${standing.text}` : short };
}

const edgeData = (first, second) => ({ source: first.id, target: second.id, isOnward: first.layer < second.layer });

export class Drawing {
  constructor(container, onTap) {
    this.cy = cytoscape({
      container,
      style: styles(container),
      minZoom: 0.01,
      maxZoom: 2.5,
      autoungrabify: true,
      autounselectify: true,
      boxSelectionEnabled: false,
      textureOnViewport: true,
    });
    this.cy.on("tap", "node", ({ target }) => onTap(target.id()));
  }

  show(concepts, levels, chosen) {
    const positions = positionsOf(concepts);
    const inside = concepts.flatMap((first) => first.after.filter(({ id }) => positions.has(id)).map((second) => edgeData(first, second)));
    const classes = inside.length <= MOST_ARROWS ? "arrow" : "";
    this.cy.batch(() => {
      this.cy.elements().remove();
      this.cy.add([
        ...concepts.map((concept) => ({ data: nodeData(concept, levels), position: positions.get(concept.id) })),
        ...inside.map((data) => ({ data, classes })),
      ]);
      const node = this.cy.getElementById(chosen?.id);
      node.union(node.connectedEdges()).addClass("chosen");
    });
  }

  recolour(concepts, levels) {
    this.cy.batch(() => {
      for (const concept of concepts) {
        const node = this.cy.getElementById(concept.id);
        const { level, label } = nodeData(concept, levels);
        if (node.data("level") !== level || node.data("label") !== label) node.data({ level, label });
      }
    });
  }

  fit() {
    this.cy.resize().fit(this.cy.nodes(), PADDING);
    if (this.cy.zoom() > LARGEST_FIT) this.cy.zoom(LARGEST_FIT).center();
  }

  // All of it if the labels can then be read, and otherwise the part around one concept.
  fitReadably(concept) {
    this.fit();
    if (this.cy.zoom() < READABLE_ZOOM) this.cy.zoom(READABLE_ZOOM).center(this.cy.getElementById(concept.id));
  }

  zoomBy(factor) {
    const renderedPosition = { x: this.cy.width() / 2, y: this.cy.height() / 2 };
    this.cy.zoom({ level: this.cy.zoom() * factor, renderedPosition });
  }
}
