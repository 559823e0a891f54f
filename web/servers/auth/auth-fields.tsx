import type { ReactNode } from "react";
import { useMe } from "../../accounts/queries.ts";
import { fieldError } from "../../api/errors.ts";
import { CopyField } from "../../ui/copy-field.tsx";
import { SelectField } from "../../ui/field.tsx";
import { ApiKeyField } from "../connection-fields.tsx";
import type { Server } from "../queries.ts";
import { type AuthEdits, type AuthMethod, draftOf, OAUTH_FIELDS } from "./draft.ts";
import { OAuthFields } from "./oauth-fields.tsx";

/** The fields whose errors `AuthFields` shows. */
export const AUTH_FIELDS = ["apiKey", ...OAUTH_FIELDS].map((field) => `auth.${field}`);

const methods: Record<AuthMethod, { label: string; hint?: string }> = {
  shared: { label: "A shared API key, or none" },
  oauth2: { label: "OAuth login for each member", hint: "Each member logs in once, and their calls run as them." },
  personalKey: { label: "A personal API key for each member", hint: "Each member enters their own under Connections." },
};

/** Known before the record exists, so that an app can be registered first. */
export function useRedirectUrl(name: string): string {
  const { publicUrl, organization } = useMe();
  return `${publicUrl}/api/oauth/callback/${organization.id}/${name || "<name>"}`;
}

type Props = {
  name: string;
  stored?: Server["auth"];
  edits: AuthEdits;
  onChange(edits: AuthEdits): void;
  error: Error | null;
};

export function AuthFields({ name, stored, edits, onChange, error }: Props): ReactNode {
  const redirectUrl = useRedirectUrl(name);
  const draft = draftOf(stored, edits);
  const edit = (more: AuthEdits): void => onChange({ ...edits, ...more });
  return (
    <>
      <SelectField
        label="Authentication"
        hint={methods[draft.method].hint}
        value={draft.method}
        onValue={(method) => edit({ method: method as AuthMethod })}
      >
        {Object.entries(methods).map(([method, { label }]) => (
          <option key={method} value={method}>
            {label}
          </option>
        ))}
      </SelectField>
      {draft.method === "shared" && (
        <ApiKeyField
          note="If the server needs one"
          placeholder={stored?.type === "apiKey" ? "Stored. Type to replace it" : undefined}
          hint={stored && "Sent as a bearer token and as X-API-Key. It is sealed, and never shown again."}
          value={draft.apiKey}
          onValue={(apiKey) => edit({ apiKey })}
          error={fieldError(error, "auth.apiKey")}
        />
      )}
      {draft.method === "oauth2" && (
        <>
          <CopyField
            label="Redirect URL"
            value={redirectUrl}
            hint="Needed only if you register the client at the provider yourself."
          />
          <OAuthFields
            draft={draft}
            hasSecret={stored?.type === "oauth2" && stored.hasClientSecret}
            onEdit={edit}
            error={error}
          />
        </>
      )}
    </>
  );
}
