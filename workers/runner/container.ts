import { DurableObject } from "cloudflare:workers";
import { digest } from "../platform/digest.ts";
import type { Env } from "../platform/env.ts";
import { objectNamed } from "../platform/storage-faults.ts";
import { Permit } from "./permit.ts";
import { API_ROOT, NO_WAKE_HEADER, type Refusal } from "./protocol.ts";
import { runnerPublicKey } from "./signing-key.ts";

const PORT = 8790;
/** Longer than a process may be idle, so that processes end in good order before the container does. */
const SLEEP_AFTER_MS = 15 * 60 * 1000;
/** Together less than the slack that a start allows the runner. */
const PORT_LOOKS = 25;
const LOOK_EVERY_MS = 300;

/** One organization's runner on Cloudflare: the door to its container, named by the organization's id. */
export class Runner extends DurableObject<Env> {
  readonly #door = new ContainerDoor(this.ctx.container, this.ctx.storage.kv, {
    RUNNER_PUBLIC_KEY: runnerPublicKey(this.env.AUTH_SECRET),
    RUNNER_ORGANIZATION: this.ctx.id.name ?? "",
    RUNNER_UNCONFINED_COMMANDS: this.env.RUNNER_UNCONFINED_COMMANDS ?? "",
  });

  readonly #permit = new Permit(this.env, this.ctx.id.name ?? "");

  override async fetch(request: Request): Promise<Response> {
    const obstacle = await this.#permit.obstacle();
    if (obstacle === undefined) return this.#door.pass(request);
    await this.stop();
    return refuse({ code: "runner_unavailable", message: obstacle });
  }

  async stop(): Promise<void> {
    this.#permit.withdraw();
    await this.#door.shut();
  }
}

/** After the organization has lost its runner, or been suspended. */
export async function stopContainer(env: Env, organizationId: string): Promise<void> {
  if (!env.RUNNER_URL) await objectNamed<Runner>(env.RUNNER, organizationId, ["stop"]).stop();
}

export class ContainerDoor {
  readonly #container: Container | undefined;
  readonly #storage: SyncKvStorage;
  readonly #settings: Record<string, string>;
  #opening: Promise<boolean> | undefined;
  #stopping: Promise<void> | undefined;

  constructor(container: Container | undefined, storage: SyncKvStorage, settings: Record<string, string>) {
    this.#container = container;
    this.#storage = storage;
    this.#settings = settings;
  }

  async pass(request: Request): Promise<Response> {
    const container = this.#container;
    if (container === undefined) {
      const remedy = "Deploy it with Containers, or set RUNNER_URL.";
      return refuse({
        code: "runner_unavailable",
        message: `This Patchbay has no runner for local servers. ${remedy}`,
      });
    }
    const image = container.images.runner ?? "";
    const edition = digest(JSON.stringify([image, this.#settings]));
    if (this.#storage.get("edition") !== edition) await this.#supersede(edition);

    const wantsStatus = new URL(request.url).pathname === `${API_ROOT}/status`;
    if (!container.running) {
      // The dashboard asks on many pages, and the answer changes only with the image.
      const status = wantsStatus ? this.#storage.get<string>("status") : undefined;
      if (status !== undefined) return new Response(status);
      if (request.headers.has(NO_WAKE_HEADER)) return refuse({ code: "runner_asleep", message: "It is asleep." });
      container.start({
        image,
        instance: "standard-1",
        enableInternet: true,
        // The platform counts every request as activity, health checks too, so the runner also keeps the time itself.
        env: { ...this.#settings, RUNNER_PORT: String(PORT), RUNNER_SLEEP_SECONDS: String(SLEEP_AFTER_MS / 1000) },
      });
      this.#opening = undefined;
    }

    this.#opening ??= this.#open(container);
    if (!(await this.#opening)) {
      this.#opening = undefined;
      if (container.running) return refuse({ code: "starting", message: "The runner is still starting. Try again." });
      return refuse({ code: "runner_unavailable", message: "The runner's container did not start. Check its logs." });
    }
    const response = await container.getTcpPort(PORT).fetch(request);
    if (wantsStatus && response.ok) this.#storage.put("status", await response.clone().text());
    return response;
  }

  /** Nothing is lost that a sleep would keep, so its processes get no say. */
  async shut(): Promise<void> {
    if (this.#container?.running) await this.#container.destroy();
  }

  /** A deployment leaves a running container as it is, and one in use would never get the new image or key. */
  async #supersede(edition: string): Promise<void> {
    this.#stopping ??= this.shut().finally(() => {
      this.#stopping = undefined;
    });
    await this.#stopping;
    this.#storage.delete("status");
    this.#storage.put("edition", edition);
  }

  /** A container counts as running before its port listens. */
  async #open(container: Container): Promise<boolean> {
    for (let look = 0; look < PORT_LOOKS && container.running; look++) {
      try {
        // First, so that a container which is slow to listen is still there for the next request.
        await container.setInactivityTimeout(SLEEP_AFTER_MS);
        await (await container.getTcpPort(PORT).fetch("http://runner/healthz")).body?.cancel();
        return true;
      } catch {
        await scheduler.wait(LOOK_EVERY_MS);
      }
    }
    return false;
  }
}

function refuse(refusal: Refusal): Response {
  return Response.json(refusal, { status: 503 });
}
