// A replay's side panel. In a unit's view, that unit's frame takes the place of the scoreboard.
import { useMemo } from "preact/hooks";
import { CommandList } from "../hud/command-list";
import { Feed } from "../hud/feed";
import { FrameTree } from "../hud/frame-tree";
import { isHighlight, KEPT_HIGHLIGHTS, KEPT_NEWS, newsIn, type News } from "../hud/news";
import { Briefing } from "../hud/score-strip";
import { Scoreboard } from "../hud/scoreboard";
import { UnitCard } from "../hud/unit-card";
import type { LoggedCommand } from "../scene/command-log";
import type { Debug } from "../wire/command";
import type { Seen } from "./fog-replay";
import type { Playback, Position } from "./playback";
import type { Recording } from "./recording";
import { countUpTo } from "./view-track";

function latest(news: News[], tick: number, most: number): News[] {
  const told = countUpTo(news, tick, (event) => event.tick);
  return news.slice(Math.max(0, told - most), told);
}

interface Props {
  recording: Recording;
  playback: Playback;
  position: Position;
  pickedId: string | undefined;
  seen: Seen | undefined;
  log: LoggedCommand[];
  debug: Debug | undefined;
  onPick: (id: string) => void;
}

export function ReplayPanel(props: Props) {
  const { recording, playback, position, pickedId, seen, log, debug, onPick } = props;
  const { scene, tick } = position;
  const [highlights, others] = useMemo(() => {
    const news = newsIn(recording.track.events);
    return [news.filter(isHighlight), news.filter((event) => !isHighlight(event))];
  }, [recording]);
  const events = [...latest(highlights, tick, KEPT_HIGHLIGHTS), ...latest(others, tick, KEPT_NEWS)];
  const failuresOf = (id: string) => {
    const ticks = recording.failureTicksOf(id);
    return {
      count: ticks.length,
      first: (count: number) =>
        ticks.slice(0, count).flatMap((at) => recording.commandsOf(id, at, 1)),
      onSeek: (at: number) => playback.pauseAt(at),
    };
  };
  return (
    <>
      {seen && <div class="panel-tools">Frame of tick {seen.frame.state.tick}</div>}
      <Briefing scene={scene} />
      {!seen && <Scoreboard {...{ scene, pickedId, onPick }} entrants={scene.units} />}
      <UnitCard scene={seen?.scene ?? scene} id={pickedId} />
      {pickedId && <CommandList {...{ log, debug }} failures={failuresOf(pickedId)} />}
      {seen && <FrameTree frame={seen.frame} baseline={seen.baseline} />}
      <Feed events={events} scene={scene} entrants={scene.units} />
    </>
  );
}
