// Round local times for a chart's axis.
import { multiples } from "./scale";

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const STEPS_MS = [
  ...[1, 2, 5, 10, 30].map((count) => count * SECOND),
  ...[1, 2, 5, 10, 30].map((count) => count * MINUTE),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
];
const DATE = { month: "short", day: "numeric" } as const;

export function timeTicks(fromMs: number, toMs: number, mostTicks: number) {
  const least = (toMs - fromMs) / Math.max(mostTicks, 1);
  const step = STEPS_MS.find((each) => each >= least) ?? Math.ceil(least / DAY) * DAY;
  const zoneMs = new Date(toMs).getTimezoneOffset() * MINUTE;
  const round = multiples(step, fromMs - zoneMs, toMs - zoneMs).map((ms) => ms + zoneMs);
  const timeStyle = step < MINUTE ? "medium" : "short";
  return (round.length > 0 ? round : [fromMs]).map((ms) => {
    const isDate = step >= DAY || (ms - zoneMs) % DAY === 0;
    const options = isDate ? DATE : ({ timeStyle, hourCycle: "h23" } as const);
    return { ms, label: new Date(ms).toLocaleString([], options) };
  });
}
