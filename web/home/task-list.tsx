import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Status, type Tone } from "../ui/badge.tsx";

/** Something that a person should see to, and the link that leads there. */
export type Task = { id: string; tone: Tone; state: string; subject: string; detail?: string | null; link: ReactNode };

/** Tasks of one kind, and a link to the page that has them all. */
export type TaskGroup = { tasks: Task[]; linkToAll(label: string): ReactNode };

function TaskRow({ task: { tone, state, subject, detail, link } }: { task: Task }): ReactNode {
  return (
    <li className="flex min-h-15 items-center gap-4 px-4 py-2.5">
      <div className="min-w-0 flex-1">
        <div className="flex flex-wrap items-center gap-x-3">
          <p className="line-clamp-2 font-medium text-md">{subject}</p>
          <Status tone={tone}>{state}</Status>
        </div>
        <p className="line-clamp-2 text-muted text-xs/4.5">{detail}</p>
      </div>
      {link}
    </li>
  );
}

type Props = { title: string; groups: TaskGroup[]; perGroup: number; whenEmpty: string };

/** Each group is cut short by itself, so that many of one kind hide no other kind. */
export function TaskList({ title, groups, perGroup, whenEmpty }: Props): ReactNode {
  const total = groups.reduce((sum, { tasks }) => sum + tasks.length, 0);
  return (
    <section aria-label={title}>
      <h2 className="mb-3 font-semibold text-md">
        {title} {total > 0 && <span className="ml-1 font-normal text-muted tabular-nums">{total}</span>}
      </h2>
      <ul className="panel divide-y">
        {total === 0 && (
          <li className="flex min-h-15 items-center gap-2.5 px-4 text-muted">
            <CircleCheck className="text-good" />
            {whenEmpty}
          </li>
        )}
        {groups.flatMap(({ tasks, linkToAll }) => [
          ...tasks.slice(0, perGroup).map((task) => <TaskRow key={task.id} task={task} />),
          tasks.length > perGroup && (
            <li key={`after ${tasks[0]?.id}`} className="flex h-9 items-center px-4 max-sm:h-11">
              {linkToAll(`${tasks.length - perGroup} more like this`)}
            </li>
          ),
        ])}
      </ul>
    </section>
  );
}
