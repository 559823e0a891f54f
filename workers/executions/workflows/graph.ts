import type { Definition, Edge, Node } from "./definition.ts";

export const START = "START";
export const END = "END";

export type Link = Omit<Edge, "from" | "to"> & {
  index: number;
  from: string[];
  to: string[];
  /** It closes a cycle. The others form a graph without one. */
  isLoop: boolean;
};

export type Graph = {
  nodes: Map<string, Node>;
  links: Link[];
  /** Whether a path without a loop's link leads from the one to the other. None leads from a node to itself. */
  leadsTo(from: string, to: string): boolean;
};

export function graphOf({ nodes, edges }: Pick<Definition, "nodes" | "edges">): Graph {
  const listOf = (names: string | string[]): string[] => [...new Set([names].flat())];
  const links = edges.map((edge, index) => ({
    ...edge,
    ...{ index, from: listOf(edge.from), to: listOf(edge.to), isLoop: false },
  }));
  const order = [...reachedFromStart(links)];
  const goesBack = ({ from, to }: Link): boolean =>
    to.some((target) => from.some((source) => order.indexOf(target) <= order.indexOf(source)));
  // A cycle is closed by its last link, which should be the one that bounds it.
  const rankOf = (link: Link): number =>
    (link.max_retries !== undefined ? 4 : link.condition !== undefined ? 2 : 0) + Number(goesBack(link));
  const ranked = links.map((link) => ({ link, rank: rankOf(link) })).sort((a, b) => a.rank - b.rank);

  const onward = new Map(links.flatMap(({ from }) => from).map((name) => [name, new Set<string>()]));
  for (const { link } of ranked) {
    const gained = new Set(link.to.flatMap((name) => [name, ...(onward.get(name) ?? [])]));
    link.isLoop = link.from.some((name) => gained.has(name));
    if (link.isLoop) continue;
    for (const [name, reached] of onward) {
      if (link.from.some((source) => source === name || reached.has(source))) onward.set(name, reached.union(gained));
    }
  }
  return { nodes: new Map(Object.entries(nodes)), links, leadsTo: (from, to) => onward.get(from)?.has(to) ?? false };
}

/** Nearest first. */
export function reachedFromStart(links: Link[]): Set<string> {
  const reached = new Set([START]);
  for (const name of reached) {
    for (const { from, to } of links) if (from.includes(name)) for (const target of to) reached.add(target);
  }
  return reached;
}

/** It is tried first, and if it is taken, the others from the same node are not. */
export function isRetry({ isLoop, max_retries }: Link): boolean {
  return isLoop || max_retries !== undefined;
}

/** The branches that a link's `join` and `merge` are about: those that it joins, or else those that it starts. */
export function branchesOf({ from, to }: Link): string[] {
  return from.length > 1 ? from : to.length > 1 ? to : [];
}
