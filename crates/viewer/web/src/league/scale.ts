// A linear scale with round ticks, for the interval bars and the chart.

export interface Scale {
  ticks: number[];
  /** From 0 at the scale's low end to 1 at its high end. */
  shareOf: (value: number) => number;
}

const LEAST_SPAN = 20;

/** It holds all of the intervals, and has at most `mostTicks` ticks. */
export function ratingScale(intervals: { low: number; high: number }[], mostTicks: number): Scale {
  const lowest = Math.min(...intervals.map(({ low }) => low));
  const highest = Math.max(...intervals.map(({ high }) => high));
  const span = Math.max(highest - lowest, LEAST_SPAN) * 1.06;
  const from = (lowest + highest - span) / 2;
  const least = span / mostTicks;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  return { ticks: multiples(step, from, from + span), shareOf: (value) => (value - from) / span };
}

export function multiples(step: number, from: number, to: number): number[] {
  const first = Math.ceil(from / step);
  const length = Math.floor(to / step) - first + 1;
  return Array.from({ length }, (_, index) => (first + index) * step);
}
