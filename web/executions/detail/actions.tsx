import { Link, useNavigate } from "@tanstack/react-router";
import { CircleStop, MessageSquare, Reply, Trash } from "lucide-react";
import type { ReactNode } from "react";
import { unwrap } from "../../api/client.ts";
import { queryClient } from "../../api/query-client.ts";
import { useSearchState } from "../../lib/use-search-state.ts";
import { Button, buttonClass } from "../../ui/button.tsx";
import { ConfirmDialog } from "../../ui/confirm-dialog.tsx";
import { Fact } from "../../ui/facts.tsx";
import { toast } from "../../ui/toast.tsx";
import { nameOf } from "../labels.ts";
import { cancelExecution, type Execution, executionApi, hasEnded, refreshExecutions } from "../queries.ts";
import { RunDialog } from "../run/run-dialog.tsx";

const from = "/o/$organizationId/executions/$executionId";

export function Actions({ execution }: { execution: Execution }): ReactNode {
  const { id, isOwn, agentName, chatId, parentExecutionId, memberName } = execution;
  const [{ dialog }, go] = useSearchState(from);
  const navigate = useNavigate({ from });
  const open = (dialog?: string): void => go({ dialog });
  const isOver = hasEnded(execution);
  // A chat's turns go on, and are deleted, in their chat.
  const mayContinue = isOwn && isOver && agentName !== null && chatId === null;
  const mayDelete = isOwn && isOver && parentExecutionId === null && chatId === null;

  const facts = (
    <>
      <Fact label="Execution">{execution.title || nameOf(execution)}</Fact>
      <Fact label="Started by">{memberName}</Fact>
    </>
  );

  async function remove(): Promise<void> {
    await unwrap(executionApi.$delete({ param: { id } }));
    toast("Deleted the execution");
    await navigate({ to: "/o/$organizationId/executions", replace: true });
    queryClient.removeQueries({ queryKey: ["executions", "one"], type: "inactive" });
    await refreshExecutions();
  }

  return (
    <>
      {!isOver && (
        <Button icon={CircleStop} onClick={() => open("cancel")}>
          Cancel
        </Button>
      )}
      {isOwn && chatId && (
        <Link from={from} to="/o/$organizationId/chat/$chatId" params={{ chatId }} className={buttonClass()}>
          <MessageSquare />
          Open chat
        </Link>
      )}
      {mayDelete && (
        <Button icon={Trash} onClick={() => open("delete")}>
          Delete
        </Button>
      )}
      {mayContinue && (
        <Button variant="primary" icon={Reply} onClick={() => open("continue")}>
          Continue
        </Button>
      )}
      {mayContinue && dialog === "continue" && (
        <RunDialog agentName={agentName} previous={execution} onClose={() => open()} />
      )}
      <ConfirmDialog
        open={!isOver && dialog === "cancel"}
        onClose={() => open()}
        title={isOwn ? "Cancel this execution?" : `Cancel ${memberName}'s execution?`}
        action="Cancel execution"
        facts={facts}
        dismissal="Let it run"
        onConfirm={() => cancelExecution(id)}
      >
        Its children and the call in flight stop too. What its tools have already changed stays changed.
      </ConfirmDialog>
      <ConfirmDialog
        open={mayDelete && dialog === "delete"}
        onClose={() => location.pathname.endsWith(id) && open()}
        title="Delete this execution?"
        action="Delete execution"
        facts={facts}
        onConfirm={remove}
      >
        Its transcript, its children and their artifacts are deleted for good. Its calls stay in the activity log.
      </ConfirmDialog>
    </>
  );
}
