import { rmSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import type {
  SyncClientId,
  SyncedClient,
  SyncOrder,
  SyncReceipt,
  SyncResult,
  SyncSource,
} from "../../workers/connect/sync/schemas.ts";
import { writePrivate } from "../client/private-file.ts";
import { LaunchError } from "../launcher/errors.ts";
import { type Choice, readChoice, writeChoice } from "./choice.ts";
import type { SyncClient } from "./clients.ts";
import { readKeyFile } from "./key-file.ts";
import { chosenServers, synchronize } from "./synchronize.ts";

const ANSWER_MS = 10_000;
const RETRY_MS = 5000;
const KEY_GONE = "Its key has been revoked or lost. Synchronize it again, which makes a new one.";

/** Keeps one client's file current for the launcher. Nothing that goes wrong here reaches a server's record. */
export class Keeper {
  readonly #id: SyncClientId;
  readonly #client: SyncClient;
  readonly #url: string;
  readonly #keyFile: string;
  readonly #choiceFile: string;
  #choice: Choice | undefined;
  #lastResult: SyncResult | null = null;
  /** The revision that the file was last made to match. */
  #revision: number | undefined;
  readonly #inTurn = pLimit(1);

  constructor(id: SyncClientId, client: SyncClient, { url, folder }: { url: string; folder: string }) {
    this.#id = id;
    this.#client = client;
    this.#url = url;
    this.#keyFile = join(folder, `${id}.key`);
    this.#choiceFile = join(folder, `${id}.json`);
    this.#choice = readChoice(this.#choiceFile);
  }

  view(): SyncedClient {
    const { label, file } = this.#client;
    const choice = { enabled: this.#choice !== undefined, all: this.#choice?.all ?? false };
    return { id: this.#id, label, file, found: this.#client.isInstalled(), ...choice, lastResult: this.#lastResult };
  }

  /** Synchronizes if anything was saved since the last time, or if that failed a while ago. */
  look(): Promise<void> {
    return this.#inTurn(() => this.#look());
  }

  obey({ key, all = this.#choice?.all ?? false }: SyncOrder): Promise<SyncReceipt> {
    return this.#inTurn(async () => {
      const former = this.#choice;
      const choice = key && { keyId: key.id, all, url: former?.url ?? this.#url };
      if (key) writePrivate(this.#keyFile, `${key.key}\n`);
      else rmSync(this.#keyFile, { force: true });
      this.#choose(choice);
      this.#revision = undefined;
      if (choice) await this.#look();
      else if (former) this.#record(() => this.#write(former.url, []));
      return { client: this.view(), formerKeyId: former?.keyId };
    });
  }

  async #look(): Promise<void> {
    const choice = this.#choice;
    if (choice === undefined) return;
    const source = await this.#readSource();
    if (source === "unreached") return;
    if (source === "refused") return this.#record(() => ({ status: "failed", reason: KEY_GONE }));
    const last = this.#lastResult;
    const isSettled = last?.status === "synchronized" && last.entries?.clashes.length === 0;
    if (source.revision === this.#revision && (isSettled || Date.now() < Date.parse(last?.at ?? "") + RETRY_MS)) return;

    this.#revision = source.revision;
    this.#record(() => {
      if (!this.#client.isInstalled()) return { status: "skipped", reason: `${this.#client.label} was not found.` };
      if (choice.url !== this.#url) {
        this.#write(choice.url, []);
        this.#choose({ ...choice, url: this.#url });
      }
      return this.#write(this.#url, chosenServers(source.servers, choice.all));
    });
  }

  async #readSource(): Promise<SyncSource | "refused" | "unreached"> {
    const headers = { authorization: `Bearer ${readKeyFile(this.#keyFile) ?? ""}` };
    try {
      const response = await fetch(`${this.#url}/api/sync/source`, { headers, signal: AbortSignal.timeout(ANSWER_MS) });
      const source = (await response.json()) as SyncSource;
      if (response.ok) return source;
      return response.status === 401 ? "refused" : "unreached";
    } catch {
      return "unreached";
    }
  }

  #write(url: string, servers: string[]): Omit<SyncResult, "at"> {
    const { outcome } = synchronize(this.#client, { url, servers, keyFile: this.#keyFile });
    return { status: "synchronized", entries: outcome };
  }

  #record(attempt: () => Omit<SyncResult, "at">): void {
    const at = new Date().toISOString();
    try {
      this.#lastResult = { at, ...attempt() };
    } catch (error) {
      const reason = error instanceof LaunchError ? error.message : `Synchronization failed: ${error}`;
      this.#lastResult = { at, status: "failed", reason };
    }
  }

  #choose(choice: Choice | undefined): void {
    writeChoice(this.#choiceFile, choice);
    this.#choice = choice;
  }
}
