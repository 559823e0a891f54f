import { useParams } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { Page } from "../../ui/page.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { useExecution } from "../queries.ts";
import { Transcript } from "../transcript.tsx";
import { Waits } from "../waits.tsx";

export function ExecutionPage(): ReactNode {
  const { executionId } = useParams({ from: "/o/$organizationId/executions/$executionId" });
  return (
    <Page title="Execution">
      <Transcript executionId={executionId} />
      <QueryView query={useExecution(executionId)}>{(execution) => <Waits execution={execution} />}</QueryView>
    </Page>
  );
}
