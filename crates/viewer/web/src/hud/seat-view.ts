// All that the app keeps of one seat's stream, whether it plays that seat or looks on.
import { extendLog, type LoggedCommand } from "../scene/command-log";
import { eventsInFrame, FogMemory } from "../scene/fog";
import type { Scene } from "../scene/scene";
import { Timeline } from "../scene/timeline";
import type { MatchResult } from "../wire/api";
import type { Execute } from "../wire/command";
import { resultsIn, type Baseline, type Frame } from "../wire/frame";
import { extendFeed, newsInNotices, type News } from "./news";

export interface SeatSnapshot {
  frame?: Frame;
  baseline?: Baseline | undefined;
  scene?: Scene | undefined;
  result?: MatchResult | undefined;
  log: LoggedCommand[];
  feed: News[];
}

export const NO_FRAME_YET: SeatSnapshot = { log: [], feed: [] };

export class SeatView {
  readonly timeline = new Timeline();
  snapshot = NO_FRAME_YET;
  readonly memory = new FogMemory();
  private scanHeading: number | undefined;

  absorb(frame: Frame, commands: Execute[]): void {
    const isSameMatch = frame.state.sessionId === this.snapshot.frame?.state.sessionId;
    const { log, feed, result } = isSameMatch ? this.snapshot : NO_FRAME_YET;
    for (const action of commands.flatMap((command) => command.actions)) {
      if (action.type === "scan") this.scanHeading = action.headingDegrees;
    }
    const scene = this.memory.absorb(frame, this.scanHeading);
    const events = eventsInFrame(frame);
    if (scene) this.timeline.push(scene, events);
    this.snapshot = {
      frame,
      scene,
      result,
      baseline: this.memory.baseline,
      log: extendLog(log, commands, resultsIn(frame)),
      feed: extendFeed(feed, [...events, ...newsInNotices(frame)]),
    };
  }

  end(result: MatchResult): void {
    this.snapshot = { ...this.snapshot, result };
  }
}
