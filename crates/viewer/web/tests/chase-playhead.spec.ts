// The chase view's clock, which needs no browser.
import { expect, test } from "@playwright/test";
import { Playhead } from "../src/chase/playhead";
import type { Step } from "../src/chase/stream";

const step = (frame: number) => ({ frame }) as Step;

test("steps that come unevenly are played evenly, and soon", () => {
  const playhead = new Playhead();
  const lateTicks = [0, 1, 0, 2, 1, 0, 0, 2];
  const frames: number[] = [];
  let next = 0;
  for (let tick = 0; tick < 600; tick++) {
    if (tick === next * 3 + (lateTicks[next % lateTicks.length] ?? 0))
      playhead.push(step(3 * next++));
    frames.push(playhead.advance(1 / 60)?.frame ?? NaN);
  }
  for (let tick = 60; tick < 600; tick++) {
    const [before = NaN, now = NaN] = frames.slice(tick - 1);
    expect(Math.abs(now - before - 1), `pace at ${tick}`).toBeLessThan(0.2);
    expect(tick - now, `lag at ${tick}`).toBeLessThan(6);
  }
});

test("it comes to rest exactly on the newest step", () => {
  const playhead = new Playhead();
  for (const frame of [0, 3, 18]) playhead.push(step(frame));
  expect(playhead.advance(0.1)).toMatchObject({ from: step(3), to: step(18) });
  expect(playhead.isAtRest).toBe(false);
  expect(playhead.advance(1)).toEqual({ from: step(18), to: step(18), part: 0, frame: 18 });
  expect(playhead.isAtRest).toBe(true);
});

test("it cuts across a long gap or a rematch, and keeps up while nothing is drawn", () => {
  const playhead = new Playhead();
  for (const frame of [0, 600, 3]) {
    playhead.push(step(frame));
    expect(playhead.advance(0)?.frame).toBe(frame);
  }
  for (let frame = 6; frame <= 6000; frame += 3) playhead.push(step(frame));
  expect(playhead.advance(0)?.frame).toBe(5970);
});
