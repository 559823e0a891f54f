import type { ReactNode } from "react";
import { cx } from "../lib/cx.ts";
import { useUnreadCount } from "./queries.ts";

const MOST_SHOWN = 99;

export function UnreadCount({ className }: { className: string }): ReactNode {
  const count = useUnreadCount();
  if (count === 0) return null;
  return (
    <span
      className={cx(
        "min-w-4.5 rounded-full bg-primary px-1.25 text-center font-medium text-on-fill text-xs/4.5 tabular-nums",
        className,
      )}
    >
      {count > MOST_SHOWN ? `${MOST_SHOWN}+` : count}
      <span className="sr-only"> unread</span>
    </span>
  );
}
