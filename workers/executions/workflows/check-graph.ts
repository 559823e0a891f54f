import { limits } from "../../platform/limits.ts";
import type { Definition } from "./definition.ts";
import { error, type Finding, warning } from "./findings.ts";
import { branchesOf, END, type Graph, type Link, reachedFromStart, START } from "./graph.ts";
import { keysOf } from "./state.ts";

/** Edges that name no node. Nothing else can be said of a graph that has one. */
export function checkNames({ nodes, edges }: Pick<Definition, "nodes" | "edges">): Finding[] {
  const reserved = [START, END].filter((name) => Object.hasOwn(nodes, name));
  const unknown = edges.flatMap((edge, index) =>
    (["from", "to"] as const).flatMap((side) =>
      [edge[side]].flat().flatMap((name) => {
        if (Object.hasOwn(nodes, name) || name === (side === "from" ? START : END)) return [];
        const problem = name === START || name === END ? `cannot be ${name}.` : `there is no node named "${name}".`;
        return error(["edges", index, side], problem);
      }),
    ),
  );
  return [...reserved.map((name) => error(["nodes", name], "is a reserved name.")), ...unknown];
}

export function checkGraph(graph: Graph): Finding[] {
  const { nodes, links } = graph;
  const reached = reachedFromStart(links);
  if (nodes.size === 0) return [error(["nodes"], "must have a node.")];
  if (reached.size === 1) return [error(["edges"], `must have an edge from ${START}.`)];

  const findings = links.flatMap((link) => [...checkCycle(graph, link), ...checkOptions(graph, link)]);
  let canEnd = reached.has(END);
  for (const name of nodes.keys()) {
    if (!reached.has(name)) findings.push(error(["nodes", name], `is unreachable: no path leads to it from ${START}.`));
    else if (!links.some(({ from }) => from.includes(name))) {
      findings.push(warning(["nodes", name], `has no edge that leads on, so it counts as an ${END}.`));
      canEnd = true;
    }
  }
  return canEnd ? findings : [...findings, error(["edges"], `must have a path from ${START} to ${END}.`)];
}

function checkCycle(graph: Graph, link: Link): Finding[] {
  if (!link.isLoop || link.max_retries !== undefined) return [];
  const isBetween = (name: string): boolean =>
    link.to.some((start) => start === name || graph.leadsTo(start, name)) &&
    link.from.some((end) => end === name || graph.leadsTo(name, end));
  const cycle = `closes an unbounded cycle (${[...graph.nodes.keys()].filter(isBetween).join(", ")}).`;
  const path = ["edges", link.index];
  if (link.condition === undefined) return [error(path, `${cycle} Give it max_retries.`)];
  const until = `While its condition holds, it goes on until the run fails at ${limits.workflowNodeRuns} nodes.`;
  return [warning(path, `${cycle} ${until} Give it max_retries.`)];
}

function checkOptions({ nodes }: Graph, link: Link): Finding[] {
  const branches = branchesOf(link);
  if (branches.length === 0) {
    return (["join", "merge"] as const)
      .filter((field) => link[field] !== undefined)
      .map((field) => warning(["edges", link.index, field], "has no effect without a list in from or to."));
  }
  const keys = branches.flatMap((name) => nodes.get(name) ?? []).flatMap(keysOf);
  return Object.keys(link.merge ?? {})
    .filter((key) => !keys.includes(key))
    .map((key) => error(["edges", link.index, "merge", key], `is not an output of ${branches.join(" or ")}.`));
}
