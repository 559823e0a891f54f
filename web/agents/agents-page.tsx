import type { ReactNode } from "react";
import { Page } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { Rows } from "../ui/rows.tsx";
import { AgentLink } from "./agent-link.tsx";
import { useAgents } from "./queries.ts";

export function AgentsPage(): ReactNode {
  return (
    <Page title="Teams & Agents">
      <QueryView query={useAgents()}>
        {(agents) => (
          <Rows label="Agents" items={agents}>
            {({ name, displayName }) => (
              <li key={name} className="px-4 py-2.5">
                <AgentLink name={name}>{displayName}</AgentLink>
              </li>
            )}
          </Rows>
        )}
      </QueryView>
    </Page>
  );
}
