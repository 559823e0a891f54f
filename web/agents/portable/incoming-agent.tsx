import type { ReactNode } from "react";
import { Revealed } from "../../servers/changes/diff-view.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { NameChips } from "../../ui/name-chips.tsx";
import { grantsOf } from "./access.ts";
import type { ToolAccess } from "./queries.ts";

function Line({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-x-3 sm:grid-cols-[7rem_minmax(0,1fr)]">
      <dt className="text-muted">{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}

function Grants({ access }: { access: ToolAccess }): ReactNode {
  const grants = grantsOf(access);
  if (grants.length === 0) return <Line label="Tools">None</Line>;
  return grants.map(({ label, only, except }) => (
    <Line key={label} label={label}>
      {only === undefined && `All tools, later ones included${except.length > 0 ? ", except:" : ""}`}
      <NameChips label={label} names={only ?? except} first={Number.POSITIVE_INFINITY} />
    </Line>
  ));
}

export function Notes({ notes }: { notes: string[] }): ReactNode {
  return (
    <ul aria-label="Ignored or changed" className="list-disc pl-4 text-warn text-xs/4.5 empty:hidden">
      {[...new Set(notes)].map((note) => (
        <li key={note}>{note}</li>
      ))}
    </ul>
  );
}

type Props = {
  /** All that a model will read, by what it is. */
  texts: Record<string, string>;
  facts: Record<string, string>;
  access: ToolAccess;
  notes: string[];
};

/** All that one agent of an import would bring. */
export function IncomingAgent({ texts, facts, access, notes }: Props): ReactNode {
  const filled = (all: Record<string, string>): [string, string][] => Object.entries(all).filter(([, text]) => text);
  return (
    <div className="flex flex-col gap-2">
      <dl className="flex flex-col gap-1.5 text-xs/5">
        {filled(facts).map(([label, value]) => (
          <Line key={label} label={label}>
            {value}
          </Line>
        ))}
        <Grants access={access} />
      </dl>
      <Notes notes={notes} />
      <Disclosure title="Read its instructions">
        {filled(texts).map(([label, text]) => (
          <figure key={label} aria-label={label} className="rounded-md border bg-sunken px-2.5 py-1.5 text-xs/5">
            <figcaption className="text-muted">{label}</figcaption>
            <pre className="whitespace-pre-wrap">
              <Revealed text={text} multiline />
            </pre>
          </figure>
        ))}
      </Disclosure>
    </div>
  );
}
