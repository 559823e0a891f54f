import type { ReactNode } from "react";
import { retryFailedQueries, useLoadFailure } from "../api/failed-queries.ts";
import { Button } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";

/** For a filter, picker or count, which would look empty. It gives way to a `QueryView` that reports a failure. */
export function FailedLoads(): ReactNode {
  const error = useLoadFailure();
  if (error === undefined) return null;
  return (
    <div className="fixed inset-x-4 bottom-4 mx-auto max-w-xl rounded-lg bg-page shadow-xl md:left-62 [body:has([data-load-failure])_&]:hidden">
      <Notice
        tone="warn"
        title="Part of this page could not be loaded"
        action={<Button onClick={retryFailedQueries}>Retry</Button>}
      >
        {error.message}
      </Notice>
    </div>
  );
}
