// Where a replay stands, and how it moves on.
import { blend } from "../scene/blend";
import { clamp } from "../scene/geometry";
import type { Scene, SceneSource } from "../scene/scene";
import { TICKS_PER_SECOND, TICKS_PER_STEP } from "../wire/world";
import { countUpTo, type ViewTrack } from "./view-track";

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];

export interface Position {
  tick: number;
  speed: number;
  isPlaying: boolean;
  scene: Scene;
}

export class Playback implements SceneSource {
  onChange: ((position: Position) => void) | undefined;
  tick = 0;
  isPlaying = true;
  private speed = 1;
  /** The events up to this tick have been shown, or skipped. */
  private shownTick = 0;

  constructor(private readonly track: ViewTrack) {}

  get position(): Position {
    const { tick, speed, isPlaying } = this;
    return { tick, speed, isPlaying, scene: this.track.around(tick)[0] };
  }

  advance(seconds: number) {
    const { track } = this;
    if (this.isPlaying) {
      this.tick = Math.min(track.lastTick, this.tick + seconds * this.speed * TICKS_PER_SECOND);
      this.isPlaying = this.tick < track.lastTick;
      this.onChange?.(this.position);
    }
    const upTo = (tick: number) => countUpTo(track.events, tick, (event) => event.tick);
    const events = track.events.slice(upTo(this.shownTick), upTo(this.tick));
    this.shownTick = this.tick;
    return { scene: blend(...track.around(this.tick), this.tick), events };
  }

  seek(tick: number): void {
    this.tick = clamp(tick, 0, this.track.lastTick);
    // Of all that a seek passes, only the step that it lands on gets its flashes.
    this.shownTick = this.tick - TICKS_PER_STEP;
    this.onChange?.(this.position);
  }

  skip(seconds: number): void {
    this.seek(this.tick + seconds * TICKS_PER_SECOND);
  }

  /** Pauses, and moves by whole steps. */
  step(count: number): void {
    this.isPlaying = false;
    this.seek((Math.floor(this.tick / TICKS_PER_STEP) + count) * TICKS_PER_STEP);
  }

  /** Pauses at the nearest of the ticks, which are in order, before or after this one. */
  jump(ticks: number[], way: "back" | "forward"): void {
    const tick =
      way === "back"
        ? ticks.findLast((each) => each < this.tick)
        : ticks.find((each) => each > this.tick);
    if (tick !== undefined) this.pauseAt(tick);
  }

  pauseAt(tick: number): void {
    this.isPlaying = false;
    this.seek(tick);
  }

  toggle(): void {
    if (this.isPlaying) {
      this.step(0);
      return;
    }
    this.isPlaying = true;
    if (this.tick >= this.track.lastTick) this.seek(0);
    this.onChange?.(this.position);
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    this.onChange?.(this.position);
  }

  shiftSpeed(by: number): void {
    this.setSpeed(SPEEDS[SPEEDS.indexOf(this.speed) + by] ?? this.speed);
  }
}
