import { Link, useNavigate } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { cx } from "../lib/cx.ts";
import { matches } from "../lib/matches.ts";
import { useSearchState } from "../lib/use-search-state.ts";
import type { Server, Tool } from "../servers/queries.ts";
import { NoMatchLine } from "../ui/empty-state.tsx";
import { SelectField } from "../ui/field.tsx";
import { FilterInput } from "../ui/filter-input.tsx";
import { usePaged } from "../ui/rows.tsx";

const from = "/o/$organizationId/tools";

/** A list beside the runner, or a menu above it where there is no room. */
export function ToolPicker({ server, tools, selected }: { server: Server; tools: Tool[]; selected?: Tool }): ReactNode {
  const [{ q }, go] = useSearchState(from);
  const navigate = useNavigate({ from });
  const { shown, more } = usePaged(tools.filter((tool) => matches(q, tool.name, tool.title, tool.description)));

  return (
    <>
      <div className="lg:hidden">
        <SelectField
          label="Tool"
          value={selected?.name ?? ""}
          onValue={(tool) => navigate({ search: { server: server.name, tool } })}
        >
          {!selected && <option value="">Choose a tool</option>}
          {tools.map(({ name }) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </SelectField>
      </div>
      <div className="flex flex-col gap-2 max-lg:hidden">
        <FilterInput label="Filter tools" className="w-full" value={q} onChange={(q) => go({ q })} />
        <nav aria-label="Tools" className="flex max-h-[calc(100dvh-15rem)] flex-col gap-px overflow-y-auto">
          {shown.map(({ name }) => (
            <Link
              key={name}
              from={from}
              search={{ server: server.name, tool: name, q }}
              className={cx(
                "shrink-0 truncate rounded-md px-2.5 font-mono text-xs/8 -outline-offset-2",
                name === selected?.name ? "bg-accent-soft text-accent" : "hover:bg-hover",
              )}
            >
              {name}
            </Link>
          ))}
          {shown.length === 0 && <NoMatchLine filter={q} onClear={() => go({ q: undefined })} />}
          {more}
        </nav>
      </div>
    </>
  );
}
