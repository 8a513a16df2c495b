// A live arena as one unit sees it: its fog, its frame, its commands and their results.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { CommandList } from "../hud/command-list";
import { Feed } from "../hud/feed";
import { FrameTree } from "../hud/frame-tree";
import { MatchLayout } from "../hud/match-layout";
import { Briefing, ScoreStrip } from "../hud/score-strip";
import { NO_FRAME_YET, SeatView, type SeatSnapshot } from "../hud/seat-view";
import { UnitCard } from "../hud/unit-card";
import { useEntrants } from "../hud/use-entrants";
import { arenaPath } from "../net/api";
import type { Resource } from "../net/use-resource";
import { useStream } from "../net/use-stream";
import { debugInForce } from "../scene/command-log";
import { ConnectionBanner } from "../shell/notice";
import { useKeys } from "../shell/use-keys";
import { useThrottled } from "../shell/use-throttled";
import { Board } from "../tactical/board";
import { Camera } from "../tactical/camera";
import type { ArenaSummary } from "../wire/api";
import type { ServerMessage } from "../wire/message";
import { DelayChip, delayFor } from "./delay";
import { Outcome } from "./outcome";

interface Props {
  arena: Resource<ArenaSummary>;
  summary: ArenaSummary;
  token: string | undefined;
  /** An onlooker's token names its own. */
  unit?: string;
  bar?: ComponentChildren;
  foot?: ComponentChildren;
}

const debugOf = ({ log, frame }: SeatSnapshot) => debugInForce(log, frame?.state.tick ?? 0);

export function OnlookerScreen({ arena, summary, token, unit, bar, foot }: Props) {
  const [view] = useState(() => new SeatView());
  const [camera] = useState(() => new Camera("follow"));
  const [live, publish] = useThrottled(NO_FRAME_YET);
  const [held, setHeld] = useState<SeatSnapshot>();
  const onMessage = (message: ServerMessage) => {
    if (message.type === "onlook") view.absorb(message.frame, message.commands);
    if (message.type === "match-ended") view.end(message.result);
    publish(view.snapshot);
  };
  const path = `${arenaPath(summary.arenaId)}/onlook`;
  const { link, refusal } = useStream(path, { unit, token }, { onMessage, onLoss: arena.refresh });
  const entrants = useEntrants(arena, live.scene);
  const toggleHold = () => setHeld(held ? undefined : live);
  useKeys({ h: toggleHold });

  const read = held ?? live;
  const state = live.frame?.state ?? summary.state;
  const panel = read.scene && read.frame && (
    <>
      <div class="panel-tools">
        <span>Tick {read.frame.state.tick}</span>
        <button
          class="small"
          aria-pressed={!!held}
          title="Hold this panel (H)"
          onClick={toggleHold}
        >
          Hold to read
        </button>
      </div>
      <Briefing scene={read.scene} />
      <UnitCard scene={read.scene} id={read.frame.playerId} />
      <CommandList log={read.log} debug={debugOf(read)} />
      <FrameTree frame={read.frame} baseline={read.baseline} />
      <Feed events={read.feed} scene={read.scene} entrants={entrants} />
    </>
  );
  return (
    <MatchLayout
      name={summary.name}
      mode={summary.mode}
      scene={live.scene}
      status={state.phase}
      chips={<DelayChip seconds={delayFor(summary, token)} />}
      {...{ bar, foot, panel }}
    >
      <Board
        source={view.timeline}
        camera={camera}
        use="watching"
        pickedId={live.frame?.playerId}
        debug={debugOf(live)}
      />
      {live.scene && <ScoreStrip scene={live.scene} entrants={entrants} />}
      <Outcome {...{ summary, state, link, token }} scene={live.scene} result={live.result} />
      <ConnectionBanner isLost={link === "lost"} refusal={refusal} />
    </MatchLayout>
  );
}
