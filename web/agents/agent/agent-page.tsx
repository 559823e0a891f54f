import { Link, useParams } from "@tanstack/react-router";
import { MessageSquare, Pencil, Play, RefreshCw, Trash } from "lucide-react";
import type { ReactNode } from "react";
import { RecentExecutions } from "../../executions/list/recent-executions.tsx";
import { RunDialog } from "../../executions/run/run-dialog.tsx";
import { useSearchState } from "../../lib/use-search-state.ts";
import { BackLink, RecordNotFound } from "../../shell/back-link.tsx";
import { Button, buttonClass } from "../../ui/button.tsx";
import { Page } from "../../ui/page.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { Tabs } from "../../ui/tabs.tsx";
import { AgentIcon } from "../agent-icon.tsx";
import { AgentDialog } from "../editor/agent-dialog.tsx";
import { agentTypes } from "../editor/identity-fields.tsx";
import { ResyncDialog } from "../portable/resync-dialog.tsx";
import { type Agent, useAgents } from "../queries.ts";
import { useAgentAccess } from "./access-queries.ts";
import { AgentConnect } from "./agent-connect.tsx";
import { AgentOverview } from "./agent-overview.tsx";
import { DeleteDialog } from "./delete-dialog.tsx";
import { ToolVerdicts } from "./tool-verdicts.tsx";

const from = "/o/$organizationId/agents/$agentName";

function ManageActions({ agent }: { agent: Agent }): ReactNode {
  const [{ dialog }, go] = useSearchState(from);
  const close = (): void => go({ dialog: undefined });

  return (
    <>
      {!agent.isBuiltIn && (
        <Button icon={Trash} onClick={() => go({ dialog: "delete" })}>
          Delete
        </Button>
      )}
      {agent.sourceFile && (
        <Button icon={RefreshCw} onClick={() => go({ dialog: "resync" })}>
          Resync
        </Button>
      )}
      <Button icon={Pencil} onClick={() => go({ dialog: "edit" })}>
        Edit
      </Button>
      {dialog === "edit" && <AgentDialog agent={agent} onClose={close} />}
      {dialog === "resync" && <ResyncDialog agent={agent} onClose={close} />}
      <DeleteDialog agent={agent} open={dialog === "delete"} onClose={close} />
    </>
  );
}

function Actions({ agent }: { agent: Agent }): ReactNode {
  const [{ dialog }, go] = useSearchState(from);
  return (
    <>
      {agent.canManage && <ManageActions agent={agent} />}
      <Link from={from} to="/o/$organizationId/chat" search={{ agent: agent.name }} className={buttonClass()}>
        <MessageSquare />
        Chat
      </Link>
      <Button variant="primary" icon={Play} onClick={() => go({ dialog: "run" })}>
        Run
      </Button>
      {dialog === "run" && <RunDialog agentName={agent.name} onClose={() => go({ dialog: undefined })} />}
    </>
  );
}

function AgentTabs({ agent }: { agent: Agent }): ReactNode {
  const [place, go] = useSearchState(from);
  const access = useAgentAccess(agent.name, agent.updatedAt);
  const offered = access.data?.servers.flatMap(({ tools }) => tools).filter(({ verdict }) => verdict !== "deny");
  const tabs = [
    { id: "overview", label: "Overview" },
    { id: "tools", label: "Tools", count: offered?.length },
    { id: "executions", label: "Executions" },
    { id: "connect", label: "Connect" },
  ];
  const tab = tabs.find(({ id }) => id === place.tab)?.id ?? "overview";
  return (
    <Tabs label="Agent" tabs={tabs} value={tab} onChange={(tab) => go({ tab })}>
      {tab === "overview" && <AgentOverview agent={agent} access={access} />}
      {tab === "tools" && (
        <QueryView query={access}>
          {(loaded) => <ToolVerdicts access={loaded} rules={agent} filter={place} onFilter={go} />}
        </QueryView>
      )}
      {tab === "executions" && <RecentExecutions agent={agent.name} onRun={() => go({ dialog: "run" })} />}
      {tab === "connect" && <AgentConnect name={agent.name} choice={place} onChoice={go} />}
    </Tabs>
  );
}

export function AgentPage(): ReactNode {
  const { agentName } = useParams({ from });
  const query = useAgents();
  const agent = query.data?.find(({ name }) => name === agentName);
  return (
    <Page
      title={agent?.displayName ?? "Agent"}
      icon={agent && <AgentIcon agent={agent} size="large" />}
      description={agent && <span className="line-clamp-3">{agent.description || agentTypes[agent.type].label}</span>}
      actions={agent && <Actions agent={agent} />}
      back={<BackLink to="/o/$organizationId/agents" />}
    >
      <QueryView query={query}>
        {() =>
          agent ? (
            <AgentTabs agent={agent} />
          ) : (
            <RecordNotFound title="Agent not found" list="/o/$organizationId/agents">
              It was deleted, or this organization never had one of that name.
            </RecordNotFound>
          )
        }
      </QueryView>
    </Page>
  );
}
