import { type ReactNode, useMemo, useState } from "react";
import { cx } from "../lib/cx.ts";
import { count } from "../lib/format.ts";
import { Revealed } from "../servers/changes/diff-view.tsx";
import { reveal } from "../servers/changes/invisible.ts";
import { Button } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { Notice } from "../ui/notice.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { type ArgumentField, fieldsOf, indentJson } from "./argument-fields.ts";

/** Laying out a megabyte of text takes a phone seconds, so that waits until it is asked for. */
const FIRST_CHARACTERS = 10_000;
const MOST_FIELDS = 100;

const views = [
  { id: "fields", label: "Fields" },
  { id: "json", label: "JSON" },
] as const;

/** Never scrolls or folds by itself: the way to the buttons leads past all of it. */
function Exact({ text, className }: { text: string; className?: string }): ReactNode {
  const [whole, setWhole] = useState(false);
  const shown = whole ? text : text.slice(0, FIRST_CHARACTERS);
  return (
    <>
      <pre dir="ltr" className={cx("whitespace-break-spaces text-sm/5.5", className)}>
        <Revealed multiline text={shown} />
      </pre>
      {shown.length < text.length && (
        <div className="mt-2">
          <Notice tone="warn" action={<Button onClick={() => setWhole(true)}>Show the rest</Button>}>
            This goes on for {count(text.length - shown.length, "more character")}, which would be sent too.
          </Notice>
        </div>
      )}
    </>
  );
}

function sizeOf({ isText, value }: ArgumentField): string | undefined {
  if (!isText) return undefined;
  if (value === "") return "empty text";
  const lines = value.split("\n").length;
  return lines > 1 ? `text, ${count(lines, "line")}` : "text";
}

function Fields({ fields }: { fields: ArgumentField[] }): ReactNode {
  return (
    <dl className="panel divide-y">
      {fields.map((field, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a name may come twice
        <div key={index} className="px-3 py-2.5">
          <dt className="flex justify-between gap-3 text-muted text-xs/5">
            <code dir="ltr" className="whitespace-break-spaces">
              <Revealed text={field.name} />
            </code>
            <span className="shrink-0">{sizeOf(field)}</span>
          </dt>
          <dd>
            <Exact text={field.value} className={cx(!field.isText && "text-accent")} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** A call's arguments, from the very text that is sent. */
export function ArgumentsView({ text }: { text: string }): ReactNode {
  const fields = useMemo(() => fieldsOf(text), [text]);
  const json = useMemo(() => indentJson(text), [text]);
  const hasInvisible = useMemo(
    () => fields.some(({ name, value }) => reveal(name).length > 1 || reveal(value, true).length > 1),
    [fields],
  );
  const [view, setView] = useState<"fields" | "json">(fields.length > MOST_FIELDS ? "json" : "fields");
  const heading = <h2 className="font-semibold text-md">Arguments</h2>;

  return (
    <section aria-label="Arguments">
      {fields.length === 0 ? (
        <>
          {heading}
          <p className="text-muted">This call has none.</p>
        </>
      ) : (
        <Tabs label="Show arguments as" tabs={views} value={view} onChange={setView} heading={heading}>
          {hasInvisible && (
            <Notice tone="warn">
              These arguments hold invisible or direction-changing characters. Each is spelled out.
            </Notice>
          )}
          {view === "fields" ? (
            <Fields fields={fields} />
          ) : (
            <div className="flex items-start rounded-lg border bg-sunken p-1">
              <div className="min-w-0 flex-1 p-2">
                <Exact text={json} />
              </div>
              <CopyButton text={text} label="Copy arguments" />
            </div>
          )}
        </Tabs>
      )}
    </section>
  );
}
