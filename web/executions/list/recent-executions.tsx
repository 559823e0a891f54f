import { Link } from "@tanstack/react-router";
import { ListTree, Play } from "lucide-react";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../../accounts/queries.ts";
import { Button } from "../../ui/button.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { useExecutions } from "../queries.ts";
import { ExecutionList } from "./execution-list.tsx";

const SHOWN = 10;

type Props = ({ agent: string } | { workflow: string }) & { onRun(): void };

export function RecentExecutions({ onRun, ...filter }: Props): ReactNode {
  const params = useOrganizationParams();
  return (
    <QueryView query={useExecutions({ ...filter, limit: SHOWN })}>
      {(executions) =>
        executions.length === 0 ? (
          <EmptyState
            icon={ListTree}
            title="No executions yet"
            action={
              <Button icon={Play} onClick={onRun}>
                Run it now
              </Button>
            }
          >
            {"agent" in filter
              ? "Its runs appear here, and so does its work in chats, teams and workflows."
              : "Each run of this workflow appears here."}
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
