import { type ReactNode, useId } from "react";
import { fieldError, missingIn } from "../../api/errors.ts";
import { useIsAdmin } from "../../organization/roles.tsx";
import { useFullName } from "../../runner/queries.ts";
import { useSecrets } from "../../secrets/queries.ts";
import { Select } from "../../ui/field.tsx";
import type { KeyValue, Origin } from "./key-rows.ts";

const sources: Record<KeyValue["source"], string> = {
  server: "Value for this server",
  shared: "Organization's secret",
  member: "Each member's own",
};

type Props = {
  keyName: string;
  /** Left out where the key's name stands above. */
  label?: string;
  hint?: ReactNode;
  example?: string;
  /** False for a setting, such as a host, that may be seen while it is typed. */
  secret?: boolean;
  /** Where the stored record gets it from. */
  origin: Origin | undefined;
  mayBePersonal?: boolean;
  value: KeyValue;
  onChange(value: KeyValue): void;
  error: Error | null;
};

/** For admins, who alone may list the secrets. */
function SharedState({ keyName }: { keyName: string }): ReactNode {
  const secrets = useSecrets().data;
  const origin = secrets?.find(({ key }) => key === keyName)?.origin;
  if (origin === "organization") return "The secret is set.";
  if (origin === "deployment") return "The deployment's variable is set.";
  return secrets && "No such secret yet. The deployment's variable is tried.";
}

/** For admins. A secret of the key's name saves them from looking its value up. */
function SharedOffer({ keyName, onUse }: { keyName: string; onUse(): void }): ReactNode {
  const isSet = useSecrets().data?.some(({ key, origin }) => key === keyName && origin !== "missing");
  if (!isSet) return null;
  return (
    <p className="text-muted">
      The organization has a secret of this name.{" "}
      <button type="button" className="link" onClick={onUse}>
        Use it
      </button>
    </p>
  );
}

/** Where one declared key gets its value. Using the organization's secret is never implied by an empty field. */
export function KeyValueField(props: Props): ReactNode {
  const { keyName, label, hint, example, secret = true, origin, mayBePersonal, value, onChange, error } = props;
  const id = useId();
  const isAdmin = useIsAdmin();
  const fullName = useFullName(keyName);
  const { source } = value;
  const name = label ?? (keyName || "the new key");
  const offered = {
    server: true,
    shared: isAdmin || origin === "organization" || origin === "deployment",
    member: mayBePersonal,
  };
  const options = (Object.keys(sources) as KeyValue["source"][]).filter((option) => offered[option]);

  // While the runner is slow to wake, the prefix is not known, and the refusal must show all the same.
  const missing = missingIn(error).find((each) => (fullName === keyName ? each.endsWith(keyName) : each === fullName));
  const isMissing = missing !== undefined && source !== "member" && value.value === "";
  const problem = isMissing
    ? `${missing} has no value. Enter one for this server${isAdmin ? ", or add that secret under Secrets" : ""}.`
    : fieldError(error, `credentials.${keyName}`);
  return (
    <div className="flex min-w-0 flex-col gap-1.5">
      {label && (
        <div className="flex flex-wrap items-baseline justify-between gap-x-3">
          <label htmlFor={id} className="font-medium">
            {label}
          </label>
          {label !== fullName && <code className="text-muted text-xs">{fullName}</code>}
          {label === fullName && fullName !== keyName && (
            <span className="text-muted text-xs">
              The server calls it <code>{keyName}</code>
            </span>
          )}
        </div>
      )}
      <div className="flex gap-2 max-sm:flex-col">
        {source === "server" || isMissing ? (
          <input
            id={id}
            aria-label={label ? undefined : `Value of ${name}`}
            aria-invalid={Boolean(problem)}
            aria-describedby={`${id}-help`}
            type={secret ? "password" : "text"}
            autoComplete={secret ? "new-password" : "off"}
            spellCheck={false}
            placeholder={
              origin === "server" ? "Stored. Type to replace it" : (example ?? (label ? undefined : "Value"))
            }
            required={source === "server" && origin !== "server" && origin !== "missing"}
            pattern="\s*\S.*"
            value={source === "server" ? value.value : ""}
            onChange={({ target }) => onChange({ source: "server", value: target.value })}
            className="control"
          />
        ) : (
          <p className="flex min-h-8 w-full min-w-0 items-center rounded-md border bg-sunken px-2.5 py-1 text-muted text-xs">
            {source === "member" && "Members enter it under Connections."}
            {source === "shared" && (isAdmin ? <SharedState keyName={keyName} /> : "An admin has pointed it there.")}
          </p>
        )}
        {options.length > 1 && (
          <div className="shrink-0 sm:w-46">
            <Select
              aria-label={`Source of ${name}`}
              value={source}
              onValue={(chosen) => onChange({ source: chosen as KeyValue["source"], value: "" })}
            >
              {options.map((option) => (
                <option key={option} value={option}>
                  {sources[option]}
                </option>
              ))}
            </Select>
          </div>
        )}
      </div>
      <div id={`${id}-help`} className="flex flex-col gap-1 text-xs/4.5 empty:hidden">
        {problem && (
          <p role="alert" className="text-bad">
            {problem}
          </p>
        )}
        {origin === "missing" && source === "server" && !label && <p className="text-warn">It has no value yet.</p>}
        {isAdmin && source === "server" && origin !== "server" && value.value === "" && (
          <SharedOffer keyName={keyName} onUse={() => onChange({ source: "shared", value: "" })} />
        )}
        {label && hint && <p className="text-muted">{hint}</p>}
        {!label && keyName && (
          <p className="text-muted">
            {hint} Full name: <code>{fullName}</code>
          </p>
        )}
      </div>
    </div>
  );
}
