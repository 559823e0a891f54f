import { Link } from "@tanstack/react-router";
import { AppWindow, Cable } from "lucide-react";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { buttonClass } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { Fact } from "../ui/facts.tsx";
import { Page } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { RelativeTime, When } from "../ui/relative-time.tsx";
import { RevokeButton } from "../ui/revoke-button.tsx";
import { Rows } from "../ui/rows.tsx";
import { reachOf } from "./labels.ts";
import { type Client, revokeClient, useClients } from "./queries.ts";

const grid = "gap-x-4 lg:grid lg:grid-cols-[minmax(0,1fr)_11rem_6.5rem_6.5rem_4.5rem]";

function ClientRow({ client: { id, name, redirect, endpoint, createdAt, lastUsedAt } }: { client: Client }): ReactNode {
  const facts = (
    <>
      <Fact label="Acts as">You</Fact>
      <Fact label="Tools">{reachOf(endpoint)}</Fact>
      <Fact label="Last used">{lastUsedAt ? <RelativeTime value={lastUsedAt} /> : "Never"}</Fact>
    </>
  );
  return (
    <li className={`${grid} relative flex min-h-15 flex-wrap items-center gap-y-1.5 px-4 py-2.5`}>
      <div className="min-w-0 max-lg:w-full max-lg:pr-20">
        <p className="truncate font-medium text-md">{name}</p>
        <p className="truncate text-muted text-xs/4.5">{redirect.host}</p>
      </div>
      <p className="truncate max-lg:w-full">{reachOf(endpoint)}</p>
      <When label="Connected" value={createdAt} />
      <When label="Last used" value={lastUsedAt} />
      <RevokeButton name={name} action="Revoke access" facts={facts} onRevoke={() => revokeClient(id)}>
        It loses access at once, and has to ask for your consent to connect again.
      </RevokeButton>
    </li>
  );
}

export function ClientsPage(): ReactNode {
  const query = useClients();
  const connect = (
    <Link to="/o/$organizationId/connect" params={useOrganizationParams()} className={buttonClass("primary")}>
      <Cable />
      Connect a client
    </Link>
  );
  return (
    <Page
      title="Connected clients"
      description="The MCP clients that you have allowed to act as you in this organization."
      actions={Boolean(query.data?.length) && connect}
    >
      <QueryView query={query}>
        {(clients) =>
          clients.length > 0 ? (
            <Rows
              label="Connected clients"
              items={clients}
              columns={{ grid, titles: ["Client", "Tools", "Connected", "Last used"] }}
            >
              {(client) => <ClientRow key={client.id} client={client} />}
            </Rows>
          ) : (
            <EmptyState icon={AppWindow} title="No connected clients" action={connect}>
              A client appears here once it has signed in through your browser. Those that use a key are under API keys.
            </EmptyState>
          )
        }
      </QueryView>
    </Page>
  );
}
