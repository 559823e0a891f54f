import type { ReactNode } from "react";

/** Labelled values in bordered rows. */
export function Facts({ children }: { children: ReactNode }): ReactNode {
  return <dl className="panel divide-y">{children}</dl>;
}

/** Shows nothing without a value. */
export function Fact({ label, code, children }: { label: string; code?: boolean; children: ReactNode }): ReactNode {
  if (!children) return null;
  return (
    <div className="grid grid-cols-1 gap-x-4 px-3 py-2 sm:grid-cols-[8.5rem_minmax(0,1fr)]">
      <dt className="text-muted">{label}</dt>
      <dd className={code ? "whitespace-pre-wrap font-mono text-xs/5" : undefined}>{children}</dd>
    </div>
  );
}
