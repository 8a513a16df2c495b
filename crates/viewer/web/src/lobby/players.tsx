// The names on a card.
import { Name } from "../hud/emblem";
import { Sides } from "../scene/sides";
import { contains } from "./address";

interface Props {
  players: { playerId: string; gaii: string; team?: string | null; rank?: number }[];
  /** What was searched for. The players who have it in their names come first, and are marked. */
  sought: string;
  /** How many names there is room for. */
  room: number;
}

export function Players({ players, sought, room }: Props) {
  const sides = Sides.among(players);
  const isFound = ({ gaii }: { gaii: string }) => sought !== "" && contains(gaii, sought);
  const count = players.length > room ? room - 1 : room;
  const shown = [...players.filter(isFound), ...players.filter((it) => !isFound(it))];
  return (
    <p class="players">
      {shown.slice(0, count).map((player) => {
        const { playerId, gaii, team, rank } = player;
        const name = <Name sideStyle={sides.of({ id: playerId, team })} text={gaii} />;
        return isFound(player) ? (
          <mark key={playerId}>
            {name}
            {rank !== undefined && <small title="Rank">#{rank}</small>}
          </mark>
        ) : (
          <span key={playerId}>{name}</span>
        );
      })}
      {players.length > count && <span class="muted">and {players.length - count} more</span>}
    </p>
  );
}
