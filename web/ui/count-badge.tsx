import type { ReactNode } from "react";
import { cx } from "../lib/cx.ts";

const MOST_SHOWN = 99;

type Props = { count: number; meaning: string; className: string };

/** Shows nothing for none. `meaning` is read out after the number. */
export function CountBadge({ count, meaning, className }: Props): ReactNode {
  if (count === 0) return null;
  return (
    <span
      className={cx(
        "min-w-4.5 rounded-full bg-primary px-1.25 text-center font-medium text-on-fill text-xs/4.5 tabular-nums",
        className,
      )}
    >
      {count > MOST_SHOWN ? `${MOST_SHOWN}+` : count}
      <span className="sr-only"> {meaning}</span>
    </span>
  );
}
