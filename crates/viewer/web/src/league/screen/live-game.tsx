// A game of the final, as its public stream shows it.
import { DelayChip } from "../../watch/delay";
import { useSpectator } from "../../watch/use-spectator";
import type { LeagueMatch } from "../../wire/league";
import { isInPlay } from "../match-link";
import { MatchStage } from "./match-stage";

interface Props {
  game: LeagueMatch;
  delaySeconds: number;
  onDone: () => void;
}

export function LiveGame({ game, delaySeconds, onDone }: Props) {
  const { timeline, scene, result } = useSpectator(game.arenaId, undefined);
  const isOver = !isInPlay(game);
  const chips = (
    <>
      <span class="chip live">live</span>
      <DelayChip seconds={delaySeconds} />
    </>
  );
  return (
    <MatchStage match={game} source={timeline} {...{ scene, result, isOver, chips, onDone }}>
      {!scene && !isOver && (
        <p class="caption waiting">Coming up. Games are shown {delaySeconds} s late.</p>
      )}
    </MatchStage>
  );
}
