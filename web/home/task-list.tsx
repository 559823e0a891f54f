import { CircleCheck } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { Status, type Tone } from "../ui/badge.tsx";

export type Task = { tone: Tone; state: string; subject: string; detail: string | null; link: ReactNode };

export function TaskRow({ tone, state, subject, detail, link }: Task): ReactNode {
  return (
    <li className="flex min-h-15 items-center gap-4 px-4 py-3">
      <div className="min-w-0 flex-1">
        <p className="flex flex-wrap items-center gap-x-2">
          <Status tone={tone}>
            <span className="whitespace-normal font-medium text-md">{state}</span>
          </Status>
          <span className="truncate max-sm:w-full max-sm:pl-4">{subject}</span>
        </p>
        <p className="mt-0.5 line-clamp-2 pl-4 text-muted">{detail}</p>
      </div>
      {link}
    </li>
  );
}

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
