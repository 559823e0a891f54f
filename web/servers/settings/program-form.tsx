import { type ReactNode, useState } from "react";
import { entryOf } from "../labels.ts";
import { useUpdateServer } from "../mutations.ts";
import { type ProgramEdits, programChange, programDraft } from "../program/draft.ts";
import {
  CommandFields,
  CredentialsField,
  EnvField,
  InstallPathField,
  PROGRAM_FIELDS,
  type ProgramProps,
  PythonFields,
  WorkingDirectoryField,
} from "../program/program-fields.tsx";
import type { Server } from "../queries.ts";
import { LogsOutNotice } from "./logs-out-notice.tsx";
import { SettingsForm } from "./settings-form.tsx";

const ENDS_LOGINS = ["command", "args", "cwd", "env", "personalKeys"];

export function ProgramForm({ server }: { server: Server }): ReactNode {
  const update = useUpdateServer(server.id);
  const [edits, setEdits] = useState<ProgramEdits>({});
  const draft = programDraft(server, edits);
  const change = programChange(server, draft);
  const entry = entryOf(server);
  const props: ProgramProps = { draft, onEdit: (more) => setEdits({ ...edits, ...more }), error: update.error };

  return (
    <SettingsForm label="Program" update={update} change={change} fields={PROGRAM_FIELDS} onSaved={() => setEdits({})}>
      <CommandFields {...props} hasEntry={entry !== null} />
      {server.source?.kind === "repo" && <InstallPathField {...props} />}
      {entry === null ? <WorkingDirectoryField {...props} /> : <PythonFields {...props} entry={entry} />}
      <CredentialsField {...props} stored={server} />
      <EnvField {...props} />
      {server.login && ENDS_LOGINS.some((field) => field in change) && <LogsOutNotice server={server} />}
    </SettingsForm>
  );
}
