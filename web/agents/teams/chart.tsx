import { type ReactNode, useRef } from "react";
import { cx } from "../../lib/cx.ts";
import { count } from "../../lib/format.ts";
import { useAgentsSearch } from "../search.ts";
import { type Branch, branchesOf, type Roster } from "./roster.ts";
import { SpawnLines } from "./spawn-lines.tsx";
import { SpawnPanel } from "./spawn-panel.tsx";
import { Connector, type Scene, stem, TeamCard } from "./team-card.tsx";

/** A team, and those under it one below the other. */
function Column({ branch, scene }: { branch: Branch; scene: Scene }): ReactNode {
  return (
    <>
      <TeamCard branch={branch} scene={scene} />
      <ul aria-label={`Teams under ${branch.team.displayName}`} className="ml-2 empty:hidden">
        {branch.children.map((child) => (
          <li
            key={child.team.id}
            className={cx(
              stem,
              "pt-3 pl-2.5 [--middle:2.25rem] after:absolute after:top-(--middle) after:left-0 after:w-2.5 after:border-off after:border-t",
            )}
          >
            <Column branch={child} scene={scene} />
          </li>
        ))}
      </ul>
    </>
  );
}

type GridProps = { label: string; branches: Branch[]; scene: Scene; isTop?: boolean };

/** A top team with others under it takes a whole row, and frames them in a grid of their own. */
function Grid({ label, branches, scene, isTop }: GridProps): ReactNode {
  return (
    <ul aria-label={label} className="grid grid-cols-[repeat(auto-fill,minmax(min(15rem,100%),1fr))] items-start gap-4">
      {branches.map((branch) =>
        isTop && branch.children.length > 0 ? (
          <li key={branch.team.id} className="col-span-full">
            <div data-cell className="mx-auto sm:max-w-72">
              <TeamCard branch={branch} scene={scene} />
            </div>
            <div className="mx-auto h-4 w-px bg-off" />
            <div className="rounded-xl border-off/60 sm:border sm:p-4">
              <Grid label={`Teams under ${branch.team.displayName}`} branches={branch.children} scene={scene} />
            </div>
          </li>
        ) : (
          <li key={branch.team.id} data-cell>
            <Column branch={branch} scene={scene} />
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
        <span role="status">
          {found && !focus
            ? `${count(found.size, "agent")} found and marked.`
            : "Choose an agent to see all its arrows."}
        </span>
      </p>
      <div ref={canvas} className="relative rounded-xl border bg-sunken p-2 pr-4 sm:p-5">
        <Grid isTop label="Teams" branches={branchesOf(roster)} scene={scene} />
        {focus && <SpawnLines canvas={canvas} focus={focus} targets={targets} spawners={spawners} />}
      </div>
      {focus && <SpawnPanel agent={focus} targets={targets} spawners={spawners} onFocus={scene.onFocus} />}
    </>
  );
}
