import { ChevronRight, type LucideIcon } from "lucide-react";
import { type ReactNode, useState } from "react";

type Props = { icon: LucideIcon; summary: ReactNode; children: ReactNode };

export const foldRowClass =
  "-mx-2 flex min-h-8 items-center gap-2 rounded-md px-2 -outline-offset-2 hover:bg-hover/60 max-sm:min-h-11";

/** A quiet line of a transcript. What it holds can be large, and exists only while it is open. */
export function Fold({ icon: Icon, summary, children }: Props): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <details className="group/fold" onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}>
      <summary className={`${foldRowClass} list-none`}>
        <Icon className="text-muted" />
        {summary}
        <ChevronRight className="size-3.5 text-muted group-open/fold:rotate-90" />
      </summary>
      {isOpen && <div className="mt-1 mb-2 ml-2 flex flex-col gap-2 border-l pl-4 max-sm:pl-2.5">{children}</div>}
    </details>
  );
}
