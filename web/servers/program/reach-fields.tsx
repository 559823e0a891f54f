import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { fieldError } from "../../api/errors.ts";
import { useRunner } from "../../runner/queries.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { SwitchRow } from "../../ui/switch.tsx";
import type { Server } from "../queries.ts";

type Mounts = Server["mounts"];
type MountsProps = { mounts: Mounts; onChange(mounts: Mounts): void; error: Error | null };

export function MountsField({ mounts, onChange, error }: MountsProps): ReactNode {
  const edit = (index: number, change: Partial<Mounts[number]>): void =>
    onChange(mounts.map((mount, at) => (at === index ? { ...mount, ...change } : mount)));
  const problem = fieldError(error, "mounts")?.replace(/^\d+\.path /, "A folder ");
  const isUnconfined = useRunner().data?.confined === false;
  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="mb-1.5 font-medium">Granted folders</legend>
      {mounts.map(({ path, readOnly = false }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a row holds no state of its own
        <div key={index} className="flex items-center justify-between gap-x-2 max-sm:flex-wrap">
          <input
            aria-label={`Folder ${index + 1}`}
            placeholder="/srv/files"
            autoComplete="off"
            autoCapitalize="off"
            spellCheck={false}
            required
            value={path}
            onChange={({ target }) => edit(index, { path: target.value })}
            className="control font-mono"
          />
          <label className="flex shrink-0 items-center gap-1.5 max-sm:min-h-11">
            <input
              type="checkbox"
              className="size-3.5 accent-primary"
              checked={readOnly}
              onChange={({ target }) => edit(index, { readOnly: target.checked })}
            />
            Read-only
          </label>
          <IconButton
            icon={X}
            label={`Remove folder ${index + 1}`}
            onClick={() => onChange(mounts.toSpliced(index, 1))}
          />
        </div>
      ))}
      {problem && (
        <p role="alert" className="text-bad text-xs">
          {problem}
        </p>
      )}
      <div className="flex items-center gap-3">
        <Button icon={Plus} onClick={() => onChange([...mounts, { path: "", readOnly: true }])}>
          Add folder
        </Button>
        <p className="text-muted text-xs">
          {isUnconfined
            ? "This runner does not confine processes, so it enforces neither this list nor read-only."
            : "Folders of the runner's machine that it may see, beside its own. Untick Read-only to let it write there."}
        </p>
      </div>
    </fieldset>
  );
}

export function NetworkField({ value, onValue }: { value: boolean; onValue(value: boolean): void }): ReactNode {
  const isUnconfined = useRunner().data?.confined === false;
  return (
    <ul className="panel">
      <SwitchRow
        label="Network access"
        effect={
          isUnconfined
            ? "This runner cannot cut a process off, so it does not start one whose network is off."
            : "Without it, the process can connect to nothing. Its install always has a network."
        }
        checked={value}
        onChange={onValue}
      />
    </ul>
  );
}
