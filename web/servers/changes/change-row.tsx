import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { cx } from "../../lib/cx.ts";
import { Badge } from "../../ui/badge.tsx";
import { RelativeTime } from "../../ui/relative-time.tsx";
import { DiffView, Revealed } from "./diff-view.tsx";
import type { ToolChange } from "./queries.ts";

const kinds: Record<ToolChange["kind"], string> = { added: "New", changed: "Changed", removed: "Removed" };

function Fate({ change: { state, acceptedAt, acceptedByName } }: { change: ToolChange }): ReactNode {
  if (state === "held") return null;
  if (state === "withdrawn") return " · Dropped by the server before anyone accepted it";
  if (acceptedAt === null) return " · Took effect at once";
  return (
    <>
      {" · "}Accepted {acceptedByName && `by ${acceptedByName} `}
      <RelativeTime value={acceptedAt} />
    </>
  );
}

type Props = { change: ToolChange; startsOpen: boolean; action?: ReactNode };

export function ChangeRow({ change, startsOpen, action }: Props): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <li className="flex flex-col gap-2.5 px-4 py-2.5 max-sm:px-2.5">
      <div className="flex items-center gap-4">
        <button
          type="button"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
          className="flex min-w-0 flex-1 gap-2 rounded-xs text-left max-sm:min-h-11"
        >
          <ChevronRight className={cx("mt-0.5 text-muted", isOpen && "rotate-90")} />
          <span className="min-w-0">
            <span className="flex flex-wrap items-center gap-x-2">
              <span className="font-medium font-mono">
                <Revealed text={change.toolName} />
              </span>
              <Badge>{kinds[change.kind]}</Badge>
            </span>
            <span className="mt-0.5 block text-muted text-xs/4.5">
              Noticed <RelativeTime value={change.detectedAt} />
              <Fate change={change} />
            </span>
          </span>
        </button>
        {action}
      </div>
      {isOpen && <DiffView before={change.before} after={change.after} />}
    </li>
  );
}
