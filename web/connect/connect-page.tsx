import type { ReactNode } from "react";
import { useMe } from "../accounts/queries.ts";
import { useAgents } from "../agents/queries.ts";
import { useSearchState } from "../lib/use-search-state.ts";
import { useServers } from "../servers/queries.ts";
import { CopyField } from "../ui/copy-field.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page, Section } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { Skeleton } from "../ui/skeleton.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { ClientSetup } from "./client-setup.tsx";
import { clients } from "./clients.ts";
import { EndpointField, pathOf } from "./endpoint-field.tsx";
import { SyncSection } from "./sync-section.tsx";

const from = "/o/$organizationId/connect";

export function ConnectPage(): ReactNode {
  const [search, change] = useSearchState(from);
  const { publicUrl } = useMe();
  const servers = useServers();
  const agents = useAgents();

  const client = clients.find(({ id }) => id === search.client) ?? clients[0];
  // Looked up rather than taken from the address, because the name ends up in a shell command.
  const agent = agents.data?.find(({ name }) => name === search.agent);
  const server = agent ? undefined : servers.data?.find(({ name }) => name === search.server);
  const url = `${publicUrl}/mcp${pathOf({ server, agent })}`;
  // Until the agent is known, a key would be made without its limits.
  const awaitsAgent = Boolean(search.agent) && agent === undefined;

  return (
    <Page
      title="Connect a client"
      description="Point any MCP client at Patchbay. It never sees your servers' own keys."
    >
      <div>
        <Section
          title="Endpoint"
          description="One address for every server, one server under its own tool names, or an agent's tools."
        >
          <QueryView query={servers} skeleton={<Skeleton className="h-14.5" />}>
            {(all) => (
              <EndpointField servers={all} agents={agents.data ?? []} server={server} agent={agent} onChoose={change} />
            )}
          </QueryView>
          <CopyField label="Endpoint URL" value={url} hint="Any client that supports OAuth needs nothing but this." />
        </Section>
        <Section title="Client" description="Each client gets access of its own, which you can revoke alone.">
          {awaitsAgent ? (
            <QueryView query={agents} skeleton={<Skeleton className="h-40" />}>
              {() => (
                <Notice tone="warn" title="There is no such agent">
                  It may have been deleted.{" "}
                  <button type="button" className="link" onClick={() => change({ agent: undefined })}>
                    Connect without it
                  </button>
                </Notice>
              )}
            </QueryView>
          ) : (
            <Tabs label="Client" tabs={clients} value={client.id} onChange={(client) => change({ client })}>
              <ClientSetup
                // A key that was made for one agent, or for none, must not turn up in another's snippet.
                key={agent?.id}
                client={client}
                agent={agent?.name}
                name={(agent ?? server)?.name ?? "patchbay"}
                url={url}
                isOneServer={server !== undefined}
                method={search.method === "browser" ? "browser" : "key"}
                onMethod={(method) => change({ method })}
              />
            </Tabs>
          )}
        </Section>
        <SyncSection />
      </div>
    </Page>
  );
}
