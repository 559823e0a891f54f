import { useMutation } from "@tanstack/react-query";
import { BadgeCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Rows } from "../ui/rows.tsx";
import { toast, toastError } from "../ui/toast.tsx";
import { ToolOfServer } from "./approval-row.tsx";
import { spelled } from "./labels.ts";
import { ApprovalsNextStep } from "./next-step.tsx";
import { type AlwaysAllowed, takeBack, useAlwaysAllowed } from "./queries.ts";

function ToolRow({ tool }: { tool: AlwaysAllowed }): ReactNode {
  const name = `${spelled(tool.toolName)} of ${tool.serverName}`;
  const undo = useMutation({
    mutationFn: () => takeBack(tool.id),
    onSuccess: () => toast(`${name} is no longer always allowed`),
    onError: toastError,
  });
  return (
    <li className="flex min-h-15 items-center gap-4 px-4 py-2.5">
      <div className="min-w-0 flex-1">
        <p className="text-md">
          <ToolOfServer {...tool} />
        </p>
        <p className="text-muted">
          Allowed <RelativeTime value={tool.createdAt} />
        </p>
      </div>
      <Button aria-label={`Take back ${name}`} pending={undo.isPending} onClick={() => undo.mutate()}>
        Take back
      </Button>
    </li>
  );
}

export function AlwaysAllowedTools(): ReactNode {
  return (
    <QueryView query={useAlwaysAllowed()}>
      {(tools) =>
        tools.length === 0 ? (
          <EmptyState icon={BadgeCheck} title="No tool is always allowed" action={<ApprovalsNextStep />}>
            When you approve a call of your own, you can choose not to be asked for that tool again. It then shows here.
          </EmptyState>
        ) : (
          <>
            <p className="text-muted">
              Your clients and agents call these without asking. A tool asks again if its definition changes, or if the
              server's owner forbids this.
            </p>
            <Rows label="Always allowed tools" items={tools}>
              {(tool) => <ToolRow key={tool.id} tool={tool} />}
            </Rows>
          </>
        )
      }
    </QueryView>
  );
}
