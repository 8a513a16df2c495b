// Loads the chase view when its tab opens, and gives it its container.
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../net/api";
import type { Sides } from "../scene/sides";

interface Props {
  arenaId: string;
  unit: string;
  token: string | undefined;
  sides: Sides;
  onLoss: (isLost: boolean) => void;
}

export function ChaseHost({ arenaId, unit, token, sides, onLoss }: Props) {
  const ref = useRef<HTMLDivElement>(null);
  const latestSides = useRef(sides);
  latestSides.current = sides;
  const [failure, setFailure] = useState<string>();

  useEffect(() => {
    let isWanted = true;
    let chase: { dispose(): void } | undefined;
    import("../chase")
      .then(({ mountChase }) => {
        if (!isWanted || !ref.current) return;
        chase = mountChase(ref.current, {
          arenaId,
          unit,
          token,
          colorOf: (team, id) => latestSides.current.of({ id, team }).color,
          onConnection: (isConnected) => onLoss(!isConnected),
        });
      })
      .catch((error: unknown) => setFailure(messageOf(error)));
    return () => {
      isWanted = false;
      chase?.dispose();
      onLoss(false);
    };
  }, [arenaId, unit, token, onLoss]);

  return (
    <>
      <div ref={ref} class="chase-host" />
      {failure && (
        <p class="caption" role="alert">
          The chase view cannot start: {failure}
        </p>
      )}
    </>
  );
}
