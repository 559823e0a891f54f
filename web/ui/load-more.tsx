import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "./button.tsx";

/** Shows nothing on the last page. */
export function LoadMore({ query, children }: { query: UseInfiniteQueryResult; children: ReactNode }): ReactNode {
  if (!query.hasNextPage) return null;
  return (
    <Button className="self-center" pending={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
      {children}
    </Button>
  );
}
