import { ArrowDown } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { AgentIcon } from "../agents/agent-icon.tsx";
import { type Agent, useAgents } from "../agents/queries.ts";
import { ExecutionLink } from "../executions/execution-link.tsx";
import { type ExecutionSummary, hasEnded, useExecution } from "../executions/queries.ts";
import { Transcript } from "../executions/transcript.tsx";
import { Waits } from "../executions/waits.tsx";
import { IconButton } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { LoadMore } from "../ui/load-more.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Skeleton } from "../ui/skeleton.tsx";
import { columnClass } from "./chat-layout.tsx";
import { type Chat, refreshChats, useTurns } from "./queries.ts";
import { useFollowEnd } from "./use-follow-end.ts";

type Speaker = Pick<Agent, "displayName" | "description" | "icon" | "color">;

const ASSISTANT: Speaker = {
  displayName: "Patchbay",
  description: "Ask anything. Patchbay answers with your servers' tools, or hands the task to a specialist.",
  icon: "compass",
  color: "",
};

function useSpeaker(agentName: string | null): Speaker {
  const agent = useAgents().data?.find(({ name }) => name === agentName);
  return agentName === null ? ASSISTANT : (agent ?? { displayName: agentName, description: "", icon: "", color: "" });
}

export function Greeting({ agentName }: Pick<Chat, "agentName">): ReactNode {
  const speaker = useSpeaker(agentName);
  return (
    <div className="flex min-h-0 flex-1 flex-col items-center justify-center overflow-hidden px-6 text-center">
      <AgentIcon agent={speaker} size="large" />
      <h2 className="mt-4 font-semibold text-xl tracking-tight">Chat with {speaker.displayName}</h2>
      <p className="mt-1 line-clamp-3 max-w-md text-balance text-md text-muted">{speaker.description}</p>
    </div>
  );
}

function Turn({ turn, isRunning }: { turn: ExecutionSummary; isRunning: boolean }): ReactNode {
  const execution = useExecution(turn.id).data;
  const speaker = useSpeaker(turn.agentName);
  const hasJustEnded = isRunning && execution !== undefined && hasEnded(execution);
  useEffect(() => {
    if (hasJustEnded) void refreshChats();
  }, [hasJustEnded]);

  return (
    <article className="flex flex-col gap-2">
      <p className="mb-2 max-w-[85%] self-end whitespace-pre-wrap rounded-2xl bg-hover px-3.5 py-2 text-md/6">
        <span className="sr-only">You: </span>
        {String(execution?.input?.prompt ?? turn.title)}
      </p>
      <h2 className="flex items-center gap-2 font-medium">
        <AgentIcon agent={speaker} size="small" />
        {speaker.displayName}
      </h2>
      <Transcript executionId={turn.id} />
      {execution && <Waits execution={execution} />}
      <div className="flex min-h-8 flex-wrap items-center gap-x-3 text-muted text-xs">
        <RelativeTime value={turn.startedAt} />
        {execution?.settings && <span className="truncate">{execution.settings.model.value}</span>}
        <ExecutionLink id={turn.id}>Execution</ExecutionLink>
        {execution?.output && <CopyButton text={execution.output} label="Copy answer" />}
      </div>
    </article>
  );
}

export function Turns({ chat }: { chat: Chat }): ReactNode {
  const query = useTurns(chat.id);
  const { ref, isAway, toEnd } = useFollowEnd(query.data?.[0]?.id);
  if (query.data?.length === 0) return <Greeting agentName={chat.agentName} />;
  return (
    <div className="relative min-h-0 flex-1">
      <section ref={ref} aria-label="Conversation" className="relative h-full overflow-y-auto">
        <div className={`${columnClass} flex flex-col gap-5 py-6`}>
          <LoadMore query={query}>Earlier messages</LoadMore>
          <QueryView query={query} skeleton={<Skeleton className="ml-auto h-9 w-64" />}>
            {(turns) =>
              turns
                .toReversed()
                .map((turn) => <Turn key={turn.id} turn={turn} isRunning={turn.id === chat.runningTurn?.executionId} />)
            }
          </QueryView>
        </div>
      </section>
      {isAway && (
        <IconButton
          icon={ArrowDown}
          label="Go to the end"
          className="absolute bottom-3 left-1/2 -translate-x-1/2 border bg-raised shadow-md"
          onClick={toEnd}
        />
      )}
    </div>
  );
}
