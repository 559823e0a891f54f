import { randomUUID } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, isAbsolute, join } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import pLimit from "p-limit";
import { limits } from "../../workers/platform/limits.ts";
import { unlessAborted } from "../../workers/platform/patience.ts";
import type { InstallSummary, Materials } from "../../workers/runner/protocol.ts";
import type { Mirrors } from "../git/mirrors.ts";
import { namesIn, remove, removeWritten } from "../host/files.ts";
import type { Host } from "../host/host.ts";
import { Log } from "../processes/log.ts";
import { Refused, refusalOf } from "../refusal.ts";
import { build, type InstallNote } from "./build.ts";
import type { Recipe } from "./recipes.ts";
import { Workshop } from "./workshop.ts";
import { NOTE, putBack, RESTORED } from "./written.ts";

export type Install = InstallNote & Pick<Recipe, "key" | "argsTaken">;

type Asker = { materials: Materials | undefined; signal: AbortSignal; onStep(step: string): void };
type Work = { done: Promise<InstallNote>; stop: AbortController; step: string; askers: Set<Asker> };

const AT_ONCE = 3;

/** The install is not on the disk, and making it takes what only the Worker has. */
export class NeedsMaterials extends Error {
  readonly installKey: string;

  constructor(installKey: string) {
    super("The install needs its materials.");
    this.installKey = installKey;
  }
}

/** Every server's installs: a cache on the disk, by server and key. */
export class Installs {
  readonly #host: Host;
  readonly #mirrors: Mirrors;
  readonly #inTurn = pLimit(AT_ONCE);
  readonly #servers = new Map<string, { log: Log; works: Map<string, Work>; clearing?: Promise<unknown> }>();

  constructor(host: Host, mirrors: Mirrors) {
    this.#host = host;
    this.#mirrors = mirrors;
  }

  /** An install goes on when its asker gives up, since a changed credential or argument needs the same one. */
  async ensure(serverId: string, recipe: Recipe, asker: Asker): Promise<Install> {
    const { key, argsTaken } = recipe;
    const server = this.#servers.get(serverId) ?? {
      log: new Log(),
      works: new Map<string, Work>(),
      clearing: undefined,
    };
    this.#servers.set(serverId, server);
    await server.clearing;
    const earlier = server.works.get(key);
    const finished = earlier ? undefined : await this.#read(serverId, key);
    if (finished) return { ...finished, key, argsTaken };

    asker.signal.throwIfAborted();
    const work = earlier ?? server.works.get(key) ?? this.#begin(serverId, recipe, asker.materials, server);
    work.askers.add(asker);
    asker.onStep(work.step);
    return { ...(await unlessAborted(asker.signal, work.done)), key, argsTaken };
  }

  /** Gives up and deletes a server's other installs. */
  keepOnly(serverId: string, keys: (string | undefined)[]): void {
    const server = this.#servers.get(serverId);
    const clear = async (): Promise<void> => {
      await this.#stop(serverId, keys);
      const present = await namesIn(this.#folder(serverId));
      for (const key of present) if (!keys.includes(key)) await removeWritten(this.#folder(serverId, key));
    };
    if (server) server.clearing = Promise.resolve(server.clearing).then(clear).catch(refusalOf);
  }

  async forget(serverId: string): Promise<void> {
    await Promise.all([this.#stop(serverId, []), this.#servers.get(serverId)?.clearing]);
    this.#servers.delete(serverId);
  }

  async takeBundle(serverId: string, bundleId: string, zip: Readable): Promise<void> {
    const file = this.#bundleFile(serverId, bundleId);
    const partial = `${file}.${randomUUID()}`;
    await mkdir(dirname(file), { recursive: true });
    await pipeline(zip, createWriteStream(partial));
    await rename(partial, file);
  }

  logOf(serverId: string): Log | undefined {
    return this.#servers.get(serverId)?.log;
  }

  async lockOf(serverId: string, key: string): Promise<string> {
    const lock = (await this.#read(serverId, key))?.lock;
    if (lock) return lock;
    throw new Refused("outdated", "The server's install was replaced just now. Try again.");
  }

  /** Of the latest. */
  async summaryOf(serverId: string): Promise<InstallSummary | null> {
    const all = await Promise.all((await namesIn(this.#folder(serverId))).map((key) => this.#read(serverId, key)));
    const summaries = all.flatMap((finished) => finished?.summary ?? []);
    return summaries.sort((a, b) => b.installedAt.localeCompare(a.installedAt))[0] ?? null;
  }

  #begin(
    serverId: string,
    recipe: Recipe,
    materials: Materials | undefined,
    server: { log: Log; works: Map<string, Work> },
  ): Work {
    if (materials === undefined) throw new NeedsMaterials(recipe.key);
    const stop = new AbortController();
    const onStep = (step: string): void => {
      work.step = step;
      for (const asker of work.askers) asker.onStep(step);
    };
    const making = this.#inTurn(() => this.#make(serverId, recipe, materials, { log: server.log, stop, onStep }));
    const work: Work = {
      done: making.finally(() => server.works.delete(recipe.key)),
      stop,
      step: "Waiting for other installs",
      askers: new Set(),
    };
    server.works.set(recipe.key, work);
    return work;
  }

  async #make(
    serverId: string,
    recipe: Recipe,
    materials: Materials,
    { stop, ...rest }: { log: Log; stop: AbortController; onStep(step: string): void },
  ): Promise<InstallNote> {
    stop.signal.throwIfAborted();
    const tooSlow = new Refused(
      "install_failed",
      `The install did not finish within ${limits.installSeconds / 60} minutes.`,
    );
    const timer = setTimeout(() => stop.abort(tooSlow), limits.installSeconds * 1000);
    const root = this.#folder(serverId, recipe.key);
    const [folder, scratch] = [join(root, "files"), join(root, "scratch")];
    try {
      await removeWritten(root);
      for (const each of [folder, scratch]) await mkdir(each, { recursive: true, mode: 0o700 });
      const workshop = new Workshop({ host: this.#host, folder, scratch, signal: stop.signal, ...rest });
      const bundleFile = (id: string): string => this.#bundleFile(serverId, id);
      const finished = await build(workshop, recipe, materials, { mirrors: this.#mirrors, bundleFile });
      await removeWritten(scratch);
      await writeFile(join(root, NOTE), JSON.stringify(finished));
      await putBack(this.#host.path("servers", serverId, RESTORED, recipe.key), folder);
      return finished;
    } catch (error) {
      await removeWritten(root);
      throw error;
    } finally {
      clearTimeout(timer);
      if (recipe.code?.kind === "bundle") await remove(this.#bundleFile(serverId, recipe.code.bundleId));
    }
  }

  /** Undefined too for an install that was moved, partly wiped, or made with programs that have since changed. */
  async #read(serverId: string, key: string): Promise<InstallNote | undefined> {
    const root = this.#folder(serverId, key);
    const note: InstallNote | undefined = await readFile(join(root, NOTE), "utf8")
      .then(JSON.parse)
      .catch(() => undefined);
    if (note?.folder !== join(root, "files") || note.nodeAbi !== process.versions.modules) return undefined;
    return [note.folder, ...(note.start ?? [])].filter(isAbsolute).every(existsSync) ? note : undefined;
  }

  async #stop(serverId: string, but: (string | undefined)[]): Promise<void> {
    const works = [...(this.#servers.get(serverId)?.works ?? [])].filter(([key]) => !but.includes(key));
    for (const [, { stop }] of works) stop.abort(new Refused("outdated", "The install is no longer needed."));
    // One that is still waiting for its turn has touched nothing.
    await Promise.allSettled(works.map(([key, { done }]) => existsSync(this.#folder(serverId, key)) && done));
  }

  #folder(serverId: string, ...key: string[]): string {
    return this.#host.path("servers", serverId, "installs", ...key);
  }

  #bundleFile(serverId: string, bundleId: string): string {
    return this.#host.path("servers", serverId, `${bundleId}.zip`);
  }
}
