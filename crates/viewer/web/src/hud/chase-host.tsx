// Loads the chase view when its tab opens, and gives it its container.
import { useEffect, useRef, useState } from "preact/hooks";
import type { StageFeed } from "../chase/stream";
import { isOutage, messageOf, request, RETRY_MS } from "../net/api";
import type { Sides } from "../scene/sides";

let loaded: typeof import("../chase") | undefined;

/** A browser never tries a module again once it has failed, so none is asked for during an outage. */
async function loadChase(onLoss: (isLost: boolean) => void, signal: AbortSignal) {
  while (!loaded && (await request("/", { signal }).then(() => false, isOutage))) {
    signal.throwIfAborted();
    onLoss(true);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  onLoss(false);
  return (loaded ??= await import("../chase"));
}

interface Props {
  feed: StageFeed;
  token: string | undefined;
  sides: Sides;
  onLoss: (isLost: boolean) => void;
}

export function ChaseHost({ feed, token, sides, onLoss }: Props) {
  const ref = useRef<HTMLDivElement>(null);
  const latestSides = useRef(sides);
  latestSides.current = sides;
  const [failure, setFailure] = useState<string>();

  useEffect(() => {
    const stop = new AbortController();
    let chase: { dispose(): void } | undefined;
    loadChase(onLoss, stop.signal)
      .then(({ mountChase }) => {
        if (stop.signal.aborted || !ref.current) return;
        setFailure(undefined);
        chase = mountChase(ref.current, {
          feed,
          token,
          colorOf: (team, id) => latestSides.current.of({ id, team }).color,
          onLoss,
        });
      })
      .catch((error: unknown) => stop.signal.aborted || setFailure(messageOf(error)));
    return () => {
      stop.abort();
      chase?.dispose();
      onLoss(false);
    };
  }, [feed, token, onLoss]);

  return (
    <>
      <div ref={ref} class="chase-host" />
      {failure && (
        <p class="caption" role="alert">
          The chase view cannot start, so reload the page. {failure}
        </p>
      )}
    </>
  );
}
