// biome-ignore-all lint/suspicious/noArrayIndexKey: a line has no identity but its place
import { ChevronRight } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { cx } from "../lib/cx.ts";
import { count } from "../lib/format.ts";
import { Revealed } from "../servers/changes/diff-view.tsx";
import { Badge } from "../ui/badge.tsx";
import { Notice } from "../ui/notice.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { usePaged } from "../ui/rows.tsx";
import { type PatchLine, splitPatch } from "./patch.ts";
import { type Diff, useDiff } from "./queries.ts";

type Source = { workspaceId: string; of: string };

/** Further files start folded, so that a large change does not freeze the page. */
const OPEN_FILES = 20;

const looks = { "+": "bg-good-soft", "-": "bg-bad-soft", " ": "", note: "bg-sunken text-muted" };

function Lines({ lines }: { lines: PatchLine[] }): ReactNode {
  const { shown, more } = usePaged(lines);
  return (
    <div dir="ltr" className="font-mono text-xs/5 [tab-size:4]">
      {shown.map(({ kind, number, text }, index) => (
        <div key={index} className={cx("flex pr-3", looks[kind])}>
          <span className="w-10 shrink-0 select-none text-right text-muted max-sm:w-8">{number}</span>
          <span className="w-5 shrink-0 select-none text-center font-semibold">{kind !== "note" && kind}</span>
          <span className="min-w-0 whitespace-break-spaces">
            <Revealed multiline text={text} />
          </span>
        </div>
      ))}
      {more && <div className="font-sans">{more}</div>}
    </div>
  );
}

/** For a file that the whole diff had no room for. */
function LoadedLines({ workspaceId, of, path }: Source & { path: string }): ReactNode {
  return (
    <QueryView query={useDiff(workspaceId, { of, path })}>
      {({ patch, isCut }) => (
        <>
          <Lines lines={splitPatch(patch)[0] ?? []} />
          {isCut && <p className="border-t bg-warn-soft px-3 py-2">The rest of this change is too large to show.</p>}
        </>
      )}
    </QueryView>
  );
}

type FileProps = { source: Source; file: Diff["files"][number]; lines: PatchLine[] | undefined; startsOpen: boolean };

function FileChange({ source, file: { path, change, added, removed }, lines, startsOpen }: FileProps): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <li className="panel overflow-hidden">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className="flex min-h-9 w-full items-center gap-2 px-2 py-1.5 text-left -outline-offset-2 hover:bg-hover/50 max-sm:min-h-11"
      >
        <ChevronRight className={cx("text-muted", isOpen && "rotate-90")} />
        <code dir="ltr" className="min-w-0 flex-1 font-medium">
          <Revealed text={path} />
        </code>
        {change !== "changed" && <Badge>{change === "added" ? "New" : "Deleted"}</Badge>}
        {added === null ? (
          <Badge tone="warn">Binary</Badge>
        ) : (
          <span className="shrink-0 pr-1 font-mono text-xs">
            <span className="text-good">+{added}</span> <span className="text-bad">−{removed}</span>
          </span>
        )}
      </button>
      {isOpen && (
        <div className="border-t">
          {lines ? <Lines lines={lines} /> : <LoadedLines {...source} path={path} />}
          {added === null && <p className="px-3 py-2 text-muted">This is not text, so its content is not shown.</p>}
        </div>
      )}
    </li>
  );
}

/** A diff, file by file. Its text is an agent's, and is shown as text. */
export function Changes({ diff, ...source }: Source & { diff: Diff }): ReactNode {
  const { files, totalFiles, patch, isCut, problem } = diff;
  const patches = useMemo(() => splitPatch(patch).slice(0, isCut ? -1 : undefined), [patch, isCut]);
  const { shown, more } = usePaged(files);
  return (
    <>
      {problem && (
        <Notice tone="warn" title="The latest changes are not saved">
          {problem}
        </Notice>
      )}
      <p className="text-muted">
        {totalFiles === 0
          ? "No file differs. To change some, choose this workspace when you run an agent that has System Tools."
          : `${count(totalFiles, "file")} changed.`}
        {totalFiles > files.length && ` Only the first ${files.length} can be shown.`}
      </p>
      <ul aria-label="Changed files" className="flex flex-col gap-3 empty:hidden">
        {shown.map((file, index) => (
          <FileChange
            key={file.path}
            source={source}
            file={file}
            lines={patches[index]}
            startsOpen={index < Math.min(OPEN_FILES, patches.length)}
          />
        ))}
      </ul>
      {more}
    </>
  );
}
