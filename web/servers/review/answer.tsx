import type { ReactNode } from "react";

/** The short answer to a question, above its evidence. */
export function Answer({ detail, children }: { detail?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="max-w-2xl">
      <p className="font-medium">{children}</p>
      {detail && <p className="mt-0.5 text-muted">{detail}</p>}
    </div>
  );
}
