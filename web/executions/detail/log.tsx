import type { ReactNode } from "react";
import { usePages } from "../../api/paging.ts";
import { timeFormats } from "../../lib/format.ts";
import { LoadMore } from "../../ui/load-more.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { executionApi } from "../queries.ts";

const colours = { info: "text-muted", warn: "text-warn", error: "text-bad" };

export function Log({ id }: { id: string }): ReactNode {
  const query = usePages(["executions", "one", id, "logs"], (cursor) =>
    executionApi.logs.$get({ param: { id }, query: { cursor } }),
  );
  return (
    <>
      <QueryView query={query}>
        {(lines) => (
          <ol aria-label="Log" className="rounded-lg border bg-sunken p-3 font-mono text-xs/5">
            {lines.length === 0 && <li className="text-muted">Nothing has been logged yet.</li>}
            {lines.map(({ seq, at, level, message }) => (
              <li key={seq} className="flex gap-3">
                <time dateTime={at} title={new Date(at).toLocaleString()} className="shrink-0 text-muted">
                  {timeFormats.second.format(new Date(at))}
                </time>
                <span className={`w-[5ch] shrink-0 ${colours[level]}`}>{level}</span>
                <span className="min-w-0">{message}</span>
              </li>
            ))}
          </ol>
        )}
      </QueryView>
      <LoadMore query={query}>Show later lines</LoadMore>
    </>
  );
}
