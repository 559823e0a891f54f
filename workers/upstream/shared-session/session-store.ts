import type { Env } from "../../platform/env.ts";
import { type SealContext, seal, unseal } from "../../platform/sealing.ts";
import { DAY_MS } from "../../platform/time.ts";
import type { Connection } from "../connection.ts";
import type { Overview } from "../handshake.ts";

/** A finished handshake. `id` tells it from the next one, when several callers report the same loss. */
export type Handshake = { id: string; protocolVersion: string; sessionId?: string; openedAt?: number };
type StoredSession = { handshake: Handshake; overview: Overview };

const KEY = "session";
const KEPT_FOR_MS = DAY_MS;

/** Keeps an HTTP session over the object's evictions, sealed, since a session id can act as a credential. */
export class SessionStore {
  readonly #env: Env;
  readonly #storage: DurableObjectStorage;

  constructor(env: Env, storage: DurableObjectStorage) {
    this.#env = env;
    this.#storage = storage;
  }

  /** A session that no longer opens, after a change of keys, is as good as none: the handshake is made again. */
  async load(connection: Connection): Promise<StoredSession | undefined> {
    const sealed = this.#storage.kv.get<string>(KEY);
    if (sealed === undefined) return undefined;
    return unseal(this.#env, contextOf(connection), sealed).then(JSON.parse, () => undefined);
  }

  async save(connection: Connection, session: StoredSession): Promise<void> {
    this.#storage.kv.put(KEY, await seal(this.#env, contextOf(connection), JSON.stringify(session)));
    await this.keep();
  }

  /** Puts off the alarm that deletes an unused session. */
  keep(): Promise<void> {
    return this.#storage.setAlarm(Date.now() + KEPT_FOR_MS);
  }
}

function contextOf({ organizationId, serverId }: Connection): SealContext {
  return { purpose: "upstream-session", organizationId, recordId: serverId, field: KEY };
}
