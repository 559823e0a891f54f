import type { ReactNode } from "react";
import { Fact, Facts } from "../ui/facts.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { useOwnLimits } from "./queries.ts";
import { Usage } from "./usage.tsx";

const unlimited = <span className="text-muted"> (no limit set)</span>;

export function OwnLimits(): ReactNode {
  return (
    <QueryView query={useOwnLimits()}>
      {({ serverCount, serverLimit, executionCount, executionLimit, hasRunner }) => (
        <div className="max-w-xl">
          <Facts>
            <Fact label="Servers">
              <Usage used={serverCount} limit={serverLimit} />
              {serverLimit === null && unlimited}
            </Fact>
            <Fact label="Executions">
              <Usage used={executionCount} limit={executionLimit} /> under way
              {executionLimit === null && unlimited}
            </Fact>
            <Fact label="Runner">
              {hasRunner ? "Granted" : "None. Local servers, repositories and System Tools need one."}
            </Fact>
          </Facts>
        </div>
      )}
    </QueryView>
  );
}
