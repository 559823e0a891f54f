import { Bot, Brain, ChevronRight, Info } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import type { ExecutionEvent } from "../../workers/executions/schemas.ts";
import { Markdown } from "../ui/markdown.tsx";
import { Notice } from "../ui/notice.tsx";
import { Skeleton } from "../ui/skeleton.tsx";
import { ArtifactRow } from "./artifact-row.tsx";
import { CallRow } from "./call-row.tsx";
import { ExecutionLink } from "./execution-link.tsx";
import { Fold, foldRowClass } from "./fold.tsx";
import { inWords, optionLabel } from "./labels.ts";
import { useChildren } from "./queries.ts";
import { Busy, StatusBadge } from "./status-badge.tsx";
import { type Scene, scenesOf } from "./story.ts";
import { useEvents } from "./use-events.ts";

type Props<Kind> = { executionId: string; scene: Scene & { kind: Kind } };

const verdicts: Record<string, string> = {
  accept: "You accepted the plan",
  revise: "You asked for a revised plan",
  reject: "You rejected the plan",
};

function Answer({ scene: { question, data } }: Props<"answer">): ReactNode {
  const isPlan = question?.kind === "plan";
  const given = Object.entries(data).filter(([name]) => !isPlan || name !== "decision");
  const labelOf = (name: string): string =>
    question?.fields.find((field) => field.name === name)?.label ?? inWords(name);
  return (
    <div className="my-2 flex flex-col gap-2">
      {question?.title && !isPlan && <p className="font-medium text-md">{question.title}</p>}
      {question && !isPlan && <Markdown text={question.text} />}
      <div className="max-w-[85%] self-end rounded-lg bg-hover px-3 py-2">
        <p className="text-muted text-xs/5">{isPlan ? verdicts[String(data.decision)] : "You answered"}</p>
        {given.map(([name, value]) => (
          <p key={name} className="whitespace-pre-wrap text-md">
            {(given.length > 1 || typeof value !== "string") && `${labelOf(name)}: `}
            {typeof value === "boolean" ? (value ? "yes" : "no") : optionLabel(name, String(value))}
          </p>
        ))}
      </div>
    </div>
  );
}

function Child({ executionId, scene }: Props<"child">): ReactNode {
  const child = useChildren(executionId).data?.find(({ id }) => id === scene.executionId);
  return (
    <ExecutionLink id={scene.executionId} className={foldRowClass}>
      <Bot className="text-muted" />
      <span className="min-w-0 flex-1 truncate text-muted">
        <span className="mr-1 font-medium text-ink">{scene.name}</span> {child?.title}
      </span>
      <span className="shrink-0 text-muted text-xs">{child && <StatusBadge status={child.status} />}</span>
      <ChevronRight className="size-3.5 text-muted" />
    </ExecutionLink>
  );
}

function Aside({ text }: { text: string }): ReactNode {
  return <p className="whitespace-pre-wrap text-muted">{text}</p>;
}

function SceneView({ executionId, scene }: Props<Scene["kind"]>): ReactNode {
  switch (scene.kind) {
    case "text":
      return (
        <div className="py-2 first:pt-0">
          <Markdown text={scene.text} />
        </div>
      );
    case "reasoning": {
      const glimpse = scene.isStreaming ? scene.text.trimEnd().split("\n").at(-1) : scene.text;
      const summary = (
        <span className="min-w-0 flex-1 truncate text-muted">
          <span className="mr-1 font-medium">Reasoning</span> {glimpse?.slice(0, 200)}
        </span>
      );
      return (
        <Fold icon={Brain} summary={summary}>
          <Aside text={scene.text} />
        </Fold>
      );
    }
    case "note":
      return (
        <Fold icon={Info} summary={<span className="min-w-0 flex-1 truncate text-muted">{scene.text}</span>}>
          <Aside text={scene.detail ?? scene.text} />
        </Fold>
      );
    case "call":
      return <CallRow call={scene.call} />;
    case "answer":
      return <Answer executionId={executionId} scene={scene} />;
    case "child":
      return <Child executionId={executionId} scene={scene} />;
    case "artifact":
      return <ArtifactRow executionId={executionId} artifact={scene.artifact} />;
  }
}

/** How it ended or, while nothing else moves, that it is at work. */
function Closing({ events }: { events: ExecutionEvent[] }): ReactNode {
  const last = events.at(-1);
  if (last?.type !== "ended") {
    const isWaiting = events.findLast((event) => event.type === "status")?.status === "waiting_for_input";
    if (isWaiting || last?.type === "delta" || last?.type === "call.sent") return null;
    return (
      <p className="flex h-8 items-center pl-0.75 text-muted">
        <Busy>Working…</Busy>
      </p>
    );
  }
  // An agent's output is its last turn. A workflow has no turns.
  const output = !events.some(({ type }) => type === "turn.finished") && last.output;
  return (
    <div className="mt-2 flex flex-col gap-3 empty:hidden">
      {output && <Markdown text={output} />}
      {last.status === "failed" && (
        <Notice tone="bad" title="It failed">
          {last.errorMessage}
        </Notice>
      )}
      {last.status === "cancelled" && <Notice>{last.errorMessage ?? "It was cancelled."}</Notice>}
    </div>
  );
}

/** What an execution has said and done, live, and how it ended. Its prompt and its `Waits` are for the caller to show. */
export function Transcript({ executionId }: { executionId: string }): ReactNode {
  const { events, isLoading, error } = useEvents(executionId);
  const scenes = useMemo(() => scenesOf(events), [events]);
  if (isLoading) return <Skeleton className="my-2 h-4 w-64" />;

  // `Waits` shows a plan for as long as it awaits its verdict.
  const last = events.at(-1);
  const plans =
    last?.type === "status" ? last.waitingFor.flatMap((wait) => (wait.kind === "plan" ? wait.text : [])) : [];
  const shown = scenes.filter(
    (scene) => scene !== scenes.at(-1) || scene.kind !== "text" || !plans.includes(scene.text),
  );
  return (
    <div className="flex min-w-0 flex-col">
      {shown.map((scene) => (
        <SceneView key={scene.key} executionId={executionId} scene={scene} />
      ))}
      {error ? (
        <Notice tone="warn" title="This may be out of date">
          {error.message}
        </Notice>
      ) : (
        <Closing events={events} />
      )}
    </div>
  );
}
