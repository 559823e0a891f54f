import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { Source } from "../../../workers/executions/schemas.ts";
import { useOrganizationParams } from "../../accounts/queries.ts";
import { AgentLink } from "../../agents/agent-link.tsx";
import { timeFormats, timeSpan } from "../../lib/format.ts";
import { CodeBlock } from "../../ui/code-block.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { WorkspaceLink } from "../../workspaces/workspace-link.tsx";
import { ExecutionLink } from "../execution-link.tsx";
import { dollars } from "../labels.ts";
import type { Execution } from "../queries.ts";

const sources: Record<Source, string> = {
  node: "from the workflow's node",
  chat: "from the chat",
  agent: "from the agent",
  default: "by default",
};

function Group({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title}>
      <h2 className="mb-1.5 font-semibold">{title}</h2>
      <dl className="flex flex-col gap-1.5">{children}</dl>
    </section>
  );
}

/** Shows nothing without a value. */
function Line({ label, source, children }: { label: string; source?: Source; children: ReactNode }): ReactNode {
  if (!children) return null;
  return (
    <div className="grid grid-cols-[5.5rem_minmax(0,1fr)] gap-x-2">
      <dt className="text-muted">{label}</dt>
      <dd className="flex flex-wrap items-baseline gap-x-1.5">
        <span>{children}</span> {source && <span className="text-muted text-xs">{sources[source]}</span>}
      </dd>
    </div>
  );
}

function Origin({ execution }: { execution: Execution }): ReactNode {
  const { agentName, workflowName, parentExecutionId, previousExecutionId, place, startedAt, completedAt } = execution;
  const params = useOrganizationParams();
  return (
    <Group title="Details">
      <Line label="Agent">{agentName && <AgentLink name={agentName}>{agentName}</AgentLink>}</Line>
      <Line label="Workflow">
        {workflowName && (
          <Link to="/o/$organizationId/workflows/$workflowName" params={{ ...params, workflowName }} className="link">
            {workflowName}
          </Link>
        )}
      </Line>
      <Line label="Started by">
        {parentExecutionId && <ExecutionLink id={parentExecutionId}>Its parent</ExecutionLink>}
      </Line>
      <Line label="Continues">
        {previousExecutionId && <ExecutionLink id={previousExecutionId}>An earlier execution</ExecutionLink>}
      </Line>
      <Line label="Repository">{place && `${place.repositoryName}${place.workspaceId ? "" : ", read only"}`}</Line>
      <Line label="Workspace">
        {place?.workspaceId && <WorkspaceLink id={place.workspaceId}>{place.branch}</WorkspaceLink>}
      </Line>
      <Line label="Started">{timeFormats.dayAndSecond.format(new Date(startedAt))}</Line>
      <Line label="Ended">{completedAt && timeFormats.dayAndSecond.format(new Date(completedAt))}</Line>
    </Group>
  );
}

/** What the execution started with, and keeps whatever happens to its agent. */
export function SetupFacts({ execution }: { execution: Execution }): ReactNode {
  const { settings, limits, spawnDepth, instructions } = execution;
  return (
    <div className="flex min-w-0 flex-col gap-5 max-xl:border-t max-xl:pt-5 xl:pt-2">
      <Origin execution={execution} />
      {settings && (
        <Group title="Settings">
          <Line label="Provider" source={settings.provider.source}>
            {settings.provider.value}
          </Line>
          <Line label="Model" source={settings.model.source}>
            {settings.model.value}
          </Line>
          <Line label="Reasoning" source={settings.reasoningEffort.source}>
            {settings.reasoningEffort.value ?? "not set"}
          </Line>
          <Line label="Plan mode" source={settings.planMode.source}>
            {settings.planMode.value ? "on" : "off"}
          </Line>
        </Group>
      )}
      {limits && (
        <Group title="Limits">
          <Line label="Steps">{limits.steps.toLocaleString("en")}</Line>
          <Line label="Tokens">{limits.tokens.toLocaleString("en")}</Line>
          <Line label="Cost">{dollars(limits.cost)}</Line>
          <Line label="Time">{timeSpan(limits.seconds)} of work</Line>
          <Line label="Depth">{`${limits.depth}${spawnDepth ? `, and this is at ${spawnDepth}` : ""}`}</Line>
        </Group>
      )}
      {instructions && (
        <Disclosure title="Instructions">
          <CodeBlock title="As they were at the start" text={instructions} />
        </Disclosure>
      )}
    </div>
  );
}
