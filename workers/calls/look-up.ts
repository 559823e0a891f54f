import { type Access, BUILT_IN, serverNamed, type ToolSource } from "../access/index.ts";
import { type Entry, findQualified, loadCatalog, type NamedKind, splitName } from "../catalog/index.ts";
import type { Env } from "../platform/env.ts";
import { loadBuiltIns } from "./built-in.ts";
import { standInFor } from "./login-tool.ts";

/** By a wire name or a full name. Whether the caller may use what is found is still to be decided. */
export async function lookUpQualified(
  env: Env,
  access: Access,
  kind: NamedKind,
  name: string,
): Promise<{ server?: ToolSource; entry?: Entry }> {
  const serverName = splitName(name)?.serverName ?? "";
  if (serverName === BUILT_IN.name) {
    return { server: BUILT_IN, entry: findQualified((await loadBuiltIns()).catalog, kind, name) };
  }
  const server = serverNamed(access, serverName);
  if (server === undefined) return {};
  return { server, entry: findQualified(await loadCatalog(env, server), kind, name) ?? standInFor(server, kind, name) };
}
