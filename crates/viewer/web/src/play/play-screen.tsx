// A seat being played, under the same fog and protocol as a bot's.
import { useState } from "preact/hooks";
import { CommandList } from "../hud/command-list";
import { Feed } from "../hud/feed";
import { MatchLayout } from "../hud/match-layout";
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
import type { ArenaSummary, Seat } from "../wire/api";
import type { Frame } from "../wire/frame";
import { ActionBar, KeyLegend } from "./action-bar";
import { forgetSeat } from "./seat";
import { playerPath, usePlay } from "./use-play";

function promptFor(frame: Frame | undefined): string | undefined {
  if (frame?.state.phase !== "live") return undefined;
  const { alive, respawnSecondsRemaining: wait } = frame.observation.self;
  if (!alive) return wait ? `You are down. Back in ${Math.ceil(wait)} s` : "You are down";
  const { turn, awaitingYou } = frame.state;
  if (turn === undefined) return undefined;
  return `Turn ${turn}: ${awaitingYou ? "act, or wait with X" : "the others are thinking"}`;
}

interface Props {
  arena: Resource<ArenaSummary>;
  summary: ArenaSummary;
  seat: Seat;
}

export function PlayScreen({ arena, summary, seat }: Props) {
  const [dialog, setDialog] = useState<"signal" | "withdraw">();
  const play = usePlay(seat, arena.refresh, () => setDialog("signal"));
  const { link, playActions, power } = play;
  const { frame, scene, result, log, feed } = play.snapshot;
  const entrants = useEntrants(arena, scene);
  const closeDialog = () => setDialog(undefined);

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
  const state = frame?.state ?? summary.state;
  const allowed = frame?.observation.arena.allowedActions ?? [];
  const prompt = play.hint ?? promptFor(frame);
  const panel = scene && (
    <>
      <Briefing scene={scene} />
      <UnitCard scene={scene} id={seat.playerId} />
      <KeyLegend />
      <Scoreboard scene={scene} entrants={entrants} />
      <CommandList log={log} />
      <Feed events={feed} scene={scene} entrants={entrants} />
    </>
  );
  const foot = (
    <ActionBar {...{ playActions, allowed, power }} onWithdraw={() => setDialog("withdraw")} />
  );
  return (
    <MatchLayout name={summary.name} mode={summary.mode} status={state.phase} {...{ panel, foot }}>
      <Board
        source={play.timeline}
        camera={play.camera}
        use="playing"
        pickedId={seat.playerId}
        onTouch={play.onTouch}
      />
      {scene && <ScoreStrip scene={scene} entrants={entrants} />}
      {prompt && <p class="caption prompt">{prompt}</p>}
      <Outcome {...{ summary, state, link, scene, result }} token={seat.token}>
        <a class="button" href={LOBBY_LINK}>
          Back to the lobby
        </a>
      </Outcome>
      <ConnectionBanner isLost={link === "lost"} />
      {dialog === "signal" && (
        <Dialog title="Signal your team" onClose={closeDialog}>
          <Form
            action="Send"
            onSubmit={(field) => {
              play.order({ type: "signal", message: field("message") ?? "" });
              closeDialog();
            }}
          >
            <label class="wide">
              <span>Message</span>
              <input name="message" maxLength={256} autocomplete="off" required />
            </label>
          </Form>
        </Dialog>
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
