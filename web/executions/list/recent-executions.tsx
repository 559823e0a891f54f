import { Link } from "@tanstack/react-router";
import { ListTree } from "lucide-react";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../../accounts/queries.ts";
import { EmptyState } from "../../ui/empty-state.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { useExecutions } from "../queries.ts";
import { ExecutionList } from "./execution-list.tsx";

const SHOWN = 10;

export function RecentExecutions(filter: { agent: string } | { workflow: string }): ReactNode {
  const params = useOrganizationParams();
  return (
    <QueryView query={useExecutions({ ...filter, limit: SHOWN })}>
      {(executions) =>
        executions.length === 0 ? (
          <EmptyState icon={ListTree} title="No executions yet">
            {"agent" in filter
              ? "Choose Run to give this agent a prompt. Its work in chats, teams and workflows appears here too."
              : "Choose Run to start this workflow."}
          </EmptyState>
        ) : (
          <>
            <ExecutionList label="Recent executions" executions={executions} />
            <Link to="/o/$organizationId/executions" params={params} search={filter} className="link self-start">
              All of its executions
            </Link>
          </>
        )
      }
    </QueryView>
  );
}
