import { lazy, type ReactNode, Suspense, useEffect, useRef, useState } from "react";
import { pretty } from "../../lib/json.ts";
import { CodeBlock } from "../../ui/code-block.tsx";
import { CopyButton } from "../../ui/copy-button.tsx";
import { type Execution, hasEnded } from "../queries.ts";
import { Transcript } from "../transcript.tsx";
import { useEvents } from "../use-events.ts";

// The graph's layout is a large library, which an agent's execution does without.
const RunGraph = lazy(async () => ({ default: (await import("../../workflows/run-graph.tsx")).RunGraph }));

const FIRST_CHARACTERS = 600;

function Prompt({ text }: { text: string }): ReactNode {
  const [whole, setWhole] = useState(false);
  const isCut = !whole && text.length > FIRST_CHARACTERS;
  return (
    <section aria-label="Prompt" className="rounded-lg border bg-sunken px-3.5 py-2.5">
      <p className="whitespace-pre-wrap text-md/6">{isCut ? `${text.slice(0, FIRST_CHARACTERS)}…` : text}</p>
      {isCut && (
        <button type="button" className="link mt-1 max-sm:h-11" onClick={() => setWhole(true)}>
          Show the whole prompt
        </button>
      )}
    </section>
  );
}

/** Keeps the end of a live transcript on the screen, until the reader scrolls up. */
function Follower({ execution }: { execution: Execution }): ReactNode {
  const { events } = useEvents(execution.id);
  const mark = useRef<HTMLDivElement>(null);
  const isFollowing = useRef(!hasEnded(execution));
  useEffect(() => {
    let lastY = scrollY;
    function onScroll(): void {
      const isAtEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
      const isInView = (mark.current?.getBoundingClientRect().top ?? 0) <= innerHeight;
      isFollowing.current = isAtEnd || (scrollY >= lastY && (isInView || isFollowing.current));
      lastY = scrollY;
    }
    addEventListener("scroll", onScroll);
    return () => removeEventListener("scroll", onScroll);
  }, []);
  // What it waits for stands below, and its start comes into view too.
  const room = execution.waitingFor?.length ? innerHeight / 2 : 48;
  useEffect(() => {
    const beyond = (mark.current?.getBoundingClientRect().top ?? 0) + room - innerHeight;
    if (isFollowing.current && events.length > 0 && beyond > 0) scrollBy({ top: beyond });
  }, [events, room]);
  return <div ref={mark} />;
}

export function Output({ execution }: { execution: Execution }): ReactNode {
  const { id, kind, input = {}, output } = execution;
  return (
    <>
      {kind === "agent" && <Prompt text={String(input.prompt)} />}
      <Suspense>{kind === "workflow" && <RunGraph execution={execution} />}</Suspense>
      {kind === "workflow" && Object.keys(input).length > 0 && <CodeBlock json title="Input" text={pretty(input)} />}
      <section aria-label="Transcript">
        <Transcript executionId={id} />
        {output && (
          <div className="-ml-2">
            <CopyButton text={output} label="Copy the output" />
          </div>
        )}
        <Follower execution={execution} />
      </section>
    </>
  );
}
