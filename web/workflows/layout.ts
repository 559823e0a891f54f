import dagre from "@dagrejs/dagre";
import type { Definition, Edge, Node } from "../../workers/executions/workflows/definition.ts";

type Point = { x: number; y: number };
type Size = { width: number; height: number };

/** Points are centers. START and END have no `node`. */
export type Box = Point & Size & { name: string; node: Node | undefined };
export type Arrow = Point & Size & { key: string; path: string; label: string; isRetry: boolean };
export type Layout = Size & { boxes: Box[]; arrows: Arrow[] };

const NODE: Size = { width: 164, height: 58 };
const TERMINAL: Size = { width: 64, height: 26 };
const LABEL = { length: 22, characterWidth: 6.7, height: 18 };
/** Beyond these, laying out takes seconds, and the picture says nothing. */
const MOST_ARROWS = 300;

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** Top to bottom. An edge that names no node is left out, so a half-written workflow can be drawn. */
export function layOut({ nodes, edges }: Definition): Layout | undefined {
  const all = new Map<string, Node | undefined>([["START", undefined], ...Object.entries(nodes), ["END", undefined]]);
  const pairs = edges.flatMap((edge, index) => {
    const known = (names: Edge["from"]): string[] => [...new Set([names].flat())].filter((name) => all.has(name));
    return known(edge.from).flatMap((from) => known(edge.to).map((to) => ({ from, to, edge, index })));
  });
  if (pairs.length > MOST_ARROWS) return undefined;

  // The library keeps names as keys of plain objects.
  const idOf = (name: string): string => `node ${name}`;
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ nodesep: 24, edgesep: 16, ranksep: 32, marginx: 8, marginy: 8 });
  const boxes = [...all].map(([name, node]): Box => ({ name, node, x: 0, y: 0, ...(node ? NODE : TERMINAL) }));
  for (const box of boxes) graph.setNode(idOf(box.name), box);
  const lines = pairs.map(({ from, to, edge, index }) => {
    const label = labelOf(edge);
    const width = label ? shorten(label, LABEL.length).length * LABEL.characterWidth + 10 : 0;
    const line = { x: 0, y: 0, width, height: label ? LABEL.height : 0, labelpos: "c" as const, points: [] as Point[] };
    graph.setEdge(idOf(from), idOf(to), line, String(index));
    return { line, key: `${index} ${from} ${to}`, label, isRetry: edge.max_retries !== undefined };
  });
  dagre.layout(graph);

  const arrows = lines.map(({ line: { x, y, width, height, points }, ...rest }) => {
    return { ...rest, x, y, width, height, path: curveThrough(points) };
  });
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, boxes, arrows };
}

export function shortLabel({ label }: Arrow): string {
  return shorten(label, LABEL.length);
}

function labelOf({ condition, max_retries, join }: Edge): string {
  const parts = [max_retries !== undefined && `${max_retries}×`, join !== "wait-all" && join, condition?.trim()];
  return parts.filter(Boolean).join(" ");
}

function curveThrough(points: Point[]): string {
  const pieces = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0 || next === undefined) return `${index === 0 ? "M" : "L"}${x},${y}`;
    return `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  return pieces.join(" ");
}
