// Plays the scenes of a live stream evenly, a little behind their arrival.
import type { MatchEvent } from "../wire/event";
import { TICKS_PER_SECOND } from "../wire/world";
import { blend } from "./blend";
import type { Scene, SceneSource } from "./scene";

/** Enough to ride out a late message, and too little for a player to feel. */
const LAG_TICKS = 4;

/** Further behind than this, as after a hidden tab or a long manual step, it jumps. */
const MAX_LAG_TICKS = 150;
const MAX_QUEUED_SCENES = 60;

export class Timeline implements SceneSource {
  private queue: { scene: Scene; events: MatchEvent[] }[] = [];
  private playhead = 0;

  push(scene: Scene, events: MatchEvent[]): void {
    const isRewound = scene.tick < (this.queue.at(-1)?.scene.tick ?? Infinity);
    const isFarBehind = scene.tick - this.playhead > MAX_LAG_TICKS;
    if (isRewound || isFarBehind || this.queue.length > MAX_QUEUED_SCENES) {
      this.queue = [];
      this.playhead = scene.tick;
    }
    this.queue.push({ scene, events });
  }

  advance(seconds: number) {
    const latest = this.queue.at(-1)?.scene.tick;
    if (latest === undefined) return undefined;
    const pace = 1 + (latest - this.playhead - LAG_TICKS) / (4 * LAG_TICKS);
    this.playhead = Math.min(latest, this.playhead + seconds * TICKS_PER_SECOND * pace);

    const reached = this.queue.findLastIndex(({ scene }) => scene.tick <= this.playhead);
    const events = this.queue.slice(0, reached + 1).flatMap((entry) => entry.events);
    this.queue.splice(0, reached);
    const [current, next] = this.queue;
    if (!current) return undefined;
    current.events = [];
    return { scene: blend(current.scene, next?.scene, this.playhead), events };
  }
}
