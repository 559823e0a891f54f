import { type Access, BUILT_IN } from "../access/index.ts";
import { buildCatalog, type Catalog, type Entry } from "../catalog/index.ts";
import type { Runtime } from "../platform/env.ts";
import type { JsonObject } from "../platform/json.ts";
import { callHooks } from "./hooks.ts";

/** One of Patchbay's own tools. */
export type BuiltInTool = {
  /** As it is listed, under its own name. */
  definition: JsonObject & { name: string };
  role: Exclude<Entry["role"], "logsIn" | undefined>;
  needs?: Entry["needs"];
  /** In an execution, making the call again does no harm: it may then pause, and it survives a crash. */
  isRepeatable?: boolean;
  /** The result for arguments that cannot work, so that nobody is asked to approve them. */
  refuse(input: unknown): JsonObject | undefined;
  /** The tool's result. A refusal is a result too. */
  run(runtime: Runtime, access: Access, input: unknown): Promise<JsonObject>;
};

type BuiltIns = { catalog: Catalog; tools: Map<string, BuiltInTool> };

let builtIns: BuiltIns | undefined;

/** Loaded on first use, so that an isolate which only forwards calls never builds their schemas. */
export async function loadBuiltIns(): Promise<BuiltIns> {
  builtIns ??= index((await callHooks.loadBuiltInTools?.()) ?? []);
  return builtIns;
}

function index(list: BuiltInTool[]): BuiltIns {
  const tools = new Map(list.map((tool) => [tool.definition.name, tool]));
  const rows = list.map(({ definition }) => ({ name: definition.name, json: JSON.stringify(definition) }));
  const catalog = buildCatalog(
    BUILT_IN.name,
    undefined,
    rows.map((row) => ({ ...row, kind: "tools", problem: null })),
  );
  for (const entry of catalog.entries.tools) {
    const { role, needs } = tools.get(entry.name) ?? {};
    Object.assign(entry, { role, needs });
  }
  return { catalog, tools };
}
