import { type ReactNode, useState } from "react";

type Props = { label: string; names: string[]; first?: number };

/** Names of tools, the first few until more are asked for. */
export function NameChips({ label, names, first = 12 }: Props): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const shown = isWhole || names.length <= first + 1 ? names : names.slice(0, first);
  return (
    <ul aria-label={label} className="flex flex-wrap gap-1 text-xs/5 empty:hidden">
      {[...new Set(shown)].map((name) => (
        <li key={name} className="max-w-full rounded border bg-page px-1.5 font-mono">
          {name}
        </li>
      ))}
      {shown.length < names.length && (
        <li>
          <button type="button" className="link px-1 py-px" onClick={() => setWhole(true)}>
            {names.length - first} more
          </button>
        </li>
      )}
    </ul>
  );
}
