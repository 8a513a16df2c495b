// One match on the big screen: the two names over the board, and then the verdict.
import type { ComponentChildren } from "preact";
import { useEffect, useErrorBoundary, useRef, useState } from "preact/hooks";
import { Name } from "../../hud/emblem";
import { ScoreStrip } from "../../hud/score-strip";
import { ending } from "../../hud/wording";
import type { Scene, SceneSource } from "../../scene/scene";
import { NEUTRAL } from "../../scene/sides";
import { Board } from "../../tactical/board";
import { Camera } from "../../tactical/camera";
import type { MatchResult } from "../../wire/api";
import type { LeagueMatch, LeagueSide } from "../../wire/league";
import { verdictOf, winnerOf } from "../verdict";

const VERDICT_MS = 3000;

/** A side with several seats has `NAME #1`, `NAME #2` and so on. */
const sideOf = (gaii: string) => gaii.replace(/ #\d+$/, "");

interface Props {
  match: LeagueMatch;
  source: SceneSource;
  scene: Scene | undefined;
  result: MatchResult | undefined;
  isOver: boolean;
  /** Called when the verdict has had its time. */
  onDone: () => void;
  chips: ComponentChildren;
  children?: ComponentChildren;
}

export function MatchStage(props: Props) {
  const { match, source, scene, result, isOver, chips, children } = props;
  const [camera] = useState(() => new Camera());
  // Nobody is at the keyboard, so a match that cannot be drawn gives way to the next.
  const [fault] = useErrorBoundary((caught) => console.error(caught)) as [unknown, unknown];
  const onDone = useRef(props.onDone);
  onDone.current = props.onDone;
  useEffect(() => {
    const timer = isOver || fault ? setTimeout(() => onDone.current(), VERDICT_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isOver, fault]);

  const styleOf = (side: LeagueSide | undefined) => {
    const unit = scene?.units.find(({ gaii }) => sideOf(gaii) === side?.name);
    return scene && unit ? scene.sides.of(unit) : NEUTRAL;
  };
  const contender = (side: LeagueSide | undefined) =>
    side && (
      <div>
        <Name sideStyle={styleOf(side)} text={side.name} />
        <bdi class="muted">{side.version || "house bot"}</bdi>
      </div>
    );
  const hasForfeit = match.sides.some(({ forfeit }) => forfeit);
  return (
    <section class="screen-match" aria-label="Match">
      <header class="versus">
        {contender(match.sides[0])}
        <span class="muted">vs</span>
        {contender(match.sides[1])}
      </header>
      <div class="screen-board">
        {!fault && <Board source={source} camera={camera} use="preview" />}
        {!fault && scene && <ScoreStrip scene={scene} entrants={scene.units} />}
        {children}
        {isOver && (
          <div
            class="result card"
            role="status"
            style={{ "--side": styleOf(winnerOf(match)).color }}
          >
            <h2>{verdictOf(match)}</h2>
            <p class="muted">{hasForfeit ? "By forfeit" : result && ending(result)}</p>
          </div>
        )}
      </div>
      <footer>
        {chips}
        <span class="chip">{match.template}</span>
      </footer>
    </section>
  );
}
