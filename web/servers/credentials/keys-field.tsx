import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { fieldError } from "../../api/errors.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { Select } from "../../ui/field.tsx";
import { addKey, type KeyRow, originOf, type StoredKeys } from "./key-rows.ts";
import { KeyValueField } from "./key-value-field.tsx";
import { reference } from "./move-secret.ts";

const LISTS = ["envKeys", "argKeys", "personalKeys"];
/** The fields whose errors `KeysField` shows. */
export const KEY_FIELDS = [...LISTS, "credentials"];

const places: Record<KeyRow["place"], string> = {
  env: "In the environment",
  args: "In the arguments",
  both: "In both",
};

type Props = {
  stored?: StoredKeys;
  /** A remote server gets its keys only through headers. */
  remote?: boolean;
  mayBePersonal: boolean;
  /** Keys that the program reads but can do without. */
  suggested?: string[];
  rows: KeyRow[];
  onChange(rows: KeyRow[]): void;
  error: Error | null;
};

/** The keys that a record declares, each with the source of its value. */
export function KeysField({ stored, remote, mayBePersonal, suggested = [], rows, onChange, error }: Props): ReactNode {
  const edit = (id: number, change: Partial<KeyRow>): void =>
    onChange(rows.map((row) => (row.id === id ? { ...row, ...change } : row)));
  const problem = LISTS.map((list) => fieldError(error, list)).find(Boolean);
  const offered = suggested.filter((key) => !rows.some((row) => row.key === key));

  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="mb-1.5 font-medium">Credentials</legend>
      {rows.map((row, index) => (
        <div key={row.id} className="flex items-start gap-1 rounded-lg border py-2.5 pr-1 pl-2.5">
          <div className="flex min-w-0 flex-1 flex-col gap-2">
            <div className="flex gap-2 max-sm:flex-col">
              <input
                aria-label={`Key of credential ${index + 1}`}
                placeholder="API_TOKEN"
                autoComplete="off"
                spellCheck={false}
                required
                ref={(input) =>
                  input?.setCustomValidity(
                    rows.slice(0, index).some(({ key }) => key === row.key) ? "This key is declared twice." : "",
                  )
                }
                value={row.key}
                onChange={({ target }) => edit(row.id, { key: target.value.trim() })}
                className="control font-mono"
              />
              {!remote && (
                <div className="shrink-0 sm:w-46">
                  <Select
                    aria-label={`Place of ${row.key || "the new key"}`}
                    value={row.place}
                    onValue={(place) => edit(row.id, { place: place as KeyRow["place"] })}
                  >
                    {Object.entries(places).map(([place, label]) => (
                      <option key={place} value={place}>
                        {label}
                      </option>
                    ))}
                  </Select>
                </div>
              )}
            </div>
            <KeyValueField
              keyName={row.key}
              hint={row.place !== "env" && `Replaces ${reference(row.key)} in an argument, or else comes last.`}
              origin={originOf(stored, row.key)}
              mayBePersonal={mayBePersonal}
              value={row}
              onChange={(value) => edit(row.id, value)}
              error={error}
            />
          </div>
          <IconButton
            icon={X}
            label={`Remove credential ${row.key || index + 1}`}
            onClick={() => onChange(rows.filter(({ id }) => id !== row.id))}
          />
        </div>
      ))}
      {problem && (
        <p role="alert" className="text-bad text-xs">
          {problem}
        </p>
      )}
      <div className="flex items-center gap-3">
        <Button icon={Plus} onClick={() => onChange(addKey(rows))}>
          Add credential
        </Button>
        <p className="text-muted text-xs">
          {remote
            ? `A header refers to one as ${reference("KEY")}.`
            : "Sealed here, taken from a secret, or entered by each member."}
        </p>
      </div>
      {offered.length > 0 && (
        <div className="flex flex-wrap items-center gap-1 text-muted text-xs">
          Also read, with a default:
          {offered.map((key) => (
            <Button
              key={key}
              variant="ghost"
              icon={Plus}
              aria-label={`Declare ${key}`}
              className="max-w-full font-mono"
              onClick={() => onChange(addKey(rows, { key }))}
            >
              <span className="truncate">{key}</span>
            </Button>
          ))}
        </div>
      )}
    </fieldset>
  );
}
