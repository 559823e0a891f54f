import { CornerDownRight } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { cx } from "../../lib/cx.ts";
import { Badge } from "../../ui/badge.tsx";
import { AgentIcon } from "../agent-icon.tsx";
import type { Agent } from "../queries.ts";
import { useAgentsSearch } from "../search.ts";
import { type Branch, branchesOf, isLead, type Roster, titleOf } from "./roster.ts";
import { SpawnLines } from "./spawn-lines.tsx";
import { SpawnPanel } from "./spawn-panel.tsx";

/** What every node needs to know of the whole. `lit` holds the agents that stand out. */
type Scene = { agents: Agent[]; focus: Agent | undefined; lit: Set<string>; onFocus(name: string | undefined): void };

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
        "relative z-1 block w-full scroll-mb-48 rounded-md border px-2 text-left",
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

function Connector({ spawns, className }: { spawns: boolean; className?: string }): ReactNode {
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

function TeamCard({ branch: { team, agents }, scene }: { branch: Branch; scene: Scene }): ReactNode {
  const [lead, ...members] = agents;
  return (
    <div className="w-full rounded-lg border bg-page p-3">
      <h2 className="mb-2 truncate font-semibold">{team.displayName}</h2>
      {lead && <Node agent={lead} drawn={members} scene={scene} />}
      <ul aria-label={`Members of ${team.displayName}`} className="ml-4 empty:hidden">
        {members.map((agent) => {
          const spawns = Boolean(lead?.spawnTargets.includes(agent.name));
          return (
            <li
              key={agent.id}
              className="relative pt-1.5 pl-4 [--middle:1.375rem] before:absolute before:top-0 before:left-0 before:h-full before:border-off before:border-l last:before:h-(--middle) max-sm:[--middle:1.75rem]"
            >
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

function Branches({ label, branches, scene }: { label: string; branches: Branch[]; scene: Scene }): ReactNode {
  return (
    <ul aria-label={label} className="grid grid-cols-[repeat(auto-fill,minmax(min(15rem,100%),1fr))] items-start gap-4">
      {branches.map((branch) =>
        branch.children.length === 0 ? (
          <li key={branch.team.id}>
            <TeamCard branch={branch} scene={scene} />
          </li>
        ) : (
          <li key={branch.team.id} className="col-span-full">
            <div className="mx-auto flex flex-col items-center sm:max-w-72">
              <TeamCard branch={branch} scene={scene} />
              <span className="h-5 border-off border-l" />
            </div>
            <div className="rounded-xl border border-off/70 p-1.5 sm:p-4">
              <Branches label={`Teams under ${branch.team.displayName}`} branches={branch.children} scene={scene} />
            </div>
          </li>
        ),
      )}
    </ul>
  );
}

/**
 * Arrows within a team are always drawn. Those between teams would be a tangle with fifty agents, so they are named on
 * each agent, and drawn for the one that is chosen. `found` is what a filter has found, if there is one.
 */
export function TeamChart({ roster, found }: { roster: Roster; found: Set<string> | undefined }): ReactNode {
  const [search, go] = useAgentsSearch();
  const canvas = useRef<HTMLDivElement>(null);
  const { agents } = roster;
  const focus = agents.find(({ name }) => name === search.focus);
  const targets = agents.filter(({ name }) => focus?.spawnTargets.includes(name));
  const spawners = agents.filter(({ spawnTargets }) => focus && spawnTargets.includes(focus.name));
  const lit = focus ? new Set([focus, ...targets, ...spawners].map(({ name }) => name)) : (found ?? new Set<string>());
  const scene: Scene = { agents, focus, lit, onFocus: (focus) => go({ focus }) };

  return (
    <>
      <p className="flex flex-wrap items-center gap-x-5 gap-y-1 text-muted text-xs">
        <span className="flex items-center gap-1.5">
          <Connector spawns /> May spawn
        </span>
        <span className="flex items-center gap-1.5">
          <Connector spawns={false} /> In the team, but its lead may not spawn it
        </span>
        <span>Choose an agent to see all its arrows.</span>
      </p>
      <div ref={canvas} className="relative isolate rounded-xl border bg-sunken p-2 sm:p-5">
        <Branches label="Teams" branches={branchesOf(roster)} scene={scene} />
        {focus && <SpawnLines canvas={canvas} focus={focus} targets={targets} spawners={spawners} />}
      </div>
      {focus && <SpawnPanel agent={focus} targets={targets} spawners={spawners} onFocus={scene.onFocus} />}
    </>
  );
}
