import type { ToolAccess } from "./queries.ts";

const BUILT_IN = "patchbay";

/** One source of tools. Without `only`, the agent has all of them but those in `except`. */
export type Grant = { label: string; only?: string[]; except: string[] };

/** What the agent gets. A source of which it gets nothing is left out. */
export function grantsOf({ tools, externalMcpServers, allowedMcpTools, disabledMcpTools }: ToolAccess): Grant[] {
  const allowed = new Map(Object.entries(allowedMcpTools));
  const disabled = new Map(Object.entries(disabledMcpTools));
  const served = [...externalMcpServers, BUILT_IN].map((server): Grant => {
    const except = disabled.get(server) ?? [];
    const only = allowed.get(server)?.filter((name) => !except.includes(name));
    return { label: server === BUILT_IN ? "Built-in tools" : server, only, except: only ? [] : except };
  });
  return [{ label: "System Tools", only: tools, except: [] }, ...served].filter(({ only }) => only?.length !== 0);
}

/** One line for each thing that is granted, for comparing. */
export function accessLines(access: ToolAccess): string[] {
  return grantsOf(access).flatMap(({ label, only, except }) =>
    only
      ? only.toSorted().map((name) => `${label}: ${name}`)
      : `${label}: all tools${except.length > 0 ? ` but ${except.join(", ")}` : ""}`,
  );
}
