import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Request, Response } from "miniflare";
import { SyncClientId, SyncOrder } from "../../workers/connect/sync/schemas.ts";
import { clientsOf } from "../sync/clients.ts";
import { Keeper } from "../sync/keeper.ts";
import { httpOrigin } from "./addresses.ts";
import type { Settings } from "./settings.ts";

/** `answer` serves the Worker's binding `CLIENT_SYNC`. */
export type ClientSync = Disposable & { answer(request: Request): Promise<Response> };

const LOOK_EVERY_MS = 1000;

/** The launcher asks the Worker what has changed, so that saving a record neither waits for a file nor hears of it. */
export function startClientSync(settings: Settings): ClientSync {
  const place = { url: new URL(httpOrigin(settings)).origin, folder: join(settings.dataDir, "sync") };
  const clients = clientsOf(process.env);
  const keepers = new Map(SyncClientId.options.map((id) => [id, new Keeper(id, clients[id], place)]));
  let isStopped = false;

  async function keepLooking(): Promise<void> {
    for (; !isStopped; await sleep(LOOK_EVERY_MS)) for (const keeper of keepers.values()) await keeper.look();
  }
  void keepLooking();

  return {
    async answer(request) {
      if (request.method === "GET") return Response.json([...keepers.values()].map((keeper) => keeper.view()));
      const order = SyncOrder.parse(await request.json());
      try {
        return Response.json(await keepers.get(order.id)?.obey(order));
      } catch (error) {
        return new Response(`The choice was not stored. ${(error as Error).message}`, { status: 500 });
      }
    },
    [Symbol.dispose]() {
      isStopped = true;
    },
  };
}
