import { DurableObject } from "cloudflare:workers";
import type { Env } from "./env.ts";
import { logFault, tooFast } from "./errors.ts";
import { limits } from "./limits.ts";
import { objectNamed } from "./storage-faults.ts";

export type Topic = "notifications" | "servers" | "activity" | "webhooks" | "approvals" | "executions";

const RETRY_SECONDS = 60;
const NORMAL_CLOSURE = 1000;

/**
 * An organization's open dashboards. A socket carries only the name of a topic that has changed: the dashboard then
 * asks the API, which decides what its member may see. The object sleeps between nudges.
 */
export class LiveUpdates extends DurableObject<Env> {
  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    ctx.setWebSocketAutoResponse(new WebSocketRequestResponsePair("ping", "pong"));
  }

  override async fetch(request: Request): Promise<Response> {
    const memberId = new URL(request.url).pathname.slice(1);
    const isFull =
      this.#open().length >= limits.liveSocketsPerOrganization ||
      this.#open(memberId).length >= limits.liveSocketsPerMember;
    if (isFull) return new Response(null, { status: 429 });

    const { 0: theirs, 1: ours } = new WebSocketPair();
    const endsAt = Date.now() + limits.liveSocketSeconds * 1000;
    this.ctx.acceptWebSocket(ours, [memberId]);
    ours.serializeAttachment(endsAt);
    const alarm = await this.ctx.storage.getAlarm();
    if (alarm === null || alarm < Date.now()) await this.#closeOld();
    return new Response(null, { status: 101, webSocket: theirs });
  }

  announce(topic: Topic): void {
    for (const socket of this.#open()) socket.send(topic);
  }

  /** Every page shows the inbox's count, so each dashboard asks the API once more, and hears why it is refused. */
  dismiss(): void {
    this.announce("notifications");
    for (const socket of this.#open()) socket.close(NORMAL_CLOSURE, "Access has ended.");
  }

  override alarm(): Promise<void> {
    return this.#closeOld();
  }

  override webSocketMessage(socket: WebSocket): void {
    socket.close(NORMAL_CLOSURE, "This socket takes no messages.");
  }

  override webSocketClose(socket: WebSocket): void {
    socket.close(NORMAL_CLOSURE);
  }

  /** Opening another socket checks the session again. */
  async #closeOld(): Promise<void> {
    const endOf = (socket: WebSocket): number => socket.deserializeAttachment();
    for (const socket of this.#open()) if (endOf(socket) <= Date.now()) socket.close(NORMAL_CLOSURE, "Time is up.");
    const ends = this.#open().map(endOf);
    if (ends.length > 0) await this.ctx.storage.setAlarm(Math.min(...ends));
  }

  #open(memberId?: string): WebSocket[] {
    return this.ctx.getWebSockets(memberId).filter(({ readyState }) => readyState === WebSocket.OPEN);
  }
}

function liveUpdatesOf(env: Env, organizationId: string): DurableObjectStub<LiveUpdates> {
  return objectNamed<LiveUpdates>(env.LIVE_UPDATES, organizationId, ["announce", "dismiss"]);
}

export async function openLiveSocket(env: Env, organizationId: string, memberId: string): Promise<Response> {
  const upgrade = { headers: { upgrade: "websocket" } };
  const response = await liveUpdatesOf(env, organizationId).fetch(`https://live/${memberId}`, upgrade);
  if (response.status === 429) throw tooFast("Too many dashboards are open. Close some.", RETRY_SECONDS);
  return response;
}

export async function dismissDashboards(env: Env, organizationId: string): Promise<void> {
  await liveUpdatesOf(env, organizationId).dismiss();
}

/** Has the organization's dashboards load a topic again. It never throws: a lost nudge only leaves a page stale. */
export async function nudge(env: Env, organizationId: string, topic: Topic): Promise<void> {
  try {
    await liveUpdatesOf(env, organizationId).announce(topic);
  } catch (error) {
    logFault("nudging dashboards", error);
  }
}
