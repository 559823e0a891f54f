type Listeners = {
  onMessage(text: string): void;
  /** Messages may have been missed. It is called on each connection, and now and then while there is none. */
  onGap(): void;
};

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 30_000;
/** Between pings while connected, and between polls while not. */
const BEAT_MS = 30_000;

/** Keeps a WebSocket open until the returned function is called. */
export function keepSocketOpen(url: string, { onMessage, onGap }: Listeners): () => void {
  let socket: WebSocket | undefined;
  let retry: ReturnType<typeof setTimeout> | undefined;
  let pause = FIRST_PAUSE_MS;
  let isAnswering = true;

  function connect(): void {
    isAnswering = true;
    socket = new WebSocket(url);
    socket.onopen = (): void => {
      pause = FIRST_PAUSE_MS;
      onGap();
    };
    socket.onmessage = ({ data }): void => {
      isAnswering = true;
      onMessage(data);
    };
    socket.onclose = reconnect;
  }

  function disconnect(): void {
    clearTimeout(retry);
    if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
    socket = undefined;
  }

  function reconnect(): void {
    disconnect();
    // Spread out, since a deployment drops every dashboard at once.
    retry = setTimeout(connect, pause * (0.5 + Math.random() / 2));
    pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
  }

  // A connection that a sleeping laptop or a proxy has dropped still looks open.
  const beat = setInterval(() => {
    if (socket?.readyState !== WebSocket.OPEN) return onGap();
    if (!isAnswering) return reconnect();
    isAnswering = false;
    socket.send("ping");
  }, BEAT_MS);

  connect();
  return () => {
    clearInterval(beat);
    disconnect();
  };
}
