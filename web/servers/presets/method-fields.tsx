import { type ReactNode, useId } from "react";
import { fieldError } from "../../api/errors.ts";
import { Choice, ChoiceGroup } from "../../ui/choice.tsx";
import { CopyField } from "../../ui/copy-field.tsx";
import { TextField } from "../../ui/field.tsx";
import { SwitchRow } from "../../ui/switch.tsx";
import { useRedirectUrl } from "../auth/auth-fields.tsx";
import { type KeyValue, originOf, storedValue } from "../credentials/key-rows.ts";
import { KeyValueField } from "../credentials/key-value-field.tsx";
import type { Server } from "../queries.ts";
import { chosen, keptRecord, type PresetEdits } from "./draft.ts";
import type { Method, Preset } from "./queries.ts";

/** The fields whose errors `MethodFields` shows. */
export const METHOD_FIELDS = ["credentials", "auth.clientId", "auth.clientSecret"];

const meanings: Record<Method["kind"], string> = {
  oauth: "Nothing to set up. Calls run as the member who makes them.",
  oauthApp: "You register an app once. Calls run as the member who makes them.",
  personalKey: "Calls run with the credentials of the member who makes them.",
  sharedKey: "Everyone who may use the server acts through it.",
  none: "It needs no account.",
};

export function Steps({ steps }: { steps: string[] }): ReactNode {
  if (steps.length === 0) return null;
  return (
    <ol
      aria-label="Steps"
      className="flex list-decimal flex-col gap-1 rounded-lg border bg-sunken py-2.5 pr-3 pl-8 marker:text-muted"
    >
      {steps.map((step) => (
        <li key={step}>{step}</li>
      ))}
    </ol>
  );
}

type Props = { preset: Preset; stored?: Server; edits: PresetEdits; onChange(edits: PresetEdits): void };

/** Shows nothing where there is no choice. A record cannot change between a remote server and a process. */
export function MethodChoice({ preset, stored, edits, onChange }: Props): ReactNode {
  const group = useId();
  const methods = preset.methods.filter(({ type }) => !stored || type === stored.type);
  const isMixed = methods.some(({ type }) => type !== methods[0]?.type);
  if (methods.length < 2) return null;
  return (
    <ChoiceGroup label="Authentication">
      {methods.map(({ id, label, kind, type }) => (
        <Choice
          key={id}
          type="radio"
          name={group}
          label={label}
          description={meanings[kind] + (isMixed && type === "stdio" ? " Runs a package on the runner." : "")}
          checked={id === chosen(preset, stored, edits).method.id}
          onChange={() => onChange({ ...edits, method: id })}
        />
      ))}
    </ChoiceGroup>
  );
}

/** What the chosen method asks for, and nothing else. */
export function MethodFields(props: Props & { name: string; error: Error | null }): ReactNode {
  const { preset, stored, edits, onChange, name, error } = props;
  const { method, allowWrites } = chosen(preset, stored, edits);
  const kept = keptRecord(stored, method, allowWrites);
  const app = kept?.auth.type === "oauth2" ? kept.auth : undefined;
  const redirectUrl = useRedirectUrl(name);
  const set = (key: string, value: KeyValue): void => onChange({ ...edits, values: { ...edits.values, [key]: value } });
  const own = method.fields.filter(({ place }) => place === "login").map(({ label }) => label);

  return (
    <>
      <Steps steps={method.steps} />
      {method.kind === "oauthApp" && (
        <CopyField label="Redirect URL" value={redirectUrl} hint="Give it to the app. It ends in the server's name." />
      )}
      {method.fields.map(({ key, label, hint, example, secret, place }) => {
        const value = edits.values?.[key];
        if (place === "login") return null;
        if (place === "credentials") {
          const origin = originOf(kept, key) === "member" ? undefined : originOf(kept, key);
          return (
            <KeyValueField
              key={key}
              {...{ label, hint, example, secret, origin, error }}
              keyName={key}
              value={value ?? storedValue(origin)}
              onChange={(value) => set(key, value)}
            />
          );
        }
        const isStored = secret && app?.hasClientSecret;
        return (
          <TextField
            key={key}
            {...{ label, hint }}
            {...(secret && { type: "password", autoComplete: "new-password" })}
            placeholder={isStored ? "Stored. Type to replace it" : example}
            required={!isStored}
            value={value?.value ?? (secret ? "" : (app?.clientId ?? ""))}
            onValue={(value) => set(key, { source: "server", value })}
            error={fieldError(error, `auth.${key}`)}
          />
        );
      })}
      {own.length > 0 && <p className="text-muted">Each member, you too, then enters their own: {own.join(", ")}.</p>}
      {preset.canAllowWrites && (
        <ul className="panel">
          <SwitchRow
            label="Allow writes"
            effect={
              allowWrites
                ? "Its read-only option is dropped, so tools can change and delete data."
                : "It is read-only until you switch this on."
            }
            checked={allowWrites}
            onChange={(allowWrites) => onChange({ ...edits, allowWrites })}
          />
        </ul>
      )}
    </>
  );
}
