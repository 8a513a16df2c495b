// How a league's finished match went, in words.
import type { LeagueMatch } from "../wire/league";

export const winnerOf = ({ sides }: LeagueMatch) => sides.find(({ verdict }) => verdict === "win");

export function verdictOf(match: LeagueMatch): string {
  const winner = winnerOf(match);
  if (winner) return `${winner.name} wins`;
  const verdict = match.sides[0]?.verdict;
  if (!verdict) return "Aborted";
  return verdict === "draw" ? "Draw" : "Both lose";
}
