import type { ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { LRUCache } from "lru-cache";
import { limits } from "../../workers/platform/limits.ts";
import type { RepositoryAccess } from "../../workers/runner/protocol.ts";
import type {
  ChangesRequest,
  OperationRequest,
  ReadingRequest,
  RestoreRequest,
} from "../../workers/runner/workspace-protocol.ts";
import type { Git } from "../git/git.ts";
import type { Mirrors } from "../git/mirrors.ts";
import { SCAN_MS } from "../git/tree.ts";
import type { Handler } from "../routes.ts";
import { look } from "./reading.ts";
import type { Workspaces } from "./workspaces.ts";

export function workspaceRoutes(mirrors: Mirrors, workspaces: Workspaces): Record<string, Handler> {
  const headsOfReaders = new LRUCache<string, string>({ max: 1000 });
  return {
    "POST /readings": async ({ request, response }) => {
      const { repository, readerId, operation } = (await json(request)) as ReadingRequest;
      const read = (git: Git, head: string): Promise<object> => {
        headsOfReaders.set(readerId, head);
        return look({ git, head }, operation);
      };
      const extent = { depth: limits.historyCommits, known: headsOfReaders.get(readerId) };
      return mirrors.atHead(repository, forAWhile(response), read, extent);
    },
    "POST /workspace-bases": async ({ request, response }) => {
      await workspaces.sendBase((await json(request)) as RepositoryAccess, response, forAWhile(response));
      return undefined;
    },
    "POST /workspaces/:id/operations": async ({ request, response }, id) => {
      const left = untilClosed(response);
      return workspaces.operate(id, (await json(request)) as OperationRequest, left);
    },
    "POST /workspaces/:id/changes": async ({ request, response }, id) => {
      await workspaces.sendChanges(id, (await json(request)) as ChangesRequest, response);
      return undefined;
    },
    "PUT /workspaces/:id/packs": ({ request, response }, id) =>
      workspaces.takePack(id, request, forAWhile(response)).then(() => ({})),
    "POST /workspaces/:id/restore": async ({ request }, id) =>
      workspaces.restore(id, (await json(request)) as RestoreRequest).then(() => ({})),
  };
}

/** The Worker cancels by hanging up. */
function untilClosed(response: ServerResponse): AbortSignal {
  const controller = new AbortController();
  response.on("close", () => controller.abort());
  return controller.signal;
}

function forAWhile(response: ServerResponse): AbortSignal {
  return AbortSignal.any([untilClosed(response), AbortSignal.timeout(SCAN_MS)]);
}
