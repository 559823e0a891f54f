import { type ReactNode, type RefObject, useEffect, useId, useState } from "react";
import type { Agent } from "../queries.ts";
import { isLead } from "./roster.ts";

/** How far a line runs from a node before it turns: past the padding of the team's card, into the gap beside it. */
const STUB = 20;

type Box = { left: number; right: number; middle: number };

function boxOf(canvas: Element, { name }: Agent): Box | undefined {
  const node = canvas.querySelector(`[data-agent="${CSS.escape(name)}"]`)?.getBoundingClientRect();
  const { left, top } = canvas.getBoundingClientRect();
  return node && { left: node.left - left, right: node.right - left, middle: node.top + node.height / 2 - top };
}

/** Between the sides that face each other, or round the right where one node is above the other. */
function curve(from: Box, to: Box, width: number): string {
  const draw = (start: number, first: number, second: number, end: number): string =>
    `M${start} ${from.middle}C${first} ${from.middle} ${second} ${to.middle} ${end} ${to.middle}`;
  if (from.right < to.left) return draw(from.right, from.right + 2 * STUB, to.left - 3 * STUB, to.left);
  if (to.right < from.left) return draw(from.left, from.left - 2 * STUB, to.right + 3 * STUB, to.right);
  const outside = Math.min(Math.max(from.right, to.right) + 2 * STUB, width);
  return draw(from.right, outside, outside, to.right);
}

type Props = { canvas: RefObject<HTMLElement | null>; focus: Agent; targets: Agent[]; spawners: Agent[] };

/** The arrows to and from one agent, but for those that its team's card has. The panel says the same in words. */
export function SpawnLines({ canvas, focus, targets, spawners }: Props): ReactNode {
  const head = useId();
  const [paths, setPaths] = useState<string[]>([]);
  useEffect(() => {
    const element = canvas.current;
    if (!element) return;
    const edges = [...targets.map((to) => ({ from: focus, to })), ...spawners.map((from) => ({ from, to: focus }))];
    const undrawn = edges.filter(({ from, to }) => from !== to && !(isLead(from) && from.teamName === to.teamName));
    const observer = new ResizeObserver(() =>
      setPaths(
        undrawn.flatMap(({ from, to }) => {
          const [start, end] = [boxOf(element, from), boxOf(element, to)];
          return start && end ? curve(start, end, element.clientWidth) : [];
        }),
      ),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, [canvas, focus, targets, spawners]);

  return (
    <svg aria-hidden className="pointer-events-none absolute inset-0 size-full fill-none stroke-accent">
      <marker id={head} viewBox="0 0 8 8" refX={7} refY={4} markerWidth={6} markerHeight={6} orient="auto">
        <path d="M3 .5 7 4 3 7.5" strokeWidth={1.5} />
      </marker>
      {paths.map((path) => (
        <path key={path} d={path} strokeWidth={1.5} markerEnd={`url(#${head})`} />
      ))}
    </svg>
  );
}
