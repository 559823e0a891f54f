import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { Cable, SearchX, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { LoginPanel } from "../connections/login-row.tsx";
import { displayName } from "../servers/labels.ts";
import { NoServers } from "../servers/no-servers.tsx";
import { lacksLogin, type Server, type Tool, useCatalog, useServers } from "../servers/queries.ts";
import { isOffered, whyNoTools } from "../servers/tool-list.tsx";
import { buttonClass } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { SelectField } from "../ui/field.tsx";
import { Page } from "../ui/page.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { ToolPicker } from "./tool-picker.tsx";
import { ToolRunner } from "./tool-runner.tsx";

const from = "/o/$organizationId/tools";

function whyNothingRuns(server: Server, tools: Tool[], wanted: string | undefined): string {
  if (!server.enabled) return `${displayName(server)} is disabled.`;
  if (wanted)
    return `${displayName(server)} does not offer “${wanted}”. It may be switched off, held for review, withheld or gone.`;
  if (tools.length > 0) return "Every tool of this server is switched off, held for review or withheld.";
  return whyNoTools(server);
}

function Workbench({ servers, server }: { servers: Server[]; server: Server }): ReactNode {
  const search = useSearch({ from });
  const navigate = useNavigate({ from });
  const params = useOrganizationParams();
  const catalog = useCatalog(server);
  const offered = server.enabled ? (catalog.data?.tools.filter(isOffered) ?? []) : [];
  const tool = search.tool ? offered.find(({ name }) => name === search.tool) : offered[0];

  return (
    <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[16rem_minmax(0,1fr)]">
      <div className="flex flex-col gap-3 lg:sticky lg:top-6">
        <SelectField label="Server" value={server.name} onValue={(server) => navigate({ search: { server } })}>
          {servers.map((option) => (
            <option key={option.id} value={option.name}>
              {displayName(option)}
              {option.status !== "connected" && ` (${option.status})`}
            </option>
          ))}
        </SelectField>
        {offered.length > 0 && <ToolPicker server={server} tools={offered} selected={tool} />}
      </div>
      <div className="flex flex-col gap-4">
        {lacksLogin(server) && <LoginPanel server={server} />}
        <QueryView query={catalog}>
          {({ tools }) =>
            tool ? (
              <ToolRunner key={tool.fullName} server={server} tool={tool} />
            ) : (
              <EmptyState
                icon={Wrench}
                title="Nothing to run"
                action={
                  <Link
                    to="/o/$organizationId/settings/servers/$serverId"
                    params={{ ...params, serverId: server.id }}
                    className={buttonClass()}
                  >
                    View server
                  </Link>
                }
              >
                {whyNothingRuns(server, tools, search.tool)}
              </EmptyState>
            )
          }
        </QueryView>
      </div>
    </div>
  );
}

export function ToolsPage(): ReactNode {
  const wanted = useSearch({ from }).server;
  const params = useOrganizationParams();
  const query = useServers();

  function content(servers: Server[]): ReactNode {
    const server = wanted
      ? servers.find(({ name }) => name === wanted)
      : (servers.find(({ status }) => status === "connected") ?? servers[0]);
    if (server) return <Workbench servers={servers} server={server} />;
    if (servers.length > 0) {
      const action = (
        <Link to={from} params={params} className={buttonClass()}>
          Choose another
        </Link>
      );
      return (
        <EmptyState icon={SearchX} title="Server not found" action={action}>
          There is no server named “{wanted}”.
        </EmptyState>
      );
    }
    return <NoServers />;
  }

  return (
    <Page
      title="Tool runner"
      description="Call a tool through the gateway, as a client would. The call is real."
      actions={
        <Link to="/o/$organizationId/connect" params={params} className={buttonClass()}>
          <Cable />
          Connect a client
        </Link>
      }
    >
      <QueryView query={query}>{(servers) => content(servers.filter(({ canUse }) => canUse))}</QueryView>
    </Page>
  );
}
