import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "../ui/button.tsx";

/** A header or a variable. A stored value cannot be read, so its row starts empty, and empty means "keep it". */
export type SealedRow = { id: number; name: string; value: string; stored: boolean };

export function storedRows(names: string[]): SealedRow[] {
  return names.map((name, id) => ({ id, name, value: "", stored: true }));
}

/** The write-only map that turns the stored names into these rows. Undefined if there is nothing to send. */
export function sealedChange(stored: string[], rows: SealedRow[]): Record<string, string | null> | undefined {
  const removed = stored.filter((name) => !rows.some((row) => row.name === name)).map((name) => [name, null]);
  const entered = rows.filter((row) => row.value).map((row) => [row.name.trim(), row.value]);
  return removed.length + entered.length > 0 ? Object.fromEntries([...removed, ...entered]) : undefined;
}

const legends = { header: "Headers", variable: "Environment variables" };

type Props = { noun: keyof typeof legends; rows: SealedRow[]; onChange(rows: SealedRow[]): void; error?: string };

export function SealedPairsField({ noun, rows, onChange, error }: Props): ReactNode {
  function edit(id: number, change: Partial<SealedRow>): void {
    onChange(rows.map((row) => (row.id === id ? { ...row, ...change } : row)));
  }
  function add(): void {
    onChange([...rows, { id: (rows.at(-1)?.id ?? 0) + 1, name: "", value: "", stored: false }]);
  }

  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="mb-1.5 font-medium">{legends[noun]}</legend>
      {rows.map((row, index) => (
        <div key={row.id} className="flex gap-2">
          <input
            aria-label={`Name of ${noun} ${index + 1}`}
            placeholder="Name"
            autoComplete="off"
            spellCheck={false}
            required
            disabled={row.stored}
            value={row.name}
            onChange={(event) => edit(row.id, { name: event.target.value })}
            className="control"
          />
          <input
            aria-label={`Value of ${noun} ${index + 1}`}
            type="password"
            autoComplete="new-password"
            placeholder={row.stored ? "Stored" : "Value"}
            required={!row.stored}
            value={row.value}
            onChange={(event) => edit(row.id, { value: event.target.value })}
            className="control"
          />
          <IconButton
            icon={X}
            label={`Remove ${noun} ${row.name || index + 1}`}
            onClick={() => onChange(rows.filter(({ id }) => id !== row.id))}
          />
        </div>
      ))}
      {error && (
        <p role="alert" className="text-bad text-xs">
          {error}
        </p>
      )}
      <div className="flex items-center gap-3">
        <Button icon={Plus} onClick={add}>
          Add {noun}
        </Button>
        <p className="text-muted text-xs">Values are sealed, and never shown again.</p>
      </div>
    </fieldset>
  );
}
