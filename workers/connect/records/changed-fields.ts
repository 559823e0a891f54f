import { changedFields } from "../../activity/index.ts";
import { requestFieldOf } from "../../credentials/index.ts";
import type { ServerRow } from "../../servers/tables.ts";
import type { ConnectionPlan } from "./plan-connection.ts";

/** The fields that an update changes, by their names in the API. A secret that is given counts, whatever its value. */
export function changedServerFields(
  stored: ServerRow,
  settings: Partial<ServerRow>,
  { columns, values, hasMoved }: ConnectionPlan,
): string[] {
  const fields = [
    ...changedFields(stored, settings),
    ...changedFields(connectionFields(stored), connectionFields(columns)),
    ...secretFields(values),
    ...(hasMoved ? storedSecretFields(stored) : []),
  ];
  return [...new Set(fields)];
}

export function secretFields(values: ConnectionPlan["values"]): string[] {
  return [...values.keys()].map(requestFieldOf);
}

function connectionFields(columns: ConnectionPlan["columns"]): Record<string, unknown> {
  const { type, url, source, bundleId, authType, oauth, keys, program } = columns;
  const { envKeys, argKeys, personalKeys, granted } = keys;
  // These follow from other fields.
  const { files: _files, bundleEntry: _entry, ...started } = program ?? {};
  const auth = [authType, oauth && { ...oauth, hasClientSecret: undefined }];
  return { type, url, source, bundleId, auth, envKeys, argKeys, personalKeys, credentialOrigins: granted, ...started };
}

/** What a move to another address drops. */
function storedSecretFields({ authType, oauth, headerKeys, keys }: ServerRow): string[] {
  return [
    ...(authType === "apiKey" ? ["auth.apiKey"] : []),
    ...(oauth?.hasClientSecret ? ["auth.clientSecret"] : []),
    ...headerKeys.map((name) => `headers.${name.toLowerCase()}`),
    ...keys.entered.map((key) => `credentials.${key}`),
  ];
}
