import { LRUCache } from "lru-cache";
import type { Runtime } from "../../platform/env.ts";
import { logFault } from "../../platform/errors.ts";
import { limits } from "../../platform/limits.ts";
import { unlessAborted } from "../../platform/patience.ts";
import { RunnerError, runnerFetch } from "../../runner/index.ts";
import type { StdioConnection } from "../connection.ts";
import { EventReader, parseServerMessage } from "../events.ts";
import { cancelled, UpstreamFailure } from "../failures.ts";
import { eraOf, isListChange, type Reply } from "../protocol.ts";
import type { Session } from "../session.ts";
import type { Handshake } from "../shared-session/session-store.ts";
import { type Exchange, listenRequest, type ServerMessage, type Wire } from "../wire.ts";
import { startAndList, startProcess } from "./start.ts";
import { asFailure, readStream, StdioWire } from "./wire.ts";

/** After a call, changed lists are watched for. It must end well within the 30 s that work may outlast a reply. */
const WATCH_FOR_MS = 15_000;
const WATCH_EVERY_MS = 10_000;
const RELIST_EVERY_MS = 1000;
const RETRY_MS = 5000;

const known = new LRUCache<string, { handshake: Handshake; watchedAt: number; relistedAt: number }>({ max: 10_000 });

/** An isolate's view of a process. The runner holds the session, so no Durable Object is needed for it. */
export class StdioSession implements Session {
  readonly connection: StdioConnection;
  readonly #runtime: Runtime;
  readonly #memberId: string;
  readonly #name: string;

  constructor(runtime: Runtime, connection: StdioConnection, memberId: string) {
    this.connection = connection;
    this.#runtime = runtime;
    this.#memberId = memberId;
    this.#name = `${connection.serverId}/${connection.connectionVersion}/${connection.launch.instance}`;
  }

  handshake(
    signal: AbortSignal,
    lost?: Handshake,
    onProgress?: (step: string) => void,
  ): Handshake | Promise<Handshake> {
    const handshake = known.get(this.#name)?.handshake;
    if (handshake !== undefined && handshake.id !== lost?.id) return handshake;
    const patience = { waitSeconds: limits.startWaitSeconds, signal, onProgress };
    return startProcess(this.#runtime.env, this.connection, patience).then(({ id, overview: { protocolVersion } }) => {
      const started = { id, protocolVersion };
      known.set(this.#name, { watchedAt: 0, relistedAt: 0, ...known.get(this.#name), handshake: started });
      return started;
    });
  }

  wire({ id, protocolVersion }: Handshake): Wire {
    if (this.#isDue("watchedAt", WATCH_EVERY_MS))
      this.#runtime.waitUntil(this.#watch(AbortSignal.timeout(WATCH_FOR_MS)));
    return new StdioWire(this.#runtime.env, this.connection, { id, era: eraOf(protocolVersion) }, this.#memberId);
  }

  /** Only a listening client attends. It starts no process, and wakes no container. */
  attend(_callId: string | undefined, onMessage: (message: ServerMessage) => void): () => void {
    const leaving = new AbortController();
    const keepWatching = async ({ signal }: AbortController): Promise<void> => {
      while (!signal.aborted) {
        await this.#watch(signal, onMessage);
        await unlessAborted(signal, scheduler.wait(RETRY_MS)).catch(() => undefined);
      }
    };
    this.#runtime.waitUntil(keepWatching(leaving));
    return () => leaving.abort(cancelled());
  }

  async subscribe({ id, protocolVersion }: Handshake, uris: string[], exchange: Exchange): Promise<Reply> {
    const path = `/processes/${id}/subscriptions?era=${eraOf(protocolVersion)}`;
    const request = listenRequest({ resourceSubscriptions: uris });
    const body = JSON.stringify(request);
    const response = await runnerFetch(this.#runtime.env, this.connection, path, {
      method: "POST",
      body,
      signal: exchange.signal,
    }).catch((error) => Promise.reject(asFailure(error)));
    return readStream(response, request.id, exchange);
  }

  refreshCatalog(): void {
    if (this.#isDue("relistedAt", RELIST_EVERY_MS)) this.#runtime.waitUntil(this.#relist());
  }

  #isDue(chore: "watchedAt" | "relistedAt", everyMs: number): boolean {
    const entry = known.get(this.#name);
    if (entry === undefined || Date.now() - entry[chore] < everyMs) return false;
    entry[chore] = Date.now();
    return true;
  }

  /** Hears what the process says outside any call. The runner keeps a change notice until somebody is there for it. */
  async #watch(signal: AbortSignal, onMessage?: (message: ServerMessage) => void): Promise<void> {
    const { serverId, launch } = this.connection;
    const query = `version=${launch.version}&member=${onMessage ? this.#memberId : ""}`;
    const path = `/servers/${serverId}/instances/${launch.instance}/events?${query}`;
    try {
      const events = new EventReader(
        await runnerFetch(this.#runtime.env, this.connection, path, { signal, wake: false }),
      );
      for (let event = await events.next(); event !== undefined; event = await events.next()) {
        const message = parseServerMessage(event.data);
        if (message.kind !== "notification") continue;
        if (isListChange(message)) await this.#relist();
        else onMessage?.(message);
      }
    } catch (error) {
      if (!(error instanceof UpstreamFailure || error instanceof RunnerError)) logFault("watching a process", error);
    }
  }

  async #relist(): Promise<void> {
    try {
      await startAndList(this.#runtime.env, this.connection, { waitSeconds: 1 });
    } catch (error) {
      // The stored catalog stands until the server can be listed again.
      if (!(error instanceof UpstreamFailure)) logFault("refreshing a catalog", error);
    }
  }
}
