import type { ReactNode } from "react";

/** "3", or with a limit "3 of 5". */
export function Usage({ used, limit }: { used: number; limit: number | null }): ReactNode {
  const isFull = limit !== null && used >= limit;
  return (
    <span className={isFull ? "text-warn tabular-nums" : "tabular-nums"}>
      {used.toLocaleString("en")}
      {limit !== null && ` of ${limit.toLocaleString("en")}`}
    </span>
  );
}
