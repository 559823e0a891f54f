import { CircleCheck } from "lucide-react";
import type { ReactElement, ReactNode } from "react";

/** Things of one kind that a person should see to, each an `<li>` with a key, and a link to the page that has all. */
export type TaskGroup = { rows: ReactElement[]; linkToAll(rest: number): ReactNode };

type Props = { title: string; groups: TaskGroup[]; perGroup: number; whenEmpty: string };

/** Each group is cut short by itself, so that many of one kind hide no other kind. */
export function TaskList({ title, groups, perGroup, whenEmpty }: Props): ReactNode {
  return (
    <section aria-label={title}>
      <h2 className="mb-3 font-semibold text-md">{title}</h2>
      <ul className="panel divide-y">
        {groups.every(({ rows }) => rows.length === 0) && (
          <li className="flex min-h-15 items-center gap-2.5 px-4 text-muted">
            <CircleCheck className="text-good" />
            {whenEmpty}
          </li>
        )}
        {groups.flatMap(({ rows, linkToAll }) => [
          ...rows.slice(0, perGroup),
          rows.length > perGroup && (
            <li key={`after ${rows[0]?.key}`} className="flex h-9 items-center px-4 max-sm:h-11">
              {linkToAll(rows.length - perGroup)}
            </li>
          ),
        ])}
      </ul>
    </section>
  );
}
