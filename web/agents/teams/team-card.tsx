import { CornerDownRight } from "lucide-react";
import type { ReactNode } from "react";
import { cx } from "../../lib/cx.ts";
import { Badge } from "../../ui/badge.tsx";
import { AgentIcon } from "../agent-icon.tsx";
import type { Agent } from "../queries.ts";
import { type Branch, isLead, titleOf } from "./roster.ts";

/** What every node needs to know of the whole. `lit` holds the agents that stand out. */
export type Scene = {
  agents: Agent[];
  focus: Agent | undefined;
  lit: Set<string>;
  onFocus(name: string | undefined): void;
};

function Node({ agent, drawn = [], scene }: { agent: Agent; drawn?: Agent[]; scene: Scene }): ReactNode {
  const isFocus = agent === scene.focus;
  const isLit = scene.lit.has(agent.name);
  const undrawn = agent.spawnTargets.filter((name) => !drawn.some((member) => member.name === name));
  return (
    <button
      type="button"
      data-agent={agent.name}
      aria-pressed={isFocus}
      onClick={() => scene.onFocus(isFocus ? undefined : agent.name)}
      className={cx(
        "block w-full scroll-mb-48 rounded-md border px-2 text-left",
        isLit ? "border-accent bg-accent-soft" : "border-line-strong bg-raised shadow-xs hover:bg-hover",
        isFocus && "ring-1 ring-accent",
      )}
    >
      <span className="flex h-7.5 items-center gap-2 max-sm:h-10.5">
        <AgentIcon agent={agent} size="small" />
        <span className="flex-1 truncate font-medium">{agent.displayName}</span>
        {isLead(agent) && <Badge>Lead</Badge>}
      </span>
      {undrawn.length > 0 && (
        <span className="flex gap-2 pb-1.5 text-muted text-xs max-sm:-mt-1.5">
          <CornerDownRight className="mx-0.75 size-3.5" />
          <span className="sr-only">May spawn</span>
          <span className="truncate">{titleOf(scene.agents, undrawn[0] ?? "")}</span>
          {undrawn.length > 1 && <span className="-ml-1 shrink-0">and {undrawn.length - 1} more</span>}
        </span>
      )}
    </button>
  );
}

/** The line down the left of a list, which ends at the last item's `--middle`. */
export const stem =
  "relative before:absolute before:top-0 before:left-0 before:h-full before:border-off before:border-l last:before:h-(--middle)";

export function Connector({ spawns, className }: { spawns: boolean; className?: string }): ReactNode {
  return (
    <svg aria-hidden viewBox="0 0 16 8" className={cx("h-2 w-4 shrink-0 fill-none", className)}>
      {spawns ? (
        <path d="M0 4H15M11.5 .5 15 4l-3.5 3.5" className="stroke-accent" strokeWidth={1.5} />
      ) : (
        <path d="M0 4H16" className="stroke-off" strokeDasharray="2 2" />
      )}
    </svg>
  );
}

export function TeamCard({ branch: { team, agents }, scene }: { branch: Branch; scene: Scene }): ReactNode {
  const [lead, ...members] = agents;
  return (
    <div className="w-full rounded-lg border bg-page p-3">
      <h2 className="mb-2 truncate font-semibold">{team.displayName}</h2>
      {lead && <Node agent={lead} drawn={members} scene={scene} />}
      <ul aria-label={`Members of ${team.displayName}`} className="ml-4 empty:hidden">
        {members.map((agent) => {
          const spawns = Boolean(lead?.spawnTargets.includes(agent.name));
          return (
            <li key={agent.id} className={cx(stem, "pt-1.5 pl-4 [--middle:1.375rem] max-sm:[--middle:1.75rem]")}>
              <Connector spawns={spawns} className="absolute top-(--middle) left-0 -translate-y-1/2" />
              <Node agent={agent} scene={scene} />
              {spawns && <span className="sr-only">The lead may spawn it.</span>}
            </li>
          );
        })}
      </ul>
    </div>
  );
}
