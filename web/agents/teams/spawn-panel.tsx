import { X } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass, IconButton } from "../../ui/button.tsx";
import { AgentIcon } from "../agent-icon.tsx";
import { AgentLink } from "../agent-link.tsx";
import type { Agent } from "../queries.ts";
import { nodeOf } from "./spawn-lines.tsx";

type OnFocus = (name: string | undefined) => void;

function Related({ label, agents, onFocus }: { label: string; agents: Agent[]; onFocus: OnFocus }): ReactNode {
  function follow(name: string): void {
    onFocus(name);
    nodeOf(name)?.focus();
  }
  return (
    <div className="grid grid-cols-1 items-baseline gap-y-1 sm:grid-cols-[6.5rem_minmax(0,1fr)]">
      <dt className="text-muted">{label}</dt>
      <dd className="flex flex-wrap gap-1">
        {agents.length === 0 && "Nobody"}
        {agents.map(({ id, name, displayName }) => (
          <button
            key={id}
            type="button"
            onClick={() => follow(name)}
            className="min-h-6 rounded border px-1.5 text-left hover:bg-hover max-sm:min-h-8"
          >
            {displayName}
          </button>
        ))}
      </dd>
    </div>
  );
}

type Props = { agent: Agent; targets: Agent[]; spawners: Agent[]; onFocus: OnFocus };

/** The chosen agent's arrows, in words. */
export function SpawnPanel({ agent, targets, spawners, onFocus }: Props): ReactNode {
  return (
    <section
      aria-label="Chosen agent"
      aria-live="polite"
      className="floating sticky bottom-4 w-full max-w-2xl self-center rounded-xl border-line-strong"
    >
      <div className="flex items-center gap-2 border-b py-1.5 pr-1.5 pl-3">
        <AgentIcon agent={agent} size="small" />
        <h2 className="flex-1 truncate font-semibold text-md">{agent.displayName}</h2>
        <AgentLink name={agent.name} className={buttonClass()}>
          Open
        </AgentLink>
        <IconButton icon={X} label="Close" onClick={() => onFocus(undefined)} />
      </div>
      <dl className="flex max-h-[30dvh] flex-col gap-2 overflow-y-auto p-3">
        <Related label="May spawn" agents={targets} onFocus={onFocus} />
        <Related label="Spawned by" agents={spawners} onFocus={onFocus} />
      </dl>
    </section>
  );
}
