import { Blocks, BookOpen, Briefcase, ChartLine, Code, Database, type LucideIcon, Mail } from "lucide-react";
import { type ReactNode, useState } from "react";
import { matches } from "../../lib/matches.ts";
import { useIsAdmin } from "../../organization/roles.tsx";
import { Badge } from "../../ui/badge.tsx";
import { NoMatch } from "../../ui/empty-state.tsx";
import { FilterInput } from "../../ui/filter-input.tsx";
import type { Preset } from "../presets/queries.ts";
import { useServers } from "../queries.ts";

/** In the order in which they are shown. */
const categories: Record<Preset["category"], LucideIcon> = {
  Work: Briefcase,
  Development: Code,
  Databases: Database,
  Google: Mail,
  Business: ChartLine,
  Documentation: BookOpen,
  Utilities: Blocks,
};

export function PresetIcon({ preset }: { preset: Preset }): ReactNode {
  const Icon = categories[preset.category];
  return (
    <span className="grid size-8 shrink-0 place-items-center rounded-md border bg-sunken text-muted">
      <Icon />
    </span>
  );
}

function PresetRow({ preset, isAdded, onChoose }: { preset: Preset; isAdded: boolean; onChoose(): void }): ReactNode {
  const isClosed = !useIsAdmin() && preset.methods.every(({ type }) => type === "stdio");
  return (
    <li className="relative flex items-center gap-3 px-3 py-2 hover:bg-hover/50">
      <PresetIcon preset={preset} />
      <div className="min-w-0 flex-1">
        <div className="flex flex-wrap items-center gap-x-2">
          <button
            type="button"
            onClick={onChoose}
            className="text-left font-medium outline-none after:absolute after:inset-0 after:outline-accent after:-outline-offset-2 focus-visible:after:outline-2"
          >
            {preset.title}
          </button>
          {isAdded && <Badge tone="good">Added</Badge>}
          {isClosed && <Badge>Admins only</Badge>}
        </div>
        <p className="text-muted text-xs/4.5">{preset.description}</p>
      </div>
      <span className="shrink-0 text-muted text-xs max-sm:hidden">
        {preset.type === "stdio" ? "Process" : "Remote"}
      </span>
    </li>
  );
}

export function PresetCatalog({ presets, onChoose }: { presets: Preset[]; onChoose(name: string): void }): ReactNode {
  const [filter, setFilter] = useState("");
  const added = new Set(useServers().data?.map(({ source }) => source?.kind === "preset" && source.presetName));
  const shown = presets.filter(({ name, title, description, category }) =>
    matches(filter, name, title, description, category),
  );
  const groups = Map.groupBy(shown, ({ category }) => category);
  return (
    <>
      <FilterInput label={`Search ${presets.length} presets`} className="w-full" value={filter} onChange={setFilter} />
      {shown.length === 0 ? (
        <NoMatch noun="presets" filter={filter} onClear={() => setFilter("")} />
      ) : (
        <div className="panel scroll-pt-8 divide-y overflow-y-auto sm:max-h-[max(16rem,88vh-14.5rem)]">
          {(Object.keys(categories) as Preset["category"][])
            .filter((category) => groups.has(category))
            .map((category) => (
              <div key={category}>
                <h3 className="sticky top-0 z-1 border-b bg-sunken px-3 py-1.5 font-medium text-muted text-xs">
                  {category}
                </h3>
                <ul aria-label={category} className="divide-y">
                  {groups.get(category)?.map((preset) => (
                    <PresetRow
                      key={preset.name}
                      preset={preset}
                      isAdded={added.has(preset.name)}
                      onChoose={() => onChoose(preset.name)}
                    />
                  ))}
                </ul>
              </div>
            ))}
        </div>
      )}
    </>
  );
}
