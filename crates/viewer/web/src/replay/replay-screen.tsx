// A replay being played.
import { useLayoutEffect, useState } from "preact/hooks";
import { CommandList } from "../hud/command-list";
import { Feed, FEED_LENGTH, newsIn } from "../hud/feed";
import { MatchLayout } from "../hud/match-layout";
import { ResultCard } from "../hud/result-card";
import { Briefing, ScoreStrip } from "../hud/score-strip";
import { Scoreboard } from "../hud/scoreboard";
import { urlOf } from "../net/root";
import { UnitCard } from "../hud/unit-card";
import { UnitPicker } from "../hud/unit-picker";
import { debugInForce } from "../scene/command-log";
import { CopyField } from "../shell/copy-field";
import { Dialog } from "../shell/dialog";
import { hashOf } from "../shell/route";
import { useThrottled } from "../shell/use-throttled";
import { Board } from "../tactical/board";
import { Camera } from "../tactical/camera";
import { TICKS_PER_SECOND } from "../wire/world";
import { Playback } from "./playback";
import type { Recording } from "./recording";
import { Transport } from "./transport";
import { countUpTo } from "./view-track";

export function ReplayScreen({
  recording,
  query,
}: {
  recording: Recording;
  query: URLSearchParams;
}) {
  const { track, result } = recording;
  const [playback] = useState(() => new Playback(track));
  const [camera] = useState(() => new Camera());
  const [news] = useState(() => newsIn(track.events));
  const [position, publish] = useThrottled(playback.position);
  const [pickedId, pick] = useState<string>();
  const [link, setLink] = useState<string>();
  const [src, linkedSeconds, linkedUnit] = ["src", "t", "unit"].map(
    (key) => query.get(key) ?? undefined,
  );

  useLayoutEffect(() => {
    playback.onChange = publish;
    const seconds = Number(linkedSeconds);
    if (Number.isFinite(seconds)) playback.pauseAt(Math.round(seconds * TICKS_PER_SECOND));
    pick(linkedUnit);
  }, [playback, publish, linkedSeconds, linkedUnit]);

  const linkToMoment = () => {
    playback.step(0);
    const t = String(Number((playback.position.tick / TICKS_PER_SECOND).toFixed(2)));
    const hash = hashOf("replay", { src, t, unit: pickedId });
    history.replaceState(null, "", hash);
    setLink(urlOf(`/${hash}`));
  };

  const { scene, tick } = position;
  const log = pickedId ? recording.commandsOf(pickedId, tick) : [];
  const debug = debugInForce(log, tick);
  const told = countUpTo(news, tick, (event) => event.tick);
  const bar = <UnitPicker entrants={scene.units} pickedId={pickedId} isOptional onPick={pick} />;
  const panel = (
    <>
      <Briefing scene={scene} />
      <Scoreboard scene={scene} entrants={scene.units} pickedId={pickedId} onPick={pick} />
      <UnitCard scene={scene} id={pickedId} />
      {pickedId && <CommandList log={log} debug={debug} />}
      <Feed
        events={news.slice(Math.max(0, told - FEED_LENGTH), told)}
        scene={scene}
        entrants={scene.units}
      />
    </>
  );
  const foot = (
    <Transport {...{ track, playback, position }}>
      <button onClick={linkToMoment}>Link to this moment</button>
    </Transport>
  );
  return (
    <MatchLayout name={result.name} mode={result.mode} status="replay" {...{ bar, panel, foot }}>
      <Board source={playback} use="watching" {...{ camera, pickedId, debug }} onPick={pick} />
      <ScoreStrip scene={scene} entrants={scene.units} />
      {tick >= track.lastTick && (
        <ResultCard result={result} sides={scene.sides}>
          <button onClick={() => playback.toggle()}>Watch again</button>
        </ResultCard>
      )}
      {link && (
        <Dialog title="Link to this moment" onClose={() => setLink(undefined)}>
          {!src && <p class="muted">It asks for this replay’s file, and then opens here.</p>}
          <CopyField label="Link" text={link} />
        </Dialog>
      )}
    </MatchLayout>
  );
}
