import type { IncomingMessage, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { waitAtMost } from "../workers/platform/patience.ts";
import type {
  AgentFilesRequest,
  Holdings,
  Leftovers,
  RunnerStatus,
  ScanRequest,
  StartEvent,
  StartRequest,
} from "../workers/runner/protocol.ts";
import { readAgentFiles } from "./git/agent-files.ts";
import type { Mirrors } from "./git/mirrors.ts";
import { scan } from "./git/scan.ts";
import type { Host } from "./host/host.ts";
import { type Installs, NeedsMaterials } from "./installs/installs.ts";
import type { ListenRequest } from "./processes/subscriptions.ts";
import type { Supervisor } from "./processes/supervisor.ts";
import { Refused } from "./refusal.ts";
import { openEvents, recipientFor, sendEvent } from "./replies.ts";
import { workspaceRoutes } from "./workspaces/routes.ts";
import type { Workspaces } from "./workspaces/workspaces.ts";

export type Parts = {
  host: Host;
  mirrors: Mirrors;
  installs: Installs;
  supervisor: Supervisor;
  workspaces: Workspaces;
};

type Exchange = { request: IncomingMessage; response: ServerResponse; query: URLSearchParams };

/** Returns the answer's JSON, or nothing if it answers by itself. */
export type Handler = (exchange: Exchange, ...ids: string[]) => Promise<object | undefined> | object | undefined;

const DONE = {};
const PROGRESS_EVERY_MS = 1000;

export function routesOf({ host, mirrors, installs, supervisor, workspaces }: Parts): Record<string, Handler> {
  return {
    "POST /processes/:id": ({ request, response, query }, id) => {
      const chunks: Buffer[] = [];
      request.on("data", (chunk) => chunks.push(chunk));
      request.on("end", () => {
        const message = {
          text: Buffer.concat(chunks).toString(),
          callId: query.get("call"),
          memberId: query.get("member"),
        };
        response.on("close", supervisor.deliver(id, message, recipientFor(response)));
      });
      return undefined;
    },

    "POST /processes/:id/subscriptions": async ({ request, response, query }, id) => {
      const listen = (await json(request)) as ListenRequest;
      const subscriptions = supervisor.subscriptionsOf(id);
      if (response.destroyed) return undefined;
      openEvents(response);
      const outlet = { hear: recipientFor(response).hear, end: () => void response.end() };
      response.on("close", subscriptions.add(query.get("era") === "modern" ? "modern" : "legacy", listen, outlet));
      return undefined;
    },

    "POST /servers/:id/start": async ({ request, response }, id) => {
      await followStart(supervisor, id, (await json(request)) as StartRequest, response);
      return undefined;
    },
    "DELETE /servers/:id/holds/:hold": ({ query }, id, hold) =>
      supervisor.release(id, hold, query.get("mute") === "true").then(() => DONE),
    "GET /servers/:id": ({ query }, id) =>
      supervisor.report(id, query.get("instance") ?? "", query.get("trial") === "true"),
    "GET /servers/:id/instances/:instance/events": ({ response, query }, id, instance) => {
      openEvents(response);
      const listener = {
        memberId: query.get("member"),
        version: Number(query.get("version")),
        hear: recipientFor(response).hear,
      };
      response.on("close", supervisor.listeners.add(`${id}/${instance}`, listener));
      return undefined;
    },

    "GET /servers/:id/locks/:key": async (_, id, key) => ({ lock: await installs.lockOf(id, key) }),
    "PUT /servers/:id/bundles/:bundle": ({ request }, id, bundleId) =>
      installs.takeBundle(id, bundleId, request).then(() => DONE),
    "POST /scans": async ({ request }) => scan(mirrors, (await json(request)) as ScanRequest),
    "POST /agent-files": async ({ request }) => readAgentFiles(mirrors, (await json(request)) as AgentFilesRequest),
    ...workspaceRoutes(mirrors, workspaces),

    "GET /status": (): RunnerStatus => ({
      confinementProblem: host.confinementProblem,
      keepsFiles: host.settings.keepsFiles,
      readsLocalFolders: host.settings.patchbayDataDir !== undefined,
      runsCommands: host.runsCommands,
    }),
    "GET /holdings": async (): Promise<Holdings> => ({
      servers: await supervisor.holdings(),
      repositories: await mirrors.ids(),
      workspaces: await workspaces.ids(),
    }),
    "POST /leftovers": async ({ request }) => {
      const { repositories = [], workspaces: gone = [], ...rest } = (await json(request)) as Partial<Leftovers>;
      await Promise.all([
        supervisor.discard(rest),
        ...repositories.map((id) => mirrors.remove(id)),
        ...gone.map((id) => workspaces.remove(id)),
      ]);
      return DONE;
    },
  };
}

/** Reports on a start until it is over or the wait is. The start goes on without its audience. */
async function followStart(
  supervisor: Supervisor,
  id: string,
  request: StartRequest,
  response: ServerResponse,
): Promise<void> {
  const send = (event: StartEvent): void => sendEvent(response, JSON.stringify(event));
  const slot = supervisor.slotFor(id, request.launch);
  if (request.isCheck && slot.version === undefined && supervisor.isFull) {
    throw new Refused("runner_full", "The runner has no room for another process.");
  }
  const starting = slot.start(request);
  openEvents(response);
  const ticker = setInterval(() => send({ event: "progress", step: slot.step ?? "Starting" }), PROGRESS_EVERY_MS);
  try {
    const isOver = await waitAtMost(request.waitSeconds * 1000, starting);
    send(isOver ? { event: "started", ...(await starting) } : { event: "waiting", step: slot.step ?? "Starting" });
  } catch (error) {
    if (!(error instanceof NeedsMaterials)) throw error;
    send({ event: "needs", installKey: error.installKey });
  } finally {
    clearInterval(ticker);
  }
  response.end();
}
