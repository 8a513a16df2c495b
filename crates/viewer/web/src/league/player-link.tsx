// A player's name, which leads to its page.
import { leagueLink, type Place } from "./links";

export function PlayerLink({ place, name }: { place: Place; name: string }) {
  return (
    <a class="player-link" href={leagueLink(place, { player: name })} title={name}>
      <bdi>{name}</bdi>
    </a>
  );
}
