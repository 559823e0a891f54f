import { useQueries } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useOrganizationParams } from "../accounts/queries.ts";
import { ExecutionLink } from "../executions/execution-link.tsx";
import { nameOf } from "../executions/labels.ts";
import { executionQuery, useExecutions } from "../executions/queries.ts";
import { buttonClass } from "../ui/button.tsx";
import { type TaskGroup, TaskRow } from "./task-list.tsx";

const WAITING = { status: "waiting_for_input", scope: "own", children: "false" } as const;
/** Each takes a request, since only the execution itself knows what it waits for. */
const LOOKED_AT = 10;

const states = { login: "Needs your login", question: "Needs your answer", plan: "Has a plan to review" };

/** An approval is a task of its own, for whoever can decide. */
export function useExecutionTasks(): TaskGroup {
  const params = useOrganizationParams();
  const waiting = useExecutions({ ...WAITING, limit: LOOKED_AT }).data ?? [];
  const executions = useQueries({ queries: waiting.map(({ id }) => executionQuery(id)) });
  const rows = executions.flatMap(({ data: execution }) => {
    const wait = execution?.waitingFor?.find((each) => each.kind !== "approval");
    if (!execution || !wait) return [];
    const { id, title } = execution;
    const subject = nameOf(execution);
    const link = (
      <ExecutionLink id={id} className={buttonClass()}>
        Open<span className="sr-only"> {subject}</span>
      </ExecutionLink>
    );
    return <TaskRow key={id} tone="warn" state={states[wait.kind]} subject={subject} detail={title} link={link} />;
  });
  return {
    rows,
    linkToAll: () => (
      <Link to="/o/$organizationId/executions" params={params} search={WAITING} className="link">
        More executions that wait
      </Link>
    ),
  };
}
