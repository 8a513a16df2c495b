// A seat being played, under the same fog and protocol as a bot's.
import { useEffect, useState } from "preact/hooks";
import { CommandList } from "../hud/command-list";
import { Feed } from "../hud/feed";
import { MatchLayout, Section } from "../hud/match-layout";
import { Briefing, ScoreStrip } from "../hud/score-strip";
import { Scoreboard } from "../hud/scoreboard";
import { UnitCard } from "../hud/unit-card";
import { useEntrants } from "../hud/use-entrants";
import { call } from "../net/api";
import type { Resource } from "../net/use-resource";
import { Dialog } from "../shell/dialog";
import { Form } from "../shell/form";
import { ConnectionBanner, Notice } from "../shell/notice";
import { LOBBY_LINK } from "../shell/route";
import { Board } from "../tactical/board";
import { Outcome } from "../watch/outcome";
import type { ArenaSummary } from "../wire/api";
import { TICKS_PER_SECOND } from "../wire/world";
import { ActionBar } from "./action-bar";
import { Legend } from "./legend";
import { PlayAgain } from "./play-again";
import { Prompt } from "./prompt";
import { forgetSeat, type KeptSeat } from "./seat";
import { SignalDialog } from "./signal-dialog";
import { useLasting } from "./use-lasting";
import { playerPath, usePlay } from "./use-play";
import { WaitingRoom } from "./waiting-room";

/** In a scenario a signal is part of the task, so it stays over the board for this long. */
const SIGNAL_TICKS = 10 * TICKS_PER_SECOND;

interface Props {
  arena: Resource<ArenaSummary>;
  summary: ArenaSummary;
  seat: KeptSeat;
  /** Asks the server again about the arena and the seat. */
  recheck: () => void;
}

export function PlayScreen({ arena, summary, seat, recheck }: Props) {
  const [dialog, setDialog] = useState<"signal" | "withdraw">();
  const play = usePlay(seat, recheck, () => setDialog("signal"));
  const { link, playActions, power } = play;
  const { frame, scene, result, log, feed, lastSignal: heard } = play.snapshot;
  const entrants = useEntrants(arena, scene);
  const closeDialog = () => setDialog(undefined);
  const state = frame?.state ?? summary.state;
  // House bots answer at once, and the screen must not flicker with each turn.
  const hasActed = useLasting(play.snapshot.hasActed && String(state.tick));

  // Only the summary tells of a rematch's lobby, and of whether the seat or the arena has gone.
  const isSummaryStale =
    (link === "gone" && !result) || state.generation > summary.state.generation;
  useEffect(() => {
    if (isSummaryStale) recheck();
  }, [isSummaryStale, recheck]);

  // A dialog that is open at the end would hide the result, and has nothing left to do.
  useEffect(() => {
    if (result) setDialog(undefined);
  }, [result]);

  if (link === "taken-over") {
    return (
      <Notice title="Another connection has this seat">
        <button class="primary" onClick={() => location.reload()}>
          Take it back
        </button>
      </Notice>
    );
  }

  // The route, unlike the action, also works through a stun, a pause or another player's turn.
  const withdraw = async () => {
    await call(playerPath(seat), { method: "DELETE", token: seat.token });
    forgetSeat(seat.arenaId);
    location.assign(LOBBY_LINK);
  };
  const allowed = frame?.observation.arena.allowedActions ?? [];
  const self = frame?.observation.self;
  const isOut = self?.alive === false && self.respawnSecondsRemaining === undefined;
  const isJustHeard = heard && scene?.params.scenario && state.tick - heard.tick < SIGNAL_TICKS;
  const panel = scene && (
    <>
      <Briefing scene={scene} />
      <UnitCard scene={scene} id={seat.playerId} />
      <Section title="Controls">
        <Legend />
      </Section>
      <Scoreboard scene={scene} entrants={entrants} />
      <CommandList log={log} />
      <Feed events={feed} scene={scene} entrants={entrants} />
    </>
  );
  const foot = (
    <ActionBar
      {...{ playActions, allowed, hasActed, power }}
      onWithdraw={() => setDialog("withdraw")}
    />
  );
  return (
    <MatchLayout
      name={summary.name}
      mode={summary.mode}
      status={state.phase}
      {...{ scene, panel, foot }}
    >
      <Board {...play.board} use="playing" pickedId={seat.playerId} />
      {scene && <ScoreStrip scene={scene} entrants={entrants} />}
      {frame && link === "open" && !result && (
        <Prompt {...{ frame, hasActed }} arenaId={seat.arenaId} hint={play.hint}>
          {isJustHeard && <q class="heard">{heard.message}</q>}
          {isOut && <PlayAgain summary={summary} seat={seat} />}
        </Prompt>
      )}
      {state.phase === "lobby" && link !== "gone" ? (
        <WaitingRoom summary={summary} seat={seat} onLeave={withdraw} />
      ) : (
        <Outcome {...{ summary, state, link, scene, result }} token={seat.token}>
          <PlayAgain summary={summary} seat={seat} />
          <a class="button" href={LOBBY_LINK}>
            Back to the lobby
          </a>
        </Outcome>
      )}
      <ConnectionBanner isLost={link === "lost"} refusal={play.refusal} />
      {dialog === "signal" && frame && (
        <SignalDialog
          frame={frame}
          lastHeard={heard?.message}
          onSend={play.signal}
          onClose={closeDialog}
        />
      )}
      {dialog === "withdraw" && (
        <Dialog title="Leave this match?" onClose={closeDialog}>
          <p>Your unit is taken off the map, and cannot come back.</p>
          <Form action="Leave" onSubmit={withdraw} />
        </Dialog>
      )}
    </MatchLayout>
  );
}
