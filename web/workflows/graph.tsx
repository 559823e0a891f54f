import { Bot, type LucideIcon, Split, UserRound } from "lucide-react";
import { type ReactNode, useId, useMemo } from "react";
import type { Definition, Node } from "../../workers/executions/workflows/definition.ts";
import { ExecutionLink } from "../executions/execution-link.tsx";
import { type Box, layOut, shorten, shortLabel } from "./layout.ts";

const tones = {
  plain: { box: "fill-raised stroke-line-strong", text: "fill-muted" },
  idle: { box: "fill-sunken stroke-line-strong [stroke-dasharray:4_3]", text: "fill-muted" },
  busy: { box: "fill-accent-soft stroke-accent", text: "fill-accent" },
  good: { box: "fill-good-soft stroke-good/50", text: "fill-good" },
  warn: { box: "fill-warn-soft stroke-warn", text: "fill-warn" },
  bad: { box: "fill-bad-soft stroke-bad", text: "fill-bad" },
};

/** What is said of a node: its state in a run, or that it has an error. */
export type Mark = { tone: keyof typeof tones; label: string; executionId?: string };

/** A wide graph scrolls rather than shrink further. */
const SMALLEST_SCALE = 0.65;

function lookOf(node: Node): { icon: LucideIcon; detail: string } {
  if (node.type === "human") return { icon: UserRound, detail: "Asks you" };
  return node.type === "condition" ? { icon: Split, detail: "Condition" } : { icon: Bot, detail: node.agent };
}

function NodeBox({ box: { name, node, x, y, width, height }, mark }: { box: Box; mark?: Mark }): ReactNode {
  const place = `translate(${x - width / 2} ${y - height / 2})`;
  if (node === undefined) {
    return (
      <g transform={place}>
        <rect width={width} height={height} rx={height / 2} className="fill-hover" />
        <text x={width / 2} y={17} textAnchor="middle" className="fill-muted font-medium text-[11px]">
          {name}
        </text>
      </g>
    );
  }
  const { icon: Icon, detail } = lookOf(node);
  const tone = tones[mark?.tone ?? "plain"];
  const top = mark ? 18 : 25;
  const drawn = (
    <g transform={place}>
      <title>{[name, detail, mark?.label].filter(Boolean).join(", ")}</title>
      <rect width={width} height={height} rx={8} className={tone.box} />
      <Icon x={10} y={height / 2 - 8} size={16} className="text-muted" />
      <text x={34} y={top} className="fill-ink font-medium group-hover:underline">
        {shorten(name, 17)}
      </text>
      <text x={34} y={top + 16} className="fill-muted text-[11px]">
        {shorten(detail, 21)}
      </text>
      <text x={34} y={top + 31} className={`font-medium text-[11px] ${tone.text}`}>
        {mark?.label}
      </text>
    </g>
  );
  if (mark?.executionId === undefined) return drawn;
  return (
    <ExecutionLink id={mark.executionId} className="group">
      {drawn}
    </ExecutionLink>
  );
}

type Props = { definition: Definition; markOf(node: string): Mark | undefined };

export function Graph({ definition, markOf }: Props): ReactNode {
  const layout = useMemo(() => layOut(definition), [definition]);
  const head = useId();
  if (layout === undefined)
    return <p className="panel p-4 text-muted">This workflow has too many edges to be drawn.</p>;
  const { width, height, boxes, arrows } = layout;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard has to be able to scroll it
    <section aria-label="Graph" tabIndex={0} className="overflow-x-auto rounded-lg border bg-sunken p-2">
      <svg
        aria-label="Nodes and edges"
        viewBox={`0 0 ${width} ${height}`}
        className="mx-auto w-full"
        style={{ maxWidth: width, minWidth: width * SMALLEST_SCALE }}
      >
        <marker id={head} viewBox="0 0 8 8" refX={7} refY={4} markerWidth={7} markerHeight={7} orient="auto">
          <path d="M0,0 L8,4 L0,8 z" className="fill-muted" />
        </marker>
        {arrows.map(({ key, path, isRetry }) => (
          <path
            key={key}
            d={path}
            fill="none"
            markerEnd={`url(#${head})`}
            strokeDasharray={isRetry ? "4 3" : undefined}
            className="stroke-muted"
          />
        ))}
        {arrows
          .filter(({ label }) => label)
          .map((arrow) => (
            <g key={arrow.key} transform={`translate(${arrow.x} ${arrow.y})`}>
              <title>{arrow.label}</title>
              <rect
                x={-arrow.width / 2}
                y={-arrow.height / 2}
                width={arrow.width}
                height={arrow.height}
                rx={4}
                className="fill-hover"
              />
              <text y={4} textAnchor="middle" className="fill-muted font-mono text-[11px]">
                {shortLabel(arrow)}
              </text>
            </g>
          ))}
        {boxes.map((box) => (
          <NodeBox key={box.name} box={box} mark={markOf(box.name)} />
        ))}
      </svg>
    </section>
  );
}
