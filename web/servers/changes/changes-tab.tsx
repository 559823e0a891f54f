import { FileDiff } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState } from "../../ui/empty-state.tsx";
import { LoadMore } from "../../ui/load-more.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { Tabs } from "../../ui/tabs.tsx";
import { toolChangeRules } from "../labels.ts";
import { ServerNextStep } from "../next-step.tsx";
import type { Server } from "../queries.ts";
import { ServerLink } from "../server-link.tsx";
import { ChangeRow } from "./change-row.tsx";
import { HeldChanges } from "./held-changes.tsx";
import { useChanges } from "./queries.ts";

const states = [
  { id: "accepted", label: "Accepted" },
  { id: "withdrawn", label: "Withdrawn" },
] as const;

const whenEmpty = {
  accepted:
    "When a tool is added or removed, or its description, schemas or annotations change, the diff is kept here.",
  withdrawn: "A held change ends up here if the server drops it before anyone accepts it.",
};

function History({ server, state }: { server: Server; state: keyof typeof whenEmpty }): ReactNode {
  const query = useChanges(server.id, state);
  return (
    <QueryView query={query}>
      {(changes) =>
        changes.length === 0 ? (
          <EmptyState icon={FileDiff} title={`No ${state} changes`} action={<ServerNextStep server={server} />}>
            {whenEmpty[state]}
          </EmptyState>
        ) : (
          <>
            <ul aria-label="Earlier changes" className="panel divide-y">
              {changes.map((change, index) => (
                <ChangeRow key={change.id} change={change} startsOpen={index === 0 && server.heldToolCount === 0} />
              ))}
            </ul>
            <LoadMore query={query}>Show older changes</LoadMore>
          </>
        )
      }
    </QueryView>
  );
}

type Props = { server: Server; view: string | undefined; onView(view: string): void };

export function ChangesTab({ server, view, onView }: Props): ReactNode {
  const state = view === "withdrawn" ? view : "accepted";
  return (
    <>
      <HeldChanges server={server} />
      <Tabs
        label="History"
        heading={<h2 className="font-semibold text-md">History</h2>}
        tabs={states}
        value={state}
        onChange={onView}
      >
        <History server={server} state={state} />
      </Tabs>
      <p className="text-muted">
        {toolChangeRules[server.toolChanges]}{" "}
        <ServerLink id={server.id} tab="settings">
          Choose in the settings
        </ServerLink>
      </p>
    </>
  );
}
