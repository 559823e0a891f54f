import { Archive, ArrowRightLeft, Crown, Pencil, Play, Plus } from "lucide-react";
import { type ReactNode, useId } from "react";
import { cx } from "../../lib/cx.ts";
import { count } from "../../lib/format.ts";
import { ActionMenu } from "../../ui/action-menu.tsx";
import { Badge } from "../../ui/badge.tsx";
import { IconButton } from "../../ui/button.tsx";
import { Checkbox } from "../../ui/checkbox.tsx";
import { usePaged } from "../../ui/rows.tsx";
import { AgentIcon } from "../agent-icon.tsx";
import { AgentLink } from "../agent-link.tsx";
import type { Agent, Team } from "../queries.ts";
import { useAgentsSearch } from "../search.ts";
import { branchesOf, flatten, isLead, type Roster, titleOf } from "./roster.ts";
import type { Selection } from "./selection.tsx";

function SelectBox({ label, agents, selection }: { label: string; agents: Agent[]; selection: Selection }): ReactNode {
  const id = useId();
  const chosen = agents.filter((agent) => selection.agents.includes(agent)).length;
  return (
    <label htmlFor={id} className="grid w-11 shrink-0 cursor-pointer place-items-center self-stretch">
      <Checkbox
        id={id}
        aria-label={label}
        checked={chosen === agents.length}
        ref={(input) => {
          if (input) input.indeterminate = chosen > 0 && chosen < agents.length;
        }}
        onChecked={(isChosen) => selection.set(agents, isChosen)}
      />
    </label>
  );
}

function AgentRow({ agent, team, selection }: { agent: Agent; team: Team; selection: Selection }): ReactNode {
  const [, go] = useAgentsSearch();
  const { name, displayName, description, model, planMode, reasoningEffort, externalMcpServers, canManage } = agent;
  const runtime = [reasoningEffort && `${reasoningEffort} reasoning`, planMode && "plan mode"]
    .filter(Boolean)
    .join(", ");
  const actions = [
    { label: "Edit", icon: Pencil, offered: canManage, run: () => go({ dialog: "edit", agent: name }) },
    {
      label: "Move to team",
      icon: ArrowRightLeft,
      offered: canManage && !isLead(agent),
      run: () => go({ dialog: "move", agent: name }),
    },
    {
      label: "Make lead",
      icon: Crown,
      offered: canManage && team.canManage && !isLead(agent),
      run: () => go({ dialog: "lead", team: team.name, agent: name }),
    },
  ];
  return (
    <li className={cx("flex min-h-14 items-center pr-2", selection.agents.includes(agent) && "bg-accent-soft/60")}>
      <SelectBox label={`Select ${displayName}`} agents={[agent]} selection={selection} />
      <AgentIcon agent={agent} />
      <div className="grid min-w-0 flex-1 grid-cols-1 items-center gap-x-4 py-2 pr-2 pl-3 lg:grid-cols-[minmax(0,1fr)_11rem_6rem]">
        <div>
          <p className="flex flex-wrap items-center gap-x-2">
            <AgentLink name={name} className="rounded-xs font-medium text-md hover:underline">
              {displayName}
            </AgentLink>
            <code className="text-muted text-xs max-sm:hidden">{name}</code>
            {isLead(agent) && <Badge>Lead</Badge>}
          </p>
          <p className="truncate text-muted empty:hidden">{description}</p>
        </div>
        <p className="truncate text-muted text-xs/5">
          <code>{model}</code>
          {runtime && <span className="max-lg:pl-2 lg:block">{runtime}</span>}
        </p>
        <p className="text-muted max-lg:hidden" title={externalMcpServers.join(", ")}>
          {externalMcpServers.length > 0 ? count(externalMcpServers.length, "server") : "No servers"}
        </p>
      </div>
      <IconButton icon={Play} label={`Run ${displayName}`} onClick={() => go({ dialog: "run", agent: name })} />
      <div className="shrink-0 sm:w-8">
        <ActionMenu label={`Actions for ${displayName}`} actions={actions} />
      </div>
    </li>
  );
}

type SectionProps = { team: Team; teams: Team[]; agents: Agent[]; shown: Agent[]; selection: Selection };

function TeamSection({ team, teams, agents, shown, selection }: SectionProps): ReactNode {
  const [, go] = useAgentsSearch();
  const { name, displayName, description, parentTeamName, memberCount, canManage, isBuiltIn } = team;
  const actions = [
    { label: "Create agent here", icon: Plus, offered: true, opens: "create" },
    { label: "Change lead", icon: Crown, offered: canManage, opens: "lead" },
    { label: "Rename or edit", icon: Pencil, offered: canManage && !isBuiltIn, opens: "edit-team" },
    { label: "Retire team", icon: Archive, offered: canManage && !isBuiltIn, opens: "retire" },
  ].map(({ opens, ...action }) => ({ ...action, run: () => go({ dialog: opens, team: name }) }));
  return (
    <section aria-label={displayName} className="panel overflow-hidden">
      <div className="flex min-h-11 items-center border-b bg-sunken pr-2">
        <SelectBox label={`Select all of ${displayName}`} agents={agents} selection={selection} />
        <div className="min-w-0 flex-1 py-2 pr-2">
          <div className="flex flex-wrap items-baseline gap-x-2">
            <h2 className="font-semibold text-md">{displayName}</h2>
            <p className="text-muted text-xs">
              {agents.length < memberCount && `${agents.length} of `}
              {count(memberCount, "agent")}
              {parentTeamName && `, under ${titleOf(teams, parentTeamName)}`}
            </p>
          </div>
          <p className="truncate text-muted text-xs/4.5 empty:hidden">{description}</p>
        </div>
        <ActionMenu label={`Actions for the team ${displayName}`} actions={actions} />
      </div>
      <ul className="divide-y">
        {shown.map((agent) => (
          <AgentRow key={agent.id} agent={agent} team={team} selection={selection} />
        ))}
      </ul>
    </section>
  );
}

type Props = { roster: Roster; found: Set<string>; selection: Selection };

/** One page runs across the teams, since there may be few large ones or many small ones. */
export function TeamList({ roster, found, selection }: Props): ReactNode {
  const sections = flatten(branchesOf(roster)).map(({ team, agents }) => ({
    team,
    agents: agents.filter(({ name }) => found.has(name)),
  }));
  const { shown, more } = usePaged(sections.flatMap(({ agents }) => agents));
  const byTeam = Map.groupBy(shown, ({ teamName }) => teamName);
  return (
    <>
      {sections.map(({ team, agents }) => {
        const shown = byTeam.get(team.name);
        return shown && <TeamSection key={team.id} teams={roster.teams} {...{ team, agents, shown, selection }} />;
      })}
      {more}
    </>
  );
}
