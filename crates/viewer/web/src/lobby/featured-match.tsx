// A public match, playing live at the top of the lobby.
import { useState } from "preact/hooks";
import { ScoreStrip } from "../hud/score-strip";
import { headline } from "../hud/wording";
import { watchLink } from "../shell/route";
import { Board } from "../tactical/board";
import { Camera } from "../tactical/camera";
import { DelayChip, isShownToPublic } from "../watch/delay";
import { useSpectator } from "../watch/use-spectator";
import type { ArenaSummary } from "../wire/api";

/** A larger match is too much to stream to everyone who only passes through the lobby. */
const MOST_PLAYERS = 16;

export function canBeFeatured(arena: ArenaSummary): boolean {
  const { players, clock } = arena;
  const hasSmallCast = players.length > 0 && players.length <= MOST_PLAYERS;
  return isShownToPublic(arena) && clock === "realtime" && hasSmallCast;
}

export function FeaturedMatch({ arena }: { arena: ArenaSummary }) {
  const { timeline, scene, result } = useSpectator(arena.arenaId, undefined);
  const [camera] = useState(() => new Camera());
  return (
    <a
      class="featured-match"
      href={watchLink(arena.arenaId)}
      aria-label={`Watch ${arena.name} live`}
    >
      <Board source={timeline} camera={camera} use="preview" />
      {scene && <ScoreStrip scene={scene} entrants={scene.units} />}
      {result && <p class="caption">{headline(result)}</p>}
      <DelayChip seconds={arena.spectatorDelaySeconds} />
    </a>
  );
}
