import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { retryFailedQueries } from "../api/failed-queries.ts";
import { Button } from "./button.tsx";
import { Notice } from "./notice.tsx";
import { SkeletonRows } from "./skeleton.tsx";

type Props<Data> = { query: UseQueryResult<Data>; skeleton?: ReactNode; children(data: Data): ReactNode };

/** Loading, failure and data. A failed refresh keeps the last data on the screen. */
export function QueryView<Data>({ query, skeleton = <SkeletonRows />, children }: Props<Data>): ReactNode {
  if (query.isPending) return skeleton;
  return (
    <>
      {query.error && (
        <Notice
          tone={query.data === undefined ? "bad" : "warn"}
          title={query.data === undefined ? "This could not be loaded" : "This may be out of date"}
          action={
            <Button
              data-load-failure
              pending={query.isFetching}
              onClick={() => Promise.all([query.refetch(), retryFailedQueries()])}
            >
              Retry
            </Button>
          }
        >
          {query.error.message}
        </Notice>
      )}
      {query.data !== undefined && children(query.data)}
    </>
  );
}
