// The names of all who are in a match, for a view whose fog hides most of them.
import { useEffect } from "preact/hooks";
import type { Resource } from "../net/use-resource";
import type { Scene } from "../scene/scene";
import type { ArenaSummary } from "../wire/api";
import type { Entrant } from "./standings";

export function useEntrants(arena: Resource<ArenaSummary>, scene: Scene | undefined): Entrant[] {
  const players = new Map(arena.data?.players.map((player) => [player.playerId, player]));
  const ids = Object.keys(scene?.params.scores ?? {});
  const strangers = ids.filter((id) => !players.has(id)).join();
  const { refresh } = arena;
  useEffect(() => {
    if (strangers) refresh();
  }, [strangers, refresh]);
  return ids.map((id) => {
    const player = players.get(id);
    return { id, gaii: player?.gaii ?? id, team: player?.team ?? undefined };
  });
}
