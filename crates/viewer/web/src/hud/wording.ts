// Times, results and the protocol's names, in words.
import type { MatchResult } from "../wire/api";
import { TICKS_PER_SECOND } from "../wire/world";

export const spaced = (name: string) => name.replaceAll("-", " ");

export function clockTime(seconds: number, decimals = 0): string {
  const scale = 10 ** decimals;
  const whole = Math.floor(Math.max(0, seconds) * scale + 1e-6) / scale;
  const rest = (whole % 60).toFixed(decimals).padStart(decimals ? 3 + decimals : 2, "0");
  return `${Math.floor(whole / 60)}:${rest}`;
}

export const tickTime = (tick: number, decimals = 0) =>
  clockTime(tick / TICKS_PER_SECOND, decimals);

export const rounded = (value: number) => String(Math.round(value * 10) / 10);

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const dateTime = (ms: number) =>
  new Date(ms).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export function headline({ scenario, reason, winners, ranking }: MatchResult): string {
  if (reason === "aborted") return "Match aborted";
  if (scenario) return scenario.passed ? "Scenario passed" : "Scenario failed";
  const winner = ranking.find((standing) => winners.includes(standing.playerId));
  if (!winner) return "Draw";
  return winner.team && winners.length > 1 ? `Team ${winner.team} wins` : `${winner.gaii} wins`;
}

const ENDINGS: Record<string, string | undefined> = {
  elimination: "By elimination, after",
  objective: "By the objective, after",
  "time-limit": "At the time limit of",
};

export function ending({ reason, ticks }: MatchResult): string {
  return `${ENDINGS[reason] ?? "After"} ${tickTime(ticks)}`;
}
