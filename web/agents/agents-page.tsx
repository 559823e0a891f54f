import { Plus, Upload } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../ui/button.tsx";
import { NoMatch } from "../ui/empty-state.tsx";
import { FilterInput } from "../ui/filter-input.tsx";
import { Page } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { ExportButton } from "./portable/export-button.tsx";
import { ImportDialog } from "./portable/import-dialog.tsx";
import { useAgents, useTeams } from "./queries.ts";
import { useAgentsSearch } from "./search.ts";
import { TeamChart } from "./teams/chart.tsx";
import { findAgents, type Roster } from "./teams/roster.ts";
import { RosterDialogs } from "./teams/roster-dialogs.tsx";
import { type Selection, SelectionBar, useSelection } from "./teams/selection.tsx";
import { TeamList } from "./teams/team-list.tsx";

const views = [
  { id: "list", label: "List" },
  { id: "chart", label: "Chart" },
] as const;

function Views({ roster, selection }: { roster: Roster; selection: Selection }): ReactNode {
  const [{ q, view: wanted }, go] = useAgentsSearch();
  const view = wanted === "chart" ? "chart" : "list";
  const found = findAgents(roster, q);
  const filter = (
    <FilterInput label="Filter agents" value={q} onChange={(q) => go({ q, focus: undefined })} className="w-72" />
  );
  return (
    <Tabs label="View" tabs={views} value={view} onChange={(view) => go({ view, focus: undefined })} heading={filter}>
      {found.size === 0 && <NoMatch noun="agents" filter={q} onClear={() => go({ q: undefined })} />}
      {found.size > 0 && view === "chart" && <TeamChart roster={roster} found={q ? found : undefined} />}
      {view === "list" && (
        <>
          <TeamList roster={roster} found={found} selection={selection} />
          <SelectionBar selection={selection} shown={roster.agents.filter(({ name }) => found.has(name))}>
            <ExportButton agents={selection.agents} />
          </SelectionBar>
        </>
      )}
    </Tabs>
  );
}

export function AgentsPage(): ReactNode {
  const [, go] = useAgentsSearch();
  const agents = useAgents();
  const teams = useTeams();
  const selection = useSelection(agents.data ?? []);
  const roster = agents.data && teams.data && { agents: agents.data, teams: teams.data };

  return (
    <Page
      title="Teams & Agents"
      description="Each agent has its own instructions, exact set of tools and endpoint."
      actions={
        <>
          <Button icon={Upload} onClick={() => go({ dialog: "import" })}>
            Import
          </Button>
          <ExportButton />
          <Button onClick={() => go({ dialog: "add-team" })}>Add team</Button>
          <Button variant="primary" icon={Plus} className="max-sm:w-full" onClick={() => go({ dialog: "create" })}>
            Create agent
          </Button>
        </>
      }
    >
      <QueryView<unknown> query={agents.isSuccess ? teams : agents}>{() => null}</QueryView>
      {roster && <Views roster={roster} selection={selection} />}
      {roster && <RosterDialogs roster={roster} selected={selection.agents} />}
      <ImportDialog />
    </Page>
  );
}
