import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { count, duration } from "../lib/format.ts";
import { Button } from "../ui/button.tsx";
import { toast, toastError } from "../ui/toast.tsx";
import { useTestServer } from "./mutations.ts";
import type { Server } from "./queries.ts";

export function TestServerButton({ server, children }: { server: Server; children: ReactNode }): ReactNode {
  const test = useTestServer(server.id);
  function runTest(): void {
    test.mutate(undefined, {
      // One that is still starting shows its progress on the page.
      onSuccess(result) {
        if (result.status === "failed") toastError(new Error(result.error));
        if (result.status === "connected") {
          toast(`Connected in ${duration(result.durationMs)}, with ${count(result.toolCount, "tool")}`);
        }
      },
    });
  }
  return (
    <Button icon={RefreshCw} pending={test.isPending} onClick={runTest}>
      {children}
    </Button>
  );
}
