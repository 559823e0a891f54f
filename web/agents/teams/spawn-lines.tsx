import { type ReactNode, type RefObject, useEffect, useId, useState } from "react";
import type { Agent } from "../queries.ts";
import { isLead } from "./roster.ts";
import { type Place, pathThrough, routeBetween } from "./routing.ts";

/** Sets the arrows that arrive apart from those that leave. */
const ARRIVAL_SHIFT = 5;

export function nodeOf(name: string): HTMLElement | null {
  return document.querySelector(`[data-agent="${CSS.escape(name)}"]`);
}

function placeOf({ name }: Agent, shift: number): Place | undefined {
  const node = nodeOf(name);
  const cell = node?.closest("[data-cell]");
  if (!node || !cell) return undefined;
  const { right, top, height } = node.getBoundingClientRect();
  return { x: right, y: top + height / 2 - shift, cell: cell.getBoundingClientRect() };
}

function pathsIn(canvas: HTMLElement, pairs: [Agent, Agent][], shift: number): string[] {
  const origin = canvas.getBoundingClientRect();
  const rowTops = Array.from(canvas.querySelectorAll("[data-cell]"), (cell) => cell.getBoundingClientRect().top);
  return pairs.flatMap(([from, to]) => {
    const isInCard = from === to || (isLead(from) && from.teamName === to.teamName);
    const [start, end] = [placeOf(from, shift), placeOf(to, shift)];
    if (isInCard || !start || !end) return [];
    const corners = routeBetween(start, end, rowTops, shift);
    return pathThrough(
      corners.map(([x, y]) => [x - origin.left - canvas.clientLeft, y - origin.top - canvas.clientTop]),
    );
  });
}

function Arrows({ paths, className }: { paths: string[]; className: string }): ReactNode {
  const head = useId();
  return (
    <g className={className} strokeWidth={1.5}>
      <marker id={head} viewBox="0 0 8 8" refX={7.5} refY={4} markerWidth={6} markerHeight={6} orient="auto">
        <path d="M3.5 .5 7 4 3.5 7.5" />
      </marker>
      {paths.map((path) => (
        <path key={path} d={path} markerEnd={`url(#${head})`} />
      ))}
    </g>
  );
}

type Props = { canvas: RefObject<HTMLElement | null>; focus: Agent; targets: Agent[]; spawners: Agent[] };

/** The arrows to and from one agent, but for those that its team's card has. The panel says the same in words. */
export function SpawnLines({ canvas, focus, targets, spawners }: Props): ReactNode {
  const [paths, setPaths] = useState<{ leaving: string[]; arriving: string[] }>({ leaving: [], arriving: [] });
  useEffect(() => {
    const element = canvas.current;
    if (!element) return;
    const leaving = targets.map((to): [Agent, Agent] => [focus, to]);
    const arriving = spawners.map((from): [Agent, Agent] => [from, focus]);
    const observer = new ResizeObserver(() =>
      setPaths({ leaving: pathsIn(element, leaving, 0), arriving: pathsIn(element, arriving, ARRIVAL_SHIFT) }),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, [canvas, focus, targets, spawners]);

  return (
    <svg aria-hidden className="pointer-events-none absolute inset-0 size-full fill-none">
      <Arrows paths={paths.arriving} className="stroke-muted" />
      <Arrows paths={paths.leaving} className="stroke-accent" />
    </svg>
  );
}
