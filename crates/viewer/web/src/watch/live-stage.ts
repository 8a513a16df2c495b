// Feeds the chase view from an arena's stage stream.
import type { StageFeed, StageMessage } from "../chase/stream";
import { arenaPath } from "../net/api";
import { openSocket } from "../net/socket";

export function liveStage(arenaId: string, unit: string, token: string | undefined): StageFeed {
  return {
    live: { arenaId, unit },
    open(sink) {
      const socket = openSocket<StageMessage>(
        `${arenaPath(arenaId)}/stage`,
        { unit, token },
        {
          onMessage(message) {
            if (message.type === "error") sink.stall(message.error.message);
            else sink.take(message.stage);
          },
          onConnection(isConnected, refusal) {
            if (!isConnected) sink.stall(refusal);
            sink.onLoss(!isConnected && !refusal);
          },
          onFinalClose: () => sink.stall("This arena has closed."),
        },
      );
      return () => socket.close();
    },
  };
}
