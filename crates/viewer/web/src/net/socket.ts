// A WebSocket of JSON messages that connects again by itself.
import { isOutage, request, sentenceOf, type Refusal } from "./api";
import { urlOf } from "./root";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;
const SILENCE_MS = 3000;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Close codes after which another try would be useless, or would fight a newer socket. */
const FINAL_CLOSES: Record<number, FinalClose | undefined> = { 4001: "taken-over", 4004: "gone" };

export type FinalClose = "taken-over" | "gone";

export interface SocketHandlers<Message> {
  onMessage(message: Message): void;
  /**
   * Called when the socket opens, and each time that it is lost or cannot be opened. `refusal` says
   * why, if the server is there and said no.
   */
  onConnection(isConnected: boolean, refusal?: string): void;
  /** Called when the server has closed the socket for good. */
  onFinalClose?(reason: FinalClose): void;
  /** What to add to the query of each try after the first. */
  retryQuery?(): Record<string, string> | undefined;
}

export interface Socket {
  /** False if the socket is down, and the message was not sent. */
  send(message: unknown): boolean;
  close(): void;
}

/** A browser is not told why a socket was refused, but a plain request is refused for the same reason. */
async function refusalOf(pathAndQuery: string): Promise<string | undefined> {
  try {
    await request(pathAndQuery, { signal: AbortSignal.timeout(SILENCE_MS) });
    return undefined;
  } catch (error) {
    // With nothing else against it, the route only says that it is a WebSocket.
    return isOutage(error) || (error as Refusal).status === 400 ? undefined : sentenceOf(error);
  }
}

/** Opens `path` on the page's own server. A query value that is undefined is left out. */
export function openSocket<Message>(
  path: string,
  query: Record<string, string | undefined>,
  handlers: SocketHandlers<Message>,
): Socket {
  const url = new URL(urlOf(path));
  url.protocol = url.protocol.replace("http", "ws");
  // On one machine, bytes cost less than the time to compress them.
  if (!LOOPBACK.test(url.hostname)) url.searchParams.set("compact", "1");
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined) url.searchParams.set(name, value);
  }

  let socket: WebSocket;
  let retry: ReturnType<typeof setTimeout> | undefined;
  let retryMs = FIRST_RETRY_MS;
  let hasHeard = false;
  let isClosed = false;

  function abandon() {
    const last = socket;
    last.onopen = last.onmessage = last.onclose = null;
    // Browsers log a warning for a socket that is closed before it has opened.
    if (last.readyState === WebSocket.CONNECTING) last.onopen = () => last.close();
    else last.close();
  }

  function tryAgain(refusal?: string) {
    if (isClosed) return;
    retry = setTimeout(reconnect, retryMs);
    retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
    handlers.onConnection(false, refusal);
  }

  function reconnect() {
    for (const [name, value] of Object.entries(handlers.retryQuery?.() ?? {})) {
      url.searchParams.set(name, value);
    }
    connect();
  }

  function connect() {
    socket = new WebSocket(url);
    let hasOpened = false;
    socket.onopen = () => {
      hasOpened = true;
      handlers.onConnection(true);
    };
    socket.onmessage = (event: MessageEvent<string>) => {
      hasHeard = true;
      retryMs = FIRST_RETRY_MS;
      handlers.onMessage(JSON.parse(event.data) as Message);
    };
    socket.onclose = (event) => {
      const reason = FINAL_CLOSES[event.code];
      if (!hasOpened) void refusalOf(path + url.search).then(tryAgain);
      else if (!reason) tryAgain();
      else if (handlers.onFinalClose) handlers.onFinalClose(reason);
      else handlers.onConnection(false);
    };
  }
  connect();

  // A network that drops packets closes nothing, and a paused match is silent too. HTTP tells which.
  const watchdog = setInterval(() => {
    const watched = socket;
    const isSilent = () => !hasHeard && watched.readyState === WebSocket.OPEN;
    if (isSilent()) {
      fetch(urlOf("/healthz"), { signal: AbortSignal.timeout(SILENCE_MS) }).catch(() => {
        if (!isSilent()) return;
        abandon();
        tryAgain();
      });
    }
    hasHeard = false;
  }, SILENCE_MS);

  return {
    send(message) {
      const isOpen = socket.readyState === WebSocket.OPEN;
      if (isOpen) socket.send(JSON.stringify(message));
      return isOpen;
    },
    close() {
      isClosed = true;
      clearTimeout(retry);
      clearInterval(watchdog);
      abandon();
    },
  };
}
