import { Bot, Hourglass, type LucideIcon, Sparkles, Wrench } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { spelled } from "../../approvals/labels.ts";
import { cx } from "../../lib/cx.ts";
import { Rows } from "../../ui/rows.tsx";
import { SkeletonRows } from "../../ui/skeleton.tsx";
import { ExecutionLink } from "../execution-link.tsx";
import { elapsed } from "../labels.ts";
import { type Execution, hasEnded, useChildren } from "../queries.ts";
import { useEvents } from "../use-events.ts";
import { type Span, scaleOf, spansOf } from "./spans.ts";
import { useNow } from "./use-now.ts";

const looks: Record<Span["kind"], { icon: LucideIcon; fill: string }> = {
  turn: { icon: Sparkles, fill: "bg-chart" },
  call: { icon: Wrench, fill: "bg-chart-good" },
  wait: { icon: Hourglass, fill: "bg-chart-warn" },
  child: { icon: Bot, fill: "bg-off" },
};

type Placed = Span & { end: number; isOpen: boolean };

function SpanRow({ span, places }: { span: Placed; places: Map<number, number> }): ReactNode {
  const { kind, start, end, problem, executionId, isOpen } = span;
  const { icon: Icon, fill } = looks[kind];
  const [left = 0, right = 0] = [places.get(start), places.get(end)];
  const label = spelled(span.label);
  return (
    <li className="grid min-h-8 grid-cols-[minmax(0,1fr)_auto] items-center gap-x-3 gap-y-1 px-3 py-1.5 sm:grid-cols-[minmax(0,2fr)_minmax(0,3fr)_4.5rem]">
      <p className="flex min-w-0 items-center gap-2">
        <Icon className="size-3.5! text-muted" />
        <span title={label} className={cx("truncate", kind === "call" && "font-mono text-xs")}>
          {executionId ? <ExecutionLink id={executionId}>{label}</ExecutionLink> : label}
        </span>
        {problem && <span className="shrink-0 text-bad text-xs">{problem}</span>}
      </p>
      <div aria-hidden className="relative mr-1 h-2 max-sm:col-span-2 max-sm:row-start-2">
        <div
          className={cx(
            "absolute inset-y-0 min-w-1 rounded-xs",
            problem ? "bg-chart-bad" : fill,
            isOpen && "motion-safe:animate-pulse",
          )}
          style={{ left: `${left * 100}%`, width: `${(right - left) * 100}%` }}
        />
      </div>
      <p className="whitespace-nowrap text-right text-muted text-xs tabular-nums">{elapsed(end - start)}</p>
    </li>
  );
}

export function Timeline({ execution }: { execution: Execution }): ReactNode {
  const { events, isLoading } = useEvents(execution.id);
  const children = useChildren(execution.id).data;
  const now = useNow(!hasEnded(execution));
  const spans = useMemo(() => spansOf(events, children ?? []), [events, children]);
  if (isLoading) return <SkeletonRows />;
  if (spans.length === 0) return <p className="text-muted">No turn, call or wait has begun.</p>;

  const placed = spans.map((span) => ({ ...span, end: Math.max(span.start, span.end ?? now), isOpen: !span.end }));
  const { places, isShortened } = scaleOf(placed);
  return (
    <>
      <Rows label="Trace" items={placed}>
        {(span) => <SpanRow key={span.key} span={span} places={places} />}
      </Rows>
      <p className="-mt-2 text-muted text-xs">
        Time runs from left to right.{isShortened && " Waits for a person are drawn shorter than they were."}
      </p>
    </>
  );
}
