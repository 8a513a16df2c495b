// Replays of release 0.1.0 have no `sideScores`, so it is worked out from the tables that they have.
import type { Optional } from "../wire/schemas";
import type { ModeParams, UnitView } from "../wire/world";

export type RecordedParams = Optional<ModeParams, "sideScores">;

function teamScore(params: RecordedParams, team: string, memberScores: number[]): number {
  switch (params.mode) {
    case "territory":
      return params.teamTileCounts?.[team] ?? 0;
    case "control":
      return (params.teamProgress?.[team] ?? 0) * (params.targetSeconds ?? 0);
    case "race":
      return Math.max(...memberScores);
    case "sandbox":
      return memberScores.reduce((sum, score) => sum + score, 0);
    default:
      return params.teamScores?.[team] ?? 0;
  }
}

export function withSideScores(params: RecordedParams, units: UnitView[]): ModeParams {
  if (params.sideScores) return { ...params, sideScores: params.sideScores };
  const sides = new Map<string, number>();
  const teams = new Map<string, number[]>();
  for (const { id, team } of units) {
    const score = params.scores[id] ?? 0;
    if (team === undefined) sides.set(id, score);
    else teams.set(team, [...(teams.get(team) ?? []), score]);
  }
  for (const [team, scores] of teams) sides.set(team, teamScore(params, team, scores));
  return { ...params, sideScores: Object.fromEntries(sides) };
}
