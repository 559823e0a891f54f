import { type ReactNode, useState } from "react";
import { matches } from "../lib/matches.ts";
import { Dialog } from "../ui/dialog.tsx";
import { NoMatch } from "../ui/empty-state.tsx";
import { FilterInput } from "../ui/filter-input.tsx";
import { QueryView } from "../ui/query-view.tsx";
import { Rows } from "../ui/rows.tsx";
import { type Provider, useModels } from "./queries.ts";

const FILTER_FROM = 8;

export function ModelListDialog({ provider, onClose }: { provider: Provider; onClose(): void }): ReactNode {
  const [filter, setFilter] = useState<string>();
  return (
    <Dialog open onClose={onClose} title={`Models of ${provider.name}`} description="As the provider lists them.">
      <QueryView query={useModels(provider)}>
        {(all) => {
          if (all.length === 0) return <p className="text-muted">It lists none.</p>;
          const shown = all.filter((model) => matches(filter, model));
          return (
            <>
              {all.length > FILTER_FROM && <FilterInput label="Filter models" value={filter} onChange={setFilter} />}
              {shown.length === 0 ? (
                <NoMatch noun="models" filter={filter} onClear={() => setFilter(undefined)} />
              ) : (
                <Rows label="Models" items={shown}>
                  {(model) => (
                    <li key={model} className="px-4 py-2 font-mono">
                      {model}
                    </li>
                  )}
                </Rows>
              )}
            </>
          );
        }}
      </QueryView>
    </Dialog>
  );
}
