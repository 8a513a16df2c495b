// Plays the steps back a little late, so that there is a next one to move towards.
import { TICKS_PER_SECOND } from "../wire/world";
import type { Step } from "./stream";

/** A step and a half, which rides out ordinary network jitter. */
const LAG_TICKS = 4.5;
/** Steps further apart than this are cut between, and the playhead is never further behind. */
const CUT_TICKS = 30;

/** A time `part` of the way from one step to the next. What exists then is what `from` lists. */
export interface Moment {
  from: Step;
  to: Step;
  part: number;
  frame: number;
}

export class Playhead {
  private steps: Step[] = [];
  private frame = 0;

  push(step: Step): void {
    const last = this.steps.at(-1);
    const gap = last && !step.setup ? step.frame - last.frame : Infinity;
    if (gap < 0 || gap > CUT_TICKS) {
      this.steps = [];
      this.frame = step.frame;
    } else if (gap === 0) {
      this.steps.pop();
    }
    this.steps.push(step);
    this.seek(Math.max(this.frame, step.frame - CUT_TICKS));
  }

  /** Whether it has reached the newest step, and so shows exactly that step. */
  get isAtRest(): boolean {
    return this.steps.length < 2;
  }

  advance(seconds: number): Moment | undefined {
    const newest = this.steps.at(-1)?.frame ?? 0;
    const ticks = seconds * TICKS_PER_SECOND;
    const excess = newest - (this.frame + ticks) - LAG_TICKS / 2;
    this.seek(Math.min(newest, this.frame + ticks * Math.max(0.8, 1 + excess * 0.04)));
    const [from, to = from] = this.steps;
    if (!from || !to) return undefined;
    const part = from === to ? 0 : (this.frame - from.frame) / (to.frame - from.frame);
    return { from, to, part, frame: this.frame };
  }

  private seek(frame: number): void {
    this.frame = frame;
    while ((this.steps[1]?.frame ?? Infinity) <= frame) this.steps.shift();
  }
}
