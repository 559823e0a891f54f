import { Link } from "@tanstack/react-router";
import { Cable, ChartColumn, Play } from "lucide-react";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../accounts/queries.ts";
import { useSearchState } from "../lib/use-search-state.ts";
import { useIsAdmin } from "../organization/roles.tsx";
import { buttonClass } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { Skeleton } from "../ui/skeleton.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { CallsChart } from "./calls-chart.tsx";
import { useSummary } from "./queries.ts";
import { ToolRanking } from "./tool-ranking.tsx";

const from = "/o/$organizationId/";

const ranges = [
  { id: "24h", label: "24 hours", short: "24 h" },
  { id: "7d", label: "7 days", short: "7 d" },
  { id: "30d", label: "30 days", short: "30 d" },
] as const;

function NoCalls({ range }: { range: string | undefined }): ReactNode {
  const params = useOrganizationParams();
  const steps = (
    <div className="flex flex-wrap justify-center gap-2">
      <Link to="/o/$organizationId/connect" params={params} className={buttonClass("primary")}>
        <Cable />
        Connect a client
      </Link>
      <Link to="/o/$organizationId/tools" params={params} className={buttonClass()}>
        <Play />
        Run a tool
      </Link>
    </div>
  );
  return (
    <EmptyState icon={ChartColumn} title={`No calls in the last ${range}`} action={steps}>
      Calls and errors over time appear here, with the slowest and the most used tools.
    </EmptyState>
  );
}

export function Usage(): ReactNode {
  const [{ range: asked }, go] = useSearchState(from);
  const range = ranges.find(({ id }) => id === asked)?.id ?? "24h";
  const query = useSummary(range);
  return (
    <Tabs
      label="Range"
      heading={<h2 className="font-semibold text-md">{useIsAdmin() ? "Everyone's calls" : "Your calls"}</h2>}
      tabs={ranges}
      value={range}
      onChange={(range) => go({ range })}
    >
      <QueryView query={query} skeleton={<Skeleton className="h-80 rounded-lg" />}>
        {(summary) =>
          summary.totals.calls === 0 ? (
            <NoCalls range={ranges.find(({ id }) => id === summary.range)?.label} />
          ) : (
            <>
              <CallsChart summary={summary} />
              {summary.mostUsed.length > 0 && (
                <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-2">
                  <ToolRanking summary={summary} by="slowest" />
                  <ToolRanking summary={summary} by="mostUsed" />
                </div>
              )}
            </>
          )
        }
      </QueryView>
    </Tabs>
  );
}
