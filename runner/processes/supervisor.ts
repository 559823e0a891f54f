import {
  type Holdings,
  type Launch,
  type Leftovers,
  type ProcessReport,
  TRIAL_INSTANCE,
} from "../../workers/runner/protocol.ts";
import { namesIn, removeWritten } from "../host/files.ts";
import type { Host } from "../host/host.ts";
import type { Installs } from "../installs/installs.ts";
import { Refused } from "../refusal.ts";
import { Listeners } from "./listeners.ts";
import { type Delivery, GONE, type Recipient, type Session } from "./session.ts";
import { OUTDATED, Slot } from "./slot.ts";
import type { Subscriptions } from "./subscriptions.ts";

type Server = { version: number; slots: Map<string, Slot> };

const IDLE_LOOK_MS = 1000;

/** All of the runner's processes. */
export class Supervisor {
  readonly listeners = new Listeners();
  readonly #host: Host;
  readonly #installs: Installs;
  readonly #servers = new Map<string, Server>();
  readonly #sessions = new Map<string, Session>();
  /** Ids of deleted servers and ended logins. An isolate that has not heard yet must not bring them back. */
  readonly #ended = new Set<string>();
  /** Processes that are starting, running or stopping. */
  #roomsTaken = 0;

  constructor(host: Host, installs: Installs) {
    this.#host = host;
    this.#installs = installs;
    setInterval(() => {
      const longAgo = Date.now() - host.settings.idleSeconds * 1000;
      for (const slot of this.#idleSlots()) if ((slot.session?.usedAt ?? 0) < longAgo) void slot.vacate();
    }, IDLE_LOOK_MS);
  }

  get isFull(): boolean {
    return this.#roomsTaken >= this.#host.settings.maxProcesses;
  }

  slotFor(serverId: string, { version, instance }: Launch): Slot {
    if (this.#ended.has(serverId) || this.#ended.has(instance)) throw OUTDATED;
    const server = this.#advance(serverId, version);
    if (version < server.version) throw OUTDATED;
    const slot =
      server.slots.get(instance) ??
      new Slot({
        serverId,
        host: this.#host,
        installs: this.#installs,
        listeners: this.listeners,
        takeRoom: () => this.#takeRoom(),
        admit: (session) => {
          this.#sessions.set(session.id, session);
          void session.child.ended.then(() => this.#sessions.delete(session.id));
          // While a reinstall is on trial the old install must stay, whether or not it is running.
          if (instance !== TRIAL_INSTANCE)
            this.#installs.keepOnly(
              serverId,
              [...server.slots.values()].flatMap((each) => each.installKeys),
            );
        },
      });
    server.slots.set(instance, slot);
    return slot;
  }

  /** Returns the way to cancel it. */
  deliver(processId: string, delivery: Delivery, recipient: Recipient): () => void {
    const cancel = this.#sessions.get(processId)?.deliver(delivery, recipient);
    if (cancel === undefined) recipient.fail(GONE);
    return cancel ?? (() => undefined);
  }

  subscriptionsOf(processId: string): Subscriptions {
    const session = this.#sessions.get(processId);
    if (session === undefined) throw new Refused(GONE.code, GONE.message);
    return session.subscriptions;
  }

  async release(serverId: string, hold: string, isMute: boolean): Promise<void> {
    await Promise.all(this.#slotsOf(serverId).map((slot) => slot.release(hold, isMute)));
  }

  async report(serverId: string, instance: string, withTrial: boolean): Promise<ProcessReport> {
    const slots = this.#servers.get(serverId)?.slots;
    const own = slots?.get(instance);
    const trial = withTrial ? slots?.get(TRIAL_INSTANCE) : undefined;
    const logs = [this.#installs.logOf(serverId), own?.log, trial?.log];
    return {
      ...(own?.state ?? { state: "stopped", since: null, openCalls: 0 }),
      step: own?.step ?? trial?.step ?? null,
      processCount: this.#slotsOf(serverId).filter(({ session }) => session).length,
      install: await this.#installs.summaryOf(serverId),
      log: logs.flatMap((log) => log?.lines() ?? []).sort((a, b) => a.at.localeCompare(b.at)),
    };
  }

  async holdings(): Promise<Holdings["servers"]> {
    const ids = new Set([...this.#servers.keys(), ...(await namesIn(this.#host.path("servers")))]);
    const describe = async (id: string): Promise<Holdings["servers"][number]> => {
      const homes = await namesIn(this.#host.path("servers", id, "homes"));
      const versions = this.#slotsOf(id).flatMap(({ version }) => version ?? []);
      const instances = [...new Set([...homes, ...(this.#servers.get(id)?.slots.keys() ?? [])])];
      return { id, instances, runningVersion: versions.length > 0 ? Math.min(...versions) : null };
    };
    return Promise.all([...ids].filter((id) => /^[\w-]+$/.test(id)).map(describe));
  }

  async discard({ servers = [], instances = [], processes = [] }: Partial<Leftovers>): Promise<void> {
    const stopping = processes.flatMap(({ serverId, currentVersion, mayRun }) => {
      this.#advance(serverId, currentVersion);
      return mayRun ? [] : this.#slotsOf(serverId).map((slot) => slot.close());
    });
    const ending = instances.map(async ({ serverId, instance }) => {
      if (instance !== TRIAL_INSTANCE) this.#ended.add(instance);
      const slots = this.#servers.get(serverId)?.slots;
      const slot = slots?.get(instance);
      slots?.delete(instance);
      await slot?.close();
      await removeWritten(this.#host.path("servers", serverId, "homes", instance));
    });
    const deleting = servers.map(async (id) => {
      const slots = this.#slotsOf(id);
      this.#ended.add(id);
      this.#servers.delete(id);
      await Promise.all([...slots.map((slot) => slot.close()), this.#installs.forget(id)]);
      await removeWritten(this.#host.path("servers", id));
    });
    await Promise.all([...stopping, ...ending, ...deleting]);
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.#servers.keys()].flatMap((id) => this.#slotsOf(id).map((slot) => slot.close())));
  }

  /** Notes a server's version, and retires the processes of earlier ones, whoever's they are. */
  #advance(serverId: string, version: number): Server {
    const server = this.#servers.get(serverId) ?? { version, slots: new Map() };
    this.#servers.set(serverId, server);
    server.version = Math.max(server.version, version);
    for (const slot of server.slots.values()) if ((slot.version ?? server.version) < server.version) void slot.vacate();
    return server;
  }

  async #takeRoom(): Promise<() => void> {
    const { maxProcesses } = this.#host.settings;
    const { isFull } = this;
    const idle = isFull ? this.#idleSlots().filter(({ isHeld }) => !isHeld) : [];
    const [leastUsed] = idle.sort((a, b) => (a.session?.usedAt ?? 0) - (b.session?.usedAt ?? 0));
    if (isFull && leastUsed === undefined) {
      throw new Refused(
        "cannot_start",
        `The runner's limit of ${maxProcesses} processes is reached, and all are busy.`,
      );
    }
    this.#roomsTaken++;
    await leastUsed?.vacate();
    return () => void this.#roomsTaken--;
  }

  #slotsOf(serverId: string): Slot[] {
    return [...(this.#servers.get(serverId)?.slots.values() ?? [])];
  }

  #idleSlots(): Slot[] {
    return [...this.#servers.keys()]
      .flatMap((id) => this.#slotsOf(id))
      .filter(({ session }) => session?.isIdle && session.subscriptions.isEmpty);
  }
}
