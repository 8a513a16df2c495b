// Follows an arena's spectator stream.
import { useRef, useState } from "preact/hooks";
import { extendFeed, type News } from "../hud/news";
import { arenaPath } from "../net/api";
import { useStream } from "../net/use-stream";
import { Grid } from "../scene/grid";
import { DEFAULT_STATS, sceneOfWorld, type Scene } from "../scene/scene";
import { Timeline } from "../scene/timeline";
import { useThrottled } from "../shell/use-throttled";
import type { MatchResult } from "../wire/api";
import type { ServerMessage } from "../wire/message";
import type { State } from "../wire/world";

interface Snapshot {
  state?: State;
  scene?: Scene;
  result?: MatchResult | undefined;
  feed: News[];
}

const NO_WORLD_YET: Snapshot = { feed: [] };

export function useSpectator(arenaId: string, token: string | undefined, onLoss?: () => void) {
  const [timeline] = useState(() => new Timeline());
  const [snapshot, publish] = useThrottled(NO_WORLD_YET);
  const latest = useRef(NO_WORLD_YET);

  const onMessage = (message: ServerMessage) => {
    const before = latest.current;
    if (message.type === "match-ended") latest.current = { ...before, result: message.result };
    if (message.type === "world") {
      const { world } = message;
      const { state, events = [] } = world;
      const grid = world.map ? Grid.of(world.map) : before.scene?.grid;
      if (!grid) return;
      const stats = world.agentStats ?? before.scene?.stats ?? DEFAULT_STATS;
      const scene = sceneOfWorld(world, state.tick, grid, stats);
      const { feed, result } = state.sessionId === before.state?.sessionId ? before : NO_WORLD_YET;
      timeline.push(scene, events);
      latest.current = { state, scene, result, feed: extendFeed(feed, events) };
    }
    publish(latest.current);
  };
  const { link, refusal } = useStream(
    `${arenaPath(arenaId)}/spectate`,
    { token },
    { onMessage, onLoss },
  );
  return { ...snapshot, timeline, link, refusal };
}
