import { type ReactNode, useEffect, useRef, useState } from "react";
import { count } from "../../../lib/format.ts";
import { RunnerNotices } from "../../../runner/runner-notices.tsx";
import { Button } from "../../../ui/button.tsx";
import { DialogActions } from "../../../ui/dialog.tsx";
import { Form, FormError } from "../../../ui/form.tsx";
import type { Config } from "./import-way.tsx";
import { type EntryEdits, PreviewEntry } from "./preview-entry.tsx";
import { type ImportRequest, type ImportResult, useImport } from "./queries.ts";
import { SkippedList } from "./skipped-list.tsx";

type Props = { config: Config; first: ImportResult; onBack(): void; onDone(result: ImportResult): void };
/** By the entry's name in the config. */
type Edits = Map<string, EntryEdits>;

function choicesOf(edits: Edits, isFinal: boolean): ImportRequest["choices"] {
  return Object.fromEntries(
    [...edits].map(([entry, { name, values = new Map(), mounts, isLeftOut }]) => {
      const entered = [...values].map(([key, { value }]) => [key, value]);
      return [entry, isFinal && !isLeftOut ? { name, values: Object.fromEntries(entered), mounts } : { name }];
    }),
  );
}

export function ImportPreview({ config, first, onBack, onDone }: Props): ReactNode {
  const [{ servers, skipped }, setPreview] = useState(first);
  const [edits, setEdits] = useState<Edits>(new Map());
  const again = useImport();
  const connect = useImport();
  const edit = (entry: string, more: EntryEdits): Edits => new Map(edits).set(entry, { ...edits.get(entry), ...more });
  const wanted = servers.filter(({ originalName }) => !edits.get(originalName)?.isLeftOut);

  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);

  function rename(entry: string, name: string): void {
    const renamed = edit(entry, { name });
    setEdits(renamed);
    // Without the values, or the fields that hold them would leave the preview.
    again.mutate({ ...config, dryRun: true, choices: choicesOf(renamed, false) }, { onSuccess: setPreview });
  }

  function submit(): void {
    const only = wanted.map(({ originalName }) => originalName);
    connect.mutate({ ...config, only, choices: choicesOf(edits, true) }, { onSuccess: onDone });
  }

  return (
    <Form onSubmit={submit}>
      <div>
        <h3 ref={heading} tabIndex={-1} className="font-semibold text-md outline-none">
          {servers.length > 0 ? `Found ${count(servers.length, "new server")}` : "Nothing to import"}
        </h3>
        {servers.length > 0 && (
          <p className="text-muted">Check each command and address. The values of variables and headers are sealed.</p>
        )}
      </div>
      {wanted.some(({ type }) => type === "stdio") && <RunnerNotices />}
      <ul aria-label="Servers to import" className="panel divide-y empty:hidden">
        {servers.map((server) => (
          <PreviewEntry
            key={server.originalName}
            server={server}
            edits={edits.get(server.originalName) ?? {}}
            onEdit={(more) => setEdits(edit(server.originalName, more))}
          />
        ))}
      </ul>
      <SkippedList skipped={skipped} pending={again.isPending} onRename={rename} />
      <FormError error={connect.error ?? again.error} />
      <DialogActions>
        <Button onClick={onBack}>Back</Button>
        <Button type="submit" variant="primary" disabled={wanted.length === 0} pending={connect.isPending}>
          {connect.isPending ? "Testing…" : `Connect ${wanted.length > 0 ? count(wanted.length, "server") : ""}`}
        </Button>
      </DialogActions>
    </Form>
  );
}
