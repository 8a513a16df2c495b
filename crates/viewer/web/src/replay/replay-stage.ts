// Feeds the chase view in step with a replay.
import type { StageFeed, StageSink, Step } from "../chase/stream";
import { Pages, type Place, type Rerun } from "./pages";
import type { Playback } from "./playback";

/** A step that is further on than this is cut to, as is any that is further back. */
const LONGEST_LEAP_TICKS = 30;
const LONGEST_PICTURE_SECONDS = 0.25;

/** Passes each step on once. Every page repeats the setup and the map, which would restart the picture. */
function relayTo(sink: StageSink) {
  let frame = Infinity;
  let map = "";
  return ({ page: { items }, index }: Place<Step>) => {
    const step = items[index];
    if (!step || step.frame === frame) return;
    const isCut = step.frame < frame || step.frame > frame + LONGEST_LEAP_TICKS;
    const passed = items.slice(0, index + 1);
    const due = isCut ? [step] : passed.filter((each) => each.frame > frame);
    const mapped = (isCut ? passed : due).findLast((each) => each.map)?.map;
    const mapText = mapped && JSON.stringify(mapped);
    let newMap = mapText === map ? undefined : mapped;
    for (const each of due) {
      sink.take({ ...each, setup: isCut ? items[0]?.setup : undefined, map: newMap });
      newMap = undefined;
    }
    [frame, map] = [step.frame, mapText ?? map];
  };
}

export function replayStage(playback: Playback, rerun: Rerun, unit: string): StageFeed {
  return {
    open(sink) {
      const pages = new Pages(playback, {
        path: `${rerun.path}/stage?unit=${encodeURIComponent(unit)}`,
        token: rerun.token,
        list: "steps",
        tickOf: (step: Step) => step.frame,
        onTrouble({ isLost = false, refusal }) {
          sink.onLoss(isLost);
          if (refusal) sink.stall(refusal);
        },
      });
      const relay = relayTo(sink);
      let lastMs: number | undefined;
      let request = requestAnimationFrame(function play(nowMs) {
        const seconds = Math.min((nowMs - (lastMs ?? nowMs)) / 1000, LONGEST_PICTURE_SECONDS);
        lastMs = nowMs;
        const place = pages.advance(seconds);
        if (place) relay(place);
        if (!place || !playback.isPlaying) sink.stall();
        request = requestAnimationFrame(play);
      });
      return () => cancelAnimationFrame(request);
    },
  };
}
