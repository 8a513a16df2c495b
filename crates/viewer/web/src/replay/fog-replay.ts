// Plays a unit's own frames in step with a replay.
import { blend } from "../scene/blend";
import { eventsInFrame, FogMemory } from "../scene/fog";
import type { Scene, SceneSource } from "../scene/scene";
import type { MatchEvent } from "../wire/event";
import type { Baseline, Frame } from "../wire/frame";
import { Pages, type Place, type Rerun, type Trouble } from "./pages";
import type { Playback } from "./playback";
import type { Recording } from "./recording";

const QUERY = "tiles=delta&actionDebug=1&contactFeedback=1&limit=60";

export interface Seen {
  frame: Frame;
  baseline: Baseline | undefined;
  scene: Scene;
}

interface Options {
  recording: Recording;
  playback: Playback;
  rerun: Rerun;
  unit: string;
  onSeen: (seen: Seen) => void;
  onTrouble: (trouble: Trouble) => void;
}

export class FogReplay implements SceneSource {
  private readonly pages: Pages<Frame>;
  private memory = new FogMemory();
  private shown: (Place<Frame> & Seen) | undefined;

  constructor(private readonly options: Options) {
    const { playback, rerun, unit, onTrouble } = options;
    this.pages = new Pages(playback, {
      path: `${rerun.path}/frames?unit=${encodeURIComponent(unit)}&${QUERY}`,
      token: rerun.token,
      list: "frames",
      tickOf: (frame: Frame) => frame.state.tick,
      onTrouble,
    });
  }

  advance(seconds: number) {
    const place = this.pages.advance(seconds);
    const events = place ? this.goTo(place) : [];
    if (!this.shown) return undefined;
    // At rest it shows the frame itself, and nothing of the one to come.
    const { tick, isPlaying } = this.options.playback;
    const next = place && isPlaying ? this.pages.after(place) : undefined;
    const coming = next && this.memory.sceneOf(next, this.scanHeadingAt(next));
    return { scene: blend(this.shown.scene, coming, tick), events };
  }

  /** Returns the events of the frame that it arrives at. */
  private goTo({ page, index }: Place<Frame>): MatchEvent[] {
    const { shown } = this;
    const isAhead = shown?.page === page && index >= shown.index;
    if (isAhead && index === shown.index) return [];
    // A page's first frame has all that the unit knew then, so only a step back must forget.
    if (!isAhead && page.firstTick < (shown?.frame.state.tick ?? 0)) this.memory = new FogMemory();
    const frames = page.items.slice(isAhead ? shown.index + 1 : 0, index + 1);
    const scene = frames.map((it) => this.memory.absorb(it, this.scanHeadingAt(it))).at(-1);
    const frame = frames.at(-1);
    if (!scene || !frame) return [];
    this.shown = { page, index, frame, scene, baseline: this.memory.baseline };
    this.options.onSeen(this.shown);
    return eventsInFrame(frame);
  }

  private scanHeadingAt({ playerId, state, observation }: Frame): number | undefined {
    if (observation.self.scanSecondsRemaining === 0) return undefined;
    const commands = this.options.recording.commandsOf(playerId, state.tick);
    const actions = commands.flatMap((command) => command.actions);
    return actions.findLast((action) => action.type === "scan")?.headingDegrees;
  }
}
