// Tells the hooks of requests that work, and keeps count of the replies.
import type { Json } from "../support/patchbay.ts";
import type { World } from "./world.ts";

/** A request that works. What it leaves out comes from the world: the records of its path, and the owner. */
export type Request = {
  path?: Record<string, string>;
  query?: Record<string, string>;
  body?: unknown;
  /** In base64, for a form's field `file`. */
  file?: string;
  headers?: Record<string, string>;
  /** In place of the operation's own. */
  url?: string;
};

/** By operation. A function is called again after each success, so what it makes may be used up. */
export type Scenes = Record<string, Request | Request[] | (() => Request | Request[] | Promise<Request | Request[]>)>;

type Replied = { operation: string; status: number; text: string };

/** Teams come before their agents, and what uses a repository before it. */
const LIMITED = ["teams", "agents", "workflows", "mcp/servers", "workspaces", "repos", "webhooks", "providers"];
/** So many new records of a kind stay, for the lists to show. */
const KEPT = 2;
const CHANGES_BETWEEN_SWEEPS = 12;

export async function createStage(world: World, operations: string[], scenes: Scenes) {
  const unknown = Object.keys(scenes).filter((name) => !operations.includes(name));
  if (unknown.length > 0) throw new Error(`The document has no ${unknown.join(", ")}.`);
  const statuses: Record<string, number[]> = {};
  const firstReplies: Record<string, string> = {};
  let current: { operation: string; requests: Request[] } | undefined;

  async function requestsFor(operation: string): Promise<Request[]> {
    const scene = scenes[operation] ?? {};
    const [, collection = "", parameter] = /^\w+ (.*?)\/\{(\w+)\}/.exec(operation) ?? [];
    const paths = parameter ? world.records[collection]?.map((value) => ({ [parameter]: value })) : undefined;
    return [typeof scene === "function" ? await scene() : scene]
      .flat()
      .flatMap((request) => (request.path || !paths ? request : paths.map((path) => ({ ...request, path }))));
  }

  async function pathsOf(kind: string): Promise<string[]> {
    const key = operations.includes(`DELETE /api/${kind}/{id}`) ? "id" : "name";
    return (await world.read(`/api/${kind}`)).map((record: Json) => `/api/${kind}/${record[key]}`);
  }
  const seeded = new Set((await Promise.all(LIMITED.map(pathsOf))).flat());
  let changes = 0;

  /** Or the organization would reach its limits, and refuse whatever came later. */
  async function sweep(): Promise<void> {
    for (const kind of LIMITED) {
      const surplus = (await pathsOf(kind)).filter((path) => !seeded.has(path)).slice(KEPT);
      for (const path of surplus)
        await world.patchbay.api("DELETE", path, kind === "teams" ? { unassignAgents: true } : undefined);
    }
  }

  return {
    statuses,
    firstReplies,
    async next({ operation }: Json) {
      if (current?.operation !== operation) current = { operation, requests: await requestsFor(operation) };
      return { requests: current?.requests, callers: world.callers, references: world.references };
    },
    async replied({ operation, status, text }: Replied) {
      statuses[operation] ??= [];
      statuses[operation].push(status);
      firstReplies[operation] ??= `${status} ${text.slice(0, 300)}`;
      if (status === 429) world.forgetAttempts();
      if (status >= 400) return {};
      current = undefined;
      if (!operation.startsWith("GET") && ++changes % CHANGES_BETWEEN_SWEEPS === 0) await sweep();
      return {};
    },
  };
}
