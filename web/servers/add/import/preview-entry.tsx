import type { ReactNode } from "react";
import { fillIn } from "../../../../workers/servers/placeholders.ts";
import { useIsAdmin } from "../../../organization/roles.tsx";
import { Badge } from "../../../ui/badge.tsx";
import { Disclosure } from "../../../ui/disclosure.tsx";
import { TextField } from "../../../ui/field.tsx";
import type { KeyValue } from "../../credentials/key-rows.ts";
import { KeyValueField } from "../../credentials/key-value-field.tsx";
import { LookalikeWarnings } from "../../credentials/lookalike-warnings.tsx";
import { transportLabels, urlOrCommand } from "../../labels.ts";
import { MountsField } from "../../program/reach-fields.tsx";
import { nameRules } from "../../suggest-name.ts";
import type { Imported } from "./queries.ts";

export type EntryEdits = {
  isLeftOut?: boolean;
  name?: string;
  values?: Map<string, KeyValue>;
  mounts?: Imported["mounts"];
};

type Props = { server: Imported; edits: EntryEdits; onEdit(edits: EntryEdits): void };

function Notes({ notes }: { notes: string[] }): ReactNode {
  return notes.map((note) => (
    <p key={note} className="text-muted text-xs/4.5">
      {note}
    </p>
  ));
}

function Values({ server, edits: { values = new Map() }, onEdit }: Props): ReactNode {
  const set = (key: string, value: KeyValue): void => onEdit({ values: new Map(values).set(key, value) });
  const later = `Left empty, the server waits for a value${useIsAdmin() ? ", or for a secret of this name" : ""}.`;
  const parts = server.needs.filter(({ required }) => required);
  const open = server.credentialOrigins.filter(
    ({ key, origin }) => origin !== "server" && !parts.some((part) => part.key === key),
  );
  return (
    <>
      {parts.map(({ key, description }) => (
        <TextField
          key={key}
          label={key}
          note="Not kept secret"
          hint={description}
          required
          value={values.get(key)?.value ?? ""}
          onValue={(value) => set(key, { source: "server", value })}
        />
      ))}
      {open.map(({ key, fullName, origin }) => (
        <KeyValueField
          key={key}
          keyName={key}
          label={fullName}
          hint={
            origin === "missing"
              ? `${server.needs.find((need) => need.key === key)?.description ?? ""} ${later}`
              : "The organization has a value of this name. Choose it only if you trust this server with it."
          }
          // A pasted text must not get at a shared value unless someone chooses that, so this field is then required.
          origin={origin === "missing" ? origin : undefined}
          value={values.get(key) ?? { source: "server", value: "" }}
          onChange={(value) => set(key, value)}
          error={null}
        />
      ))}
    </>
  );
}

export function PreviewEntry(props: Props): ReactNode {
  const { server, edits, onEdit } = props;
  const { originalName, needs, credentialOrigins, cwd } = server;
  const parts = needs.flatMap(({ key, required }): [string, string][] => {
    const value = edits.values?.get(key)?.value.trim();
    return required && value ? [[key, value]] : [];
  });
  const sealed = [
    ...credentialOrigins.filter(({ origin }) => origin === "server").map(({ key }) => key),
    ...server.headerKeys,
  ];
  return (
    <li className="flex flex-col gap-3 p-3">
      <div className="flex flex-wrap items-center gap-2">
        <label className="flex min-w-0 items-center gap-2.5 font-medium text-md max-sm:min-h-11">
          <input
            type="checkbox"
            className="size-3.5 shrink-0 accent-primary"
            checked={!edits.isLeftOut}
            onChange={({ target }) => onEdit({ isLeftOut: !target.checked })}
          />
          {originalName}
        </label>
        <Badge>{server.type === "stdio" ? "Starts a process" : transportLabels[server.type]}</Badge>
        {!server.enabled && <Badge>Disabled</Badge>}
      </div>
      {!edits.isLeftOut && (
        <div className="flex flex-col gap-3 sm:pl-6">
          <div className="flex flex-col gap-1.5">
            <code className="whitespace-pre-wrap rounded-md border bg-sunken px-2.5 py-1.5 text-xs/5">
              {fillIn(urlOrCommand(server), new Map(parts))}
            </code>
            <Notes
              notes={[
                ...(cwd ? [`It runs in ${cwd}.`] : []),
                ...(sealed.length > 0 ? [`Sealed from the config: ${sealed.join(", ")}.`] : []),
                ...server.notes,
              ]}
            />
          </div>
          <LookalikeWarnings fields={server} advice="Once it is imported, one click moves it into a credential." />
          <TextField
            label="Name"
            required
            {...nameRules}
            value={edits.name ?? server.name}
            onValue={(name) => onEdit({ name })}
          />
          <Values {...props} />
          {server.type === "stdio" && (
            <Disclosure title="Grant folders" open={server.args.some((arg) => arg.startsWith("/")) || undefined}>
              <MountsField mounts={edits.mounts ?? []} onChange={(mounts) => onEdit({ mounts })} error={null} />
            </Disclosure>
          )}
        </div>
      )}
    </li>
  );
}
