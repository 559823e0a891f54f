import { type ReactNode, useState } from "react";
import { fieldError } from "../../api/errors.ts";
import { AUTH_FIELDS, AuthFields } from "../auth/auth-fields.tsx";
import { type AuthEdits, authChange } from "../auth/draft.ts";
import { TransportField, UrlField } from "../connection-fields.tsx";
import { type KeyRow, keysChange, withoutPersonal } from "../credentials/key-rows.ts";
import { KEY_FIELDS, KeysField } from "../credentials/keys-field.tsx";
import { useCreateServer } from "../mutations.ts";
import type { Server } from "../queries.ts";
import { SealedPairsField, type SealedRow, sealedChange } from "../sealed-pairs-field.tsx";
import { suggestName, withScheme } from "../suggest-name.ts";
import { type Adding, NameField, NewServerForm, useName } from "./new-server-form.tsx";

export function RemoteForm({ onCreated }: Adding): ReactNode {
  const create = useCreateServer();
  const { error } = create;
  const [url, setUrl] = useState("");
  const [name, setName] = useName((taken) => suggestName(url, taken));
  // The transport follows the URL until it is chosen.
  const [chosenType, setType] = useState<Server["type"]>();
  const [auth, setAuth] = useState<AuthEdits>({});
  const [headers, setHeaders] = useState<SealedRow[]>([]);
  const [declared, setKeys] = useState<KeyRow[]>([]);

  const type = chosenType ?? (/\/sse\/?(\?|$)/.test(url.trim()) ? "sse" : "http");
  const isPersonal = auth.method === "personalKey";
  const keys = isPersonal ? declared : withoutPersonal(declared);
  const record = {
    ...keysChange(undefined, keys),
    ...authChange(undefined, auth),
    name,
    type,
    url: withScheme(url),
    headers: sealedChange([], headers),
  };

  return (
    <NewServerForm
      {...{ create, record, onCreated }}
      action="Add and test"
      fields={["url", ...AUTH_FIELDS]}
      moreFields={["headers", ...KEY_FIELDS]}
      more={
        <>
          <TransportField value={type} onValue={setType} />
          <SealedPairsField noun="header" rows={headers} onChange={setHeaders} error={fieldError(error, "headers")} />
          <KeysField remote mayBePersonal={isPersonal} rows={keys} onChange={setKeys} error={error} />
        </>
      }
    >
      <UrlField value={url} onValue={setUrl} error={fieldError(error, "url")} />
      <NameField value={name} onValue={setName} error={error} />
      <AuthFields name={name} edits={auth} onChange={setAuth} error={error} />
    </NewServerForm>
  );
}
