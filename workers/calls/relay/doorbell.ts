import { waitAtMost } from "../../platform/patience.ts";

// Most clients listen all day and never subscribe. Until one does, its stream waits on a socket, at which the mailbox
// can hibernate: an open RPC would be billed for the whole day.

const RUNG = 1000;
const REPLACED = 4000;
/** For a stream that has died unnoticed. */
const ANSWER_WAIT_MS = 2000;

/** The mailbox's end. A scope has one socket, that of its newest stream, and closing it is the ring. */
export class Doorbell {
  readonly #state: DurableObjectState;
  readonly #ringing = new Map<string, { answer(): void; over: Promise<unknown> }>();

  constructor(state: DurableObjectState) {
    this.#state = state;
  }

  install(scope: string, isNeeded: boolean): Response {
    for (const socket of this.#socketsOf(scope)) socket.close(REPLACED);
    if (!isNeeded) return new Response(null, { status: 204 });
    const { 0: theirs, 1: ours } = new WebSocketPair();
    this.#state.acceptWebSocket(ours, [scope]);
    return new Response(null, { status: 101, webSocket: theirs });
  }

  /** Settles once the stream that was waiting, if any, has answered. */
  async ring(scope: string): Promise<void> {
    for (const socket of this.#socketsOf(scope)) {
      socket.close(RUNG);
      const { promise, resolve } = Promise.withResolvers<void>();
      const over = waitAtMost(ANSWER_WAIT_MS, promise).finally(() => this.#ringing.delete(scope));
      this.#ringing.set(scope, { answer: resolve, over });
    }
    await this.#ringing.get(scope)?.over;
  }

  answer(scope: string): void {
    this.#ringing.get(scope)?.answer();
  }

  #socketsOf(scope: string): WebSocket[] {
    return this.#state.getWebSockets(scope).filter(({ readyState }) => readyState === WebSocket.OPEN);
  }
}

/** The stream's end. True if it should now follow the mailbox, as it also does when the socket breaks. */
export function awaitRing(socket: WebSocket, until: Promise<void>): Promise<boolean> {
  return new Promise((resolve) => {
    socket.addEventListener("close", ({ code }) => resolve(code !== REPLACED));
    socket.addEventListener("error", () => resolve(true));
    socket.accept();
    void until.then(() => {
      resolve(false);
      if (socket.readyState === WebSocket.OPEN) socket.close(REPLACED);
    });
  });
}
