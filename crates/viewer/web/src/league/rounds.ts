// All the rounds of a final, with those that have not begun.
import type { Bracket, BracketSeries } from "../wire/league";

/** In a series that has not begun, a player who is not yet known is undefined. */
export interface Series extends Omit<BracketSeries, "players"> {
  players: (string | undefined)[];
}

export interface Round {
  title: string;
  series: Series[];
}

const TITLES: Record<number, string | undefined> = {
  1: "Final",
  2: "Semi-finals",
  4: "Quarter-finals",
};

export function roundsOf(bracket: Bracket): Round[] {
  const rounds: Series[][] = [...bracket.rounds];
  for (let last = rounds.at(-1); last && last.length > 1; last = rounds.at(-1)) {
    const winners = last.map(({ winner }) => winner);
    const next = Array.from({ length: winners.length / 2 }, (_, index) => ({
      players: winners.slice(2 * index, 2 * index + 2),
      points: [],
      games: [],
    }));
    rounds.push(next);
  }
  return rounds.map((series) => ({
    title: TITLES[series.length] ?? `Round of ${2 * series.length}`,
    series,
  }));
}
