// Holds a WebSocket open for as long as a component needs it.
import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import { openSocket, type FinalClose, type Socket } from "./socket";

export type Link = "connecting" | "open" | "lost" | "refused" | FinalClose;

interface Handlers<Message> {
  onMessage: (message: Message) => void;
  /** Called at each loss and failed try, which is the time to ask whether the arena is still there. */
  onLoss?: () => void;
  /** What to add to the query of each try after the first. */
  retryQuery?: () => Record<string, string>;
}

export function useStream<Message>(
  path: string,
  query: Record<string, string | undefined>,
  handlers: Handlers<Message>,
) {
  const [link, setLink] = useState<Link>("connecting");
  const [refusal, setRefusal] = useState<string>();
  const socket = useRef<Socket | undefined>(undefined);
  const latest = useRef({ query, handlers });
  latest.current = { query, handlers };
  const queryKey = JSON.stringify(query);

  useEffect(() => {
    const opened = openSocket<Message>(path, latest.current.query, {
      onMessage: (message) => latest.current.handlers.onMessage(message),
      onConnection(isConnected, why) {
        setLink(isConnected ? "open" : why ? "refused" : "lost");
        setRefusal(why);
        if (!isConnected) latest.current.handlers.onLoss?.();
      },
      onFinalClose: setLink,
      retryQuery: () => latest.current.handlers.retryQuery?.(),
    });
    socket.current = opened;
    return () => opened.close();
  }, [path, queryKey]);

  const send = useCallback((message: unknown) => socket.current?.send(message) ?? false, []);
  return { link, refusal, send };
}
