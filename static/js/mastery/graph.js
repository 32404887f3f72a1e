// The prerequisite graph as data: neighbours, search and positions. The server has ordered it in layers.

export const BOX = { width: 136, height: 62 };
const COLUMN = BOX.width + 44;
const ROW = BOX.height + 14;
const LARGEST_NEIGHBOURHOOD = 24;

const plain = (text) => text.normalize("NFKC").toLowerCase().replace(/\s/g, "");

export class Graph {
  constructor({ fingerprint, concepts, edges }) {
    this.fingerprint = fingerprint;
    this.all = concepts.map((concept) => ({ ...concept, before: [], after: [] }));
    this.byId = new Map(this.all.map((concept) => [concept.id, concept]));
    for (const [first, second] of edges) {
      this.byId.get(first).after.push(this.byId.get(second));
      this.byId.get(second).before.push(this.byId.get(first));
    }
  }

  // Shorter names first, so that an exact match leads.
  search(text) {
    const wanted = plain(text);
    const fits = ({ name, code }) => plain(name).includes(wanted) || plain(code) === wanted;
    return wanted ? this.all.filter(fits).sort((a, b) => a.name.length - b.name.length) : [];
  }

  // Two steps each way, or one where two would be a crowd.
  around(centre) {
    const near = [centre, ...centre.before, ...centre.after];
    const far = [...centre.before.flatMap(({ before }) => before), ...centre.after.flatMap(({ after }) => after)];
    const both = new Set([...near, ...far]);
    const kept = both.size <= LARGEST_NEIGHBOURHOOD ? both : new Set(near);
    return this.all.filter((concept) => kept.has(concept));
  }
}

// Layers run from left to right. A tall one folds into several columns.
export function positionsOf(concepts) {
  const tallest = Math.max(10, Math.ceil(Math.sqrt(concepts.length) * 1.6));
  const layers = new Map();
  for (const concept of concepts) layers.set(concept.layer, [...(layers.get(concept.layer) ?? []), concept]);
  const positions = new Map();
  let column = 0;
  for (const layer of layers.values()) {
    const columns = Math.ceil(layer.length / tallest);
    const rows = Math.ceil(layer.length / columns);
    layer.forEach(({ id }, index) => {
      const row = Math.floor(index / columns) - (rows - 1) / 2;
      positions.set(id, { x: (column + (index % columns)) * COLUMN, y: row * ROW });
    });
    column += columns;
  }
  return positions;
}
