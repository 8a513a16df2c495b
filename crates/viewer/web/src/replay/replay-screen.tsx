// A replay being played, in any of the three views.
import { useCallback, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { ChaseHost } from "../hud/chase-host";
import { MatchLayout } from "../hud/match-layout";
import { ResultCard } from "../hud/result-card";
import { ScoreStrip } from "../hud/score-strip";
import { tabNamed, unitFor, ViewTabs, type Tab } from "../hud/view-tabs";
import { urlOf } from "../net/root";
import { debugInForce } from "../scene/command-log";
import { CopyField } from "../shell/copy-field";
import { Dialog } from "../shell/dialog";
import { ConnectionBanner } from "../shell/notice";
import { hashOf } from "../shell/route";
import { useThrottled } from "../shell/use-throttled";
import { Board } from "../tactical/board";
import { Camera } from "../tactical/camera";
import { TICKS_PER_SECOND } from "../wire/world";
import { FogReplay, type Seen } from "./fog-replay";
import type { Rerun, Trouble } from "./pages";
import { Playback } from "./playback";
import type { Recording } from "./recording";
import { ReplayPanel } from "./replay-panel";
import { replayStage } from "./replay-stage";
import { Transport } from "./transport";
import { UnitTimeline } from "./unit-timeline";

const NEEDS_SERVER =
  "This view is simulated by tickpit, and the file is only in your browser. " +
  "Open it with: tickpit replay view FILE";

interface Props {
  recording: Recording;
  /** A file that was dropped or picked has none. */
  rerun: Rerun | undefined;
  query: URLSearchParams;
}

export function ReplayScreen({ recording, rerun, query }: Props) {
  const { track, result } = recording;
  const [playback] = useState(() => new Playback(track));
  const [cameras] = useState(() => ({ whole: new Camera(), fog: new Camera("follow") }));
  const [position, publish] = useThrottled(playback.position);
  const [lastSeen, onSeen] = useThrottled<Seen | undefined>(undefined);
  const [trouble, onTrouble] = useState<Trouble>({});
  const [link, setLink] = useState<string>();
  const [src, linkedSeconds] = ["src", "t"].map((key) => query.get(key) ?? undefined);

  useLayoutEffect(() => {
    playback.onChange = publish;
    const seconds = Number(linkedSeconds);
    if (Number.isFinite(seconds)) playback.pauseAt(Math.round(seconds * TICKS_PER_SECOND));
  }, [playback, publish, linkedSeconds]);

  const { scene, tick } = position;
  const entrants = useMemo(() => track.around(track.lastTick)[0].units, [track]);
  const tab = tabNamed(query.get("view"));
  const pickedId = unitFor(tab, query.get("unit"), entrants);
  const hashAt = (view: Tab, unit: string | undefined, t = linkedSeconds) =>
    hashOf("replay", { src, t, unit, view: view === "tactical" ? undefined : view });
  const pick = (unit: string | undefined) => location.replace(hashAt(tab, unit));
  const linkToMoment = () => {
    playback.step(0);
    const hash = hashAt(
      tab,
      pickedId,
      String(Number((playback.tick / TICKS_PER_SECOND).toFixed(2))),
    );
    location.replace(hash);
    setLink(urlOf(`/${hash}`));
  };

  const unit = tab === "tactical" ? undefined : pickedId;
  const { fog, stage } = useMemo(() => {
    if (!rerun || !unit) return {};
    if (tab === "chase") return { stage: replayStage(playback, rerun, unit) };
    return { fog: new FogReplay({ recording, playback, rerun, unit, onSeen, onTrouble }) };
  }, [recording, playback, rerun, tab, unit, onSeen]);
  useLayoutEffect(() => onTrouble({}), [fog, stage]);
  const onLoss = useCallback((isLost: boolean) => onTrouble({ isLost }), []);
  const seen = fog && lastSeen?.frame.playerId === pickedId ? lastSeen : undefined;

  const log = pickedId ? recording.commandsOf(pickedId, tick) : [];
  const debug = debugInForce(log, tick);
  const linkTo = (view: Tab) => hashAt(view, pickedId);
  const bar = <ViewTabs {...{ tab, entrants, pickedId, linkTo }} onPick={pick} />;
  const panel = (
    <ReplayPanel {...{ recording, playback, position, pickedId, seen, log, debug }} onPick={pick} />
  );
  const foot = (
    <>
      <UnitTimeline {...{ recording, pickedId, tick }} onSeek={(to) => playback.seek(to)} />
      <Transport {...{ track, playback, position }}>
        <button onClick={linkToMoment}>Link to this moment</button>
      </Transport>
    </>
  );
  const caption =
    unit && (rerun ? (trouble.refusal ?? (fog && !seen && "Simulating…")) : NEEDS_SERVER);
  return (
    <MatchLayout
      name={result.name}
      mode={result.mode}
      status="replay"
      {...{ scene, bar, panel, foot }}
    >
      {stage ? (
        <ChaseHost feed={stage} token={rerun?.token} sides={scene.sides} onLoss={onLoss} />
      ) : (
        <Board
          key={fog ? pickedId : "whole"}
          source={fog ?? playback}
          camera={fog ? cameras.fog : cameras.whole}
          use="watching"
          onPick={fog ? undefined : pick}
          {...{ pickedId, debug }}
        />
      )}
      <ScoreStrip scene={scene} entrants={scene.units} />
      {caption && (
        <p class="caption" role="status">
          {caption}
        </p>
      )}
      {tick >= track.lastTick && (
        <ResultCard result={result} scene={scene}>
          <button onClick={() => playback.toggle()}>Watch again</button>
        </ResultCard>
      )}
      <ConnectionBanner isLost={trouble.isLost} />
      {link && (
        <Dialog title="Link to this moment" onClose={() => setLink(undefined)}>
          {!src && <p class="muted">It asks for this replay’s file, and then opens here.</p>}
          <CopyField label="Link" text={link} />
        </Dialog>
      )}
    </MatchLayout>
  );
}
