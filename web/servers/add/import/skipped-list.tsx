import { type ReactNode, useRef, useState } from "react";
import { Button } from "../../../ui/button.tsx";
import { nameRules } from "../../suggest-name.ts";
import type { Skipped } from "./queries.ts";

type Renaming = { pending?: boolean; onRename?(entry: string, name: string): void };

function Rename({ entry, pending, onRename }: Renaming & { entry: string }): ReactNode {
  const [name, setName] = useState("");
  const input = useRef<HTMLInputElement>(null);
  function rename(): void {
    if (name !== "" && input.current?.reportValidity()) onRename?.(entry, name);
  }
  return (
    <div className="mt-2 flex max-w-sm gap-2">
      <input
        ref={input}
        aria-label={`Another name for ${entry}`}
        placeholder="Another name"
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        {...nameRules}
        value={name}
        onChange={({ target }) => setName(target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          // Enter would otherwise import the other entries.
          event.preventDefault();
          rename();
        }}
        className="control"
      />
      <Button disabled={name === ""} pending={pending} onClick={rename}>
        Use name
      </Button>
    </div>
  );
}

/** Shows nothing where no entry was skipped. */
export function SkippedList({ skipped, ...renaming }: Renaming & { skipped: Skipped[] }): ReactNode {
  if (skipped.length === 0) return null;
  return (
    <div className="flex flex-col gap-1.5">
      <h3 className="font-medium">Skipped</h3>
      <ul aria-label="Skipped" className="panel divide-y">
        {skipped.map(({ name, reason, code }) => (
          <li key={name} className="px-3 py-2">
            <p className="font-medium">{name}</p>
            <p className={code === "already_present" || code === "is_patchbay" ? "text-muted" : "text-warn"}>
              {reason}
            </p>
            {code === "name_taken" && renaming.onRename && <Rename entry={name} {...renaming} />}
          </li>
        ))}
      </ul>
    </div>
  );
}
