import type { ReactNode } from "react";
import { Page } from "../../ui/page.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { useExecutions } from "../queries.ts";
import { ExecutionList } from "./execution-list.tsx";

export function ExecutionsPage(): ReactNode {
  return (
    <Page title="Executions">
      <QueryView query={useExecutions({})}>{(all) => <ExecutionList label="Executions" executions={all} />}</QueryView>
    </Page>
  );
}
