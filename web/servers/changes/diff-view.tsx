// biome-ignore-all lint/suspicious/noArrayIndexKey: a line or a word has no identity but its place
import { UnfoldVertical } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { cx } from "../../lib/cx.ts";
import { count } from "../../lib/format.ts";
import { Notice } from "../../ui/notice.tsx";
import { usePaged } from "../../ui/rows.tsx";
import { type DiffRow, diffJson, type Line } from "./diff.ts";
import { reveal } from "./invisible.ts";

/** Of one text. The rest is spelled out too, but without an element each, which would freeze the page. */
const MAX_HIGHLIGHTED_PARTS = 200;

export function Revealed({ text, multiline }: { text: string; multiline?: boolean }): ReactNode {
  const parts = reveal(text, multiline);
  const highlighted = parts.slice(0, MAX_HIGHLIGHTED_PARTS).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <span key={index} className="rounded-xs bg-warn-soft text-warn ring-1 ring-warn/50">
        {part}
      </span>
    ),
  );
  return [...highlighted, parts.slice(MAX_HIGHLIGHTED_PARTS).join("")];
}

const looks = {
  "+": { row: "bg-good-soft", sign: "text-good", Mark: "ins", mark: "bg-chart-good/30" },
  "-": { row: "bg-bad-soft", sign: "text-bad", Mark: "del", mark: "bg-chart-bad/30" },
  " ": { row: "text-muted", sign: "", Mark: "span", mark: "" },
} as const;

function DiffLine({ line: { sign, pieces } }: { line: Line }): ReactNode {
  const { Mark, ...look } = looks[sign];
  return (
    <div className={cx("flex pr-3", look.row)}>
      <span className={cx("w-7 shrink-0 text-center font-semibold", look.sign)}>{sign}</span>
      <span className="min-w-0 whitespace-break-spaces">
        {pieces.map(({ text, isMarked }, index) =>
          isMarked ? (
            <Mark key={index} className={cx("rounded-xs no-underline", look.mark)}>
              <Revealed text={text} />
            </Mark>
          ) : (
            <Revealed key={index} text={text} />
          ),
        )}
      </span>
    </div>
  );
}

function Fold({ lines }: { lines: Line[] }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  if (isOpen) return <DiffRows rows={lines} />;
  return (
    <button
      type="button"
      onClick={() => setOpen(true)}
      className="flex h-7 w-full items-center gap-2 bg-sunken px-1.5 font-sans text-muted -outline-offset-2 hover:bg-hover hover:text-ink max-sm:h-11"
    >
      <UnfoldVertical />
      Show {count(lines.length, "unchanged line")}
    </button>
  );
}

function DiffRows({ rows }: { rows: DiffRow[] }): ReactNode {
  const { shown, more } = usePaged(rows);
  return (
    <>
      {shown.map((row, index) =>
        "folded" in row ? <Fold key={index} lines={row.folded} /> : <DiffLine key={index} line={row} />,
      )}
      {more && <div className="font-sans">{more}</div>}
    </>
  );
}

function hidesSomething(row: DiffRow): boolean {
  if ("folded" in row) return row.folded.some(hidesSomething);
  return row.sign !== "-" && row.pieces.some(({ text }) => reveal(text).length > 1);
}

export function DiffView({ before, after }: { before: string | null; after: string | null }): ReactNode {
  return <Difference rows={useMemo(() => diffJson(before, after), [before, after])} />;
}

export function Difference({ rows }: { rows: DiffRow[] }): ReactNode {
  const hasInvisible = useMemo(() => rows.some(hidesSomething), [rows]);
  return (
    <>
      {hasInvisible && (
        <Notice tone="warn">
          This version contains invisible characters, which a model reads. They are spelled out below, between ⟨ and ⟩.
        </Notice>
      )}
      <figure aria-label="Difference" className="overflow-hidden rounded-md border font-mono text-xs/5">
        <DiffRows rows={rows} />
      </figure>
    </>
  );
}
