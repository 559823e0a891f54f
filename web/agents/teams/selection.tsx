import { ArrowRightLeft, Cpu, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, IconButton } from "../../ui/button.tsx";
import type { Agent } from "../queries.ts";
import { useAgentsSearch } from "../search.ts";

export type Selection = { agents: Agent[]; set(agents: Agent[], isChosen: boolean): void };

/** Outlasts a change of the filter, so that agents can be gathered from several searches. */
export function useSelection(all: Agent[]): Selection {
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set());
  return {
    agents: all.filter(({ id }) => ids.has(id)),
    set(agents, isChosen): void {
      const given = new Set(agents.map(({ id }) => id));
      setIds((old) => (isChosen ? old.union(given) : old.difference(given)));
    },
  };
}

type Props = { selection: Selection; shown: Agent[]; children?: ReactNode };

/** Its children are further actions on the selection. */
export function SelectionBar({ selection: { agents, set }, shown, children }: Props): ReactNode {
  const [, go] = useAgentsSearch();
  if (agents.length === 0) return null;
  const hidden = agents.filter((agent) => !shown.includes(agent)).length;
  return (
    <section
      aria-label="Selection"
      data-bottom-bar
      className="floating sticky bottom-4 flex flex-wrap items-center gap-x-3 gap-y-2 rounded-xl border-line-strong p-2 pl-4 max-sm:pl-2 sm:self-center"
    >
      <p role="status" className="font-medium max-sm:flex-1 max-sm:pl-2">
        {agents.length} selected
        {hidden > 0 && <span className="font-normal text-muted">, {hidden} hidden by the filter</span>}
      </p>
      {agents.length - hidden < shown.length && (
        <Button variant="ghost" onClick={() => set(shown, true)}>
          Select all {shown.length}
        </Button>
      )}
      <div className="flex flex-wrap gap-2 max-sm:order-last max-sm:w-full max-sm:*:flex-auto max-sm:*:px-2 max-sm:[&_svg]:hidden">
        <Button icon={ArrowRightLeft} onClick={() => go({ dialog: "move" })}>
          Move to team
        </Button>
        <Button icon={Cpu} onClick={() => go({ dialog: "model" })}>
          Change model
        </Button>
        {children}
      </div>
      <IconButton icon={X} label="Clear selection" onClick={() => set(agents, false)} />
    </section>
  );
}
