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

function howItEnded({ reason, mode, winners, ranking }: MatchResult): string {
  if (reason === "objective") return "By the objective, after";
  if (reason === "time-limit") return "At the time limit of";
  if (reason !== "elimination") return "After";
  // The other modes end early only when nobody is left, and the score still decides.
  if (mode !== "last-standing" || winners.length === 0) return "With every unit down, after";
  const losers = ranking.filter(({ playerId }) => !winners.includes(playerId));
  if (losers.every(({ forfeit }) => forfeit)) return "By forfeit, after";
  const haveLeft = losers.every(({ downReason }) => downReason === "withdrew");
  return haveLeft ? "By withdrawal, after" : "By elimination, after";
}

function margin({ decidedBy, reason }: MatchResult): string | undefined {
  if (!decidedBy || (reason === "elimination" && decidedBy.criterion === "survivors")) return;
  const { criterion, winner, runnerUp, isTieBreak } = decidedBy;
  // Rounding must not make a win look like a tie.
  const shown = rounded(winner) === rounded(runnerUp) ? String : rounded;
  const figures = `${shown(winner)} to ${shown(runnerUp)}`;
  const what = spaced(criterion);
  return isTieBreak ? `tie broken by ${what}, ${figures}` : `${figures} on ${what}`;
}

/** How and when it ended, and what decided it. */
export function ending(result: MatchResult): string {
  const when = `${howItEnded(result)} ${tickTime(result.ticks)}`;
  return [when, margin(result)].filter(Boolean).join(" · ");
}
