// A result's table: each team with its own score, and under it its players.
import type { Sides } from "../scene/sides";
import type { MatchResult, Standing } from "../wire/api";
import { Name } from "./emblem";
import { counted, rounded, spaced } from "./wording";

interface Props {
  result: MatchResult;
  sides: Sides;
  /** For a result that has no `sides`. */
  sideScores: Record<string, number> | undefined;
}

export function Ranking({ result, sides, sideScores }: Props) {
  const { ranking, scoreCounts } = result;
  const hasEliminations = scoreCounts !== "eliminations";
  const teamRow = (team: string, rank: number) => {
    const score = result.sides?.find(({ side }) => side === team)?.score ?? sideScores?.[team];
    const members = ranking.filter((standing) => standing.team === team);
    const unclaimed = (score ?? 0) - members.reduce((sum, member) => sum + member.score, 0);
    return (
      <tr key={`team ${team}`} class="team">
        <td>{rank}</td>
        <td>
          <Name sideStyle={sides.sideStyle(team)} text={`Team ${team}`} />
        </td>
        <td>{score !== undefined && rounded(score)}</td>
        <td colSpan={hasEliminations ? 2 : 1}>
          {scoreCounts === "goals" && unclaimed > 0 && (
            <small>incl. {counted(unclaimed, "own goal")}</small>
          )}
        </td>
      </tr>
    );
  };
  const playerRow = ({ playerId, team, gaii, rank, forfeit, ...figures }: Standing) => {
    // A player with no team is a side, and may have been given an own goal.
    const own = team ? undefined : result.sides?.find(({ side }) => side === playerId);
    return (
      <tr key={playerId}>
        <td>{!team && rank}</td>
        <td>
          <Name sideStyle={sides.sideStyle(team ?? playerId)} text={gaii} />
          {forfeit && <small>Forfeit: {forfeit}</small>}
        </td>
        <td>{rounded(own?.score ?? figures.score)}</td>
        {hasEliminations && <td>{figures.eliminations}</td>}
        <td>{Math.round(figures.damageDealt)}</td>
      </tr>
    );
  };
  return (
    <table>
      <thead>
        <tr>
          <th>#</th>
          <th>Player</th>
          <th>{spaced(scoreCounts ?? "score")}</th>
          {hasEliminations && <th title="Eliminations">Elim.</th>}
          <th>Damage</th>
        </tr>
      </thead>
      <tbody>
        {ranking.flatMap((standing, index) => {
          const { team, rank } = standing;
          const isNewTeam = team && team !== ranking[index - 1]?.team;
          return [isNewTeam && teamRow(team, rank), playerRow(standing)];
        })}
      </tbody>
    </table>
  );
}
