import type { ReactNode } from "react";
import { cx } from "../../lib/cx.ts";

export const fills = {
  plain: "bg-chart",
  good: "bg-chart-good",
  warn: "bg-chart-warn",
  bad: "bg-chart-bad",
  outage: "bg-chart-bad/25",
  neutral: "bg-line-strong",
};
export type Fill = keyof typeof fills;

/** The word for each colour of a chart. */
export function Legend({ words }: { words: Partial<Record<Fill, string>> }): ReactNode {
  return (
    <ul aria-label="Legend" className="flex flex-wrap gap-x-4 gap-y-1 text-muted text-xs">
      {Object.entries(words).map(([fill, word]) => (
        <li key={fill} className="flex items-center gap-1.5">
          <span className={cx("size-2.5 rounded-xs", fills[fill as Fill])} />
          {word}
        </li>
      ))}
    </ul>
  );
}
