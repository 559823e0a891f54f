import { limits } from "../../platform/limits.ts";

/** A client's listening stream. `deliver` gets the whole list, and returns the URIs that their servers have refused. */
export type Follower = { deliver(uris: string[]): Promise<string[]>; finished(): Promise<void> };

export type Subscribing = "subscribed" | "refused" | "too_many";

/** What a legacy client has subscribed to. It outlasts the client's streams. A scope stands for an endpoint. */
export class StoredSubscriptions {
  readonly #kv: SyncKvStorage;
  readonly #followers = new Map<string, Follower>();

  constructor(kv: SyncKvStorage) {
    this.#kv = kv;
  }

  of(scope: string): string[] {
    return this.#kv.get<string[]>(keyOf(scope)) ?? [];
  }

  /** A message goes out on one stream only, so the newest takes over. */
  async follow(scope: string, follower: Follower): Promise<void> {
    void this.#tell(scope, []);
    this.#followers.set(scope, follower);
    await this.#tell(scope, this.of(scope));
    await follower.finished().catch(() => undefined);
    if (this.#followers.get(scope) === follower) this.#followers.delete(scope);
  }

  /** With a stream open, this returns once the server has been asked. */
  async add(scope: string, uri: string): Promise<Subscribing> {
    const uris = [...new Set([...this.of(scope), uri])];
    if (uris.length > limits.subscriptionsPerClient) return "too_many";
    this.#kv.put(keyOf(scope), uris);
    if (!(await this.#tell(scope, uris)).includes(uri)) return "subscribed";
    await this.remove(scope, uri);
    return "refused";
  }

  async remove(scope: string, uri: string): Promise<void> {
    const before = this.of(scope);
    if (!before.includes(uri)) return;
    const uris = before.filter((each) => each !== uri);
    this.#kv.put(keyOf(scope), uris);
    await this.#tell(scope, uris);
  }

  /** A stream that has died refuses nothing, and its successor reads the list afresh. */
  #tell(scope: string, uris: string[]): Promise<string[]> {
    return Promise.resolve(this.#followers.get(scope)?.deliver(uris) ?? []).catch(() => []);
  }
}

function keyOf(scope: string): string {
  return `subscriptions ${scope}`;
}
