import type { ReactNode } from "react";
import { cx } from "../lib/cx.ts";

const barClass = "max-w-full rounded bg-hover motion-safe:animate-pulse";

/** A status takes no name from its text, and a screen reader passes over one that has no text. So it has both. */
function Loading({ className, children }: { className: string; children?: ReactNode }): ReactNode {
  return (
    <div role="status" aria-label="Loading" className={cx("relative", className)}>
      <span className="sr-only">Loading…</span>
      {children}
    </div>
  );
}

export function Skeleton({ className }: { className: string }): ReactNode {
  return <Loading className={cx(barClass, className)} />;
}

export function SkeletonRows(): ReactNode {
  return (
    <Loading className="panel">
      {["w-40", "w-28", "w-48"].map((width) => (
        <div key={width} className="flex h-15 items-center justify-between gap-4 px-4 not-last:border-b">
          <div className="flex min-w-0 flex-col gap-2">
            <div className={cx(barClass, "h-3", width)} />
            <div className={cx(barClass, "h-2.5 w-64")} />
          </div>
          <div className={cx(barClass, "h-4 w-16")} />
        </div>
      ))}
    </Loading>
  );
}
