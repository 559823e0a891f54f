import { type LucideIcon, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button.tsx";

type Props = { icon: LucideIcon; title: string; action: ReactNode; children: ReactNode };

/** `action` is the next step, and must be one that the viewer may take. */
export function EmptyState({ icon: Icon, title, action, children }: Props): ReactNode {
  return (
    <div data-empty-state className="flex flex-col items-center rounded-lg border bg-sunken px-6 py-14 text-center">
      <span className="grid size-10 place-items-center rounded-lg border bg-raised text-muted shadow-xs">
        <Icon className="size-5" />
      </span>
      <h2 className="mt-4 font-semibold text-md">{title}</h2>
      <p className="mt-1 max-w-md text-balance text-muted">{children}</p>
      <div className="mt-5 min-h-8">{action}</div>
    </div>
  );
}

export function NoMatch({ noun, filter, onClear }: { noun: string; filter?: string; onClear(): void }): ReactNode {
  return (
    <EmptyState icon={SearchX} title={`No ${noun} match`} action={<Button onClick={onClear}>Clear filter</Button>}>
      Nothing here contains “{filter}”.
    </EmptyState>
  );
}

/** The same in a line, for a list inside a form or beside other content. */
export function NoMatchLine({ filter, onClear }: { filter?: string; onClear(): void }): ReactNode {
  return (
    <p className="px-3 py-2.5 text-muted">
      Nothing here contains “{filter}”.{" "}
      <button type="button" className="link" onClick={onClear}>
        Clear filter
      </button>
    </p>
  );
}
