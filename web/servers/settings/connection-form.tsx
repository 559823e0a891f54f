import { type ReactNode, useState } from "react";
import { fieldError } from "../../api/errors.ts";
import { Button } from "../../ui/button.tsx";
import { ConfirmDialog } from "../../ui/confirm-dialog.tsx";
import { AUTH_FIELDS, AuthFields } from "../auth/auth-fields.tsx";
import { type AuthEdits, authChange, draftOf } from "../auth/draft.ts";
import { DroppedSecrets, TransportField, UrlField } from "../connection-fields.tsx";
import { type KeyRow, keyRowsOf, keysChange, withoutPersonal } from "../credentials/key-rows.ts";
import { KEY_FIELDS, KeysField } from "../credentials/keys-field.tsx";
import { displayName } from "../labels.ts";
import { type ServerChange, useUpdateServer } from "../mutations.ts";
import type { Server } from "../queries.ts";
import { SealedPairsField, type SealedRow, sealedChange, storedRows } from "../sealed-pairs-field.tsx";
import { withScheme } from "../suggest-name.ts";
import { LogsOutNotice } from "./logs-out-notice.tsx";
import { SettingsForm } from "./settings-form.tsx";

type Edits = { url?: string; type?: Server["type"]; auth?: AuthEdits; rows?: SealedRow[]; keys?: KeyRow[] };

function DeleteKey({ server }: { server: Server }): ReactNode {
  const update = useUpdateServer(server.id);
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button className="self-start" onClick={() => setOpen(true)}>
        Delete key
      </Button>
      <ConfirmDialog
        open={open}
        onClose={() => setOpen(false)}
        title="Delete the API key?"
        action="Delete key"
        onConfirm={async () => void (await update.mutateAsync({ auth: { type: "none" } }))}
      >
        Patchbay will call {displayName(server)} without a key. The stored one cannot be recovered.
      </ConfirmDialog>
    </>
  );
}

function endsLogins(server: Server, { url, auth, personalKeys }: ServerChange): boolean {
  const movesProvider = ["clientId", "authorizationUrl", "tokenUrl", "revocationUrl"].some(
    (field) => field in { ...auth },
  );
  return (
    server.login !== undefined &&
    (url !== undefined ||
      personalKeys !== undefined ||
      movesProvider ||
      (auth ?? server.auth).type !== server.auth.type)
  );
}

export function ConnectionForm({ server }: { server: Server }): ReactNode {
  const update = useUpdateServer(server.id);
  const [edits, setEdits] = useState<Edits>({});
  const { url = server.url ?? "", type = server.type, auth = {}, rows = storedRows(server.headerKeys) } = edits;
  const hasKey = server.auth.type === "apiKey";
  const moved = withScheme(url) !== server.url;

  const isPersonal = draftOf(server.auth, auth).method === "personalKey";
  const declared = edits.keys ?? keyRowsOf(server);
  const keys = isPersonal ? declared : withoutPersonal(declared);
  // A new address starts with no keys, so all are declared and given again.
  const kept = moved ? undefined : server;

  const headers = sealedChange(server.headerKeys, rows);
  const change: ServerChange = {
    ...(moved && { url: withScheme(url) }),
    ...(type !== server.type && { type }),
    ...(headers && { headers }),
    ...keysChange(kept, keys),
    ...authChange(server.auth, auth),
  };

  return (
    <SettingsForm
      label="Connection"
      update={update}
      change={change}
      fields={["url", "headers", ...KEY_FIELDS, ...AUTH_FIELDS]}
      onSaved={() => setEdits({})}
    >
      <UrlField value={url} onValue={(url) => setEdits({ ...edits, url })} error={fieldError(update.error, "url")} />
      {moved && <DroppedSecrets server={server} />}
      <TransportField value={type} onValue={(type) => setEdits({ ...edits, type })} />
      <AuthFields
        name={server.name}
        stored={server.auth}
        edits={auth}
        onChange={(auth) => setEdits({ ...edits, auth })}
        error={update.error}
      />
      {hasKey && !change.auth && <DeleteKey server={server} />}
      {endsLogins(server, change) && <LogsOutNotice server={server} />}
      <SealedPairsField
        noun="header"
        rows={rows}
        onChange={(rows) => setEdits({ ...edits, rows })}
        error={fieldError(update.error, "headers")}
      />
      <KeysField
        stored={kept}
        remote
        mayBePersonal={isPersonal}
        rows={keys}
        onChange={(keys) => setEdits({ ...edits, keys })}
        error={update.error}
      />
    </SettingsForm>
  );
}
