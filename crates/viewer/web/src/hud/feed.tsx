// The match's latest events in words, the newest first.
import type { ComponentChildren } from "preact";
import type { Scene } from "../scene/scene";
import { Name } from "./emblem";
import { Section } from "./match-layout";
import { isHighlight, type News } from "./news";
import type { Entrant } from "./standings";
import { rounded, spaced, tickTime } from "./wording";

const DOWNFALLS: Record<string, string | undefined> = {
  shot: "is shot down",
  siphoned: "is drained dry",
  hazard: "burns out on a hazard",
  "rift-wall": "is lost to a rift",
  heat: "melts down",
  fell: "falls into the void",
  ring: "is caught outside the ring",
  withdrew: "withdraws",
};

function tell(event: News, who: (id: string) => ComponentChildren): ComponentChildren[] {
  switch (event.type) {
    case "started":
      return ["The match starts"];
    case "ended":
      return [event.reason === "aborted" ? "The match is aborted" : "The match ends"];
    case "hit": {
      const attacker = event.attackerId ? who(event.attackerId) : "Someone unseen";
      const shielded = event.absorbed > 0 ? ` (${Math.round(event.absorbed)} shielded)` : "";
      return [
        attacker,
        " hits ",
        who(event.playerId),
        ` for ${Math.round(event.damage)}${shielded}`,
      ];
    }
    case "shot-hit":
      return [who(event.playerId), " hits ", who(event.targetId)];
    case "siphoned":
      return [who(event.playerId), ` siphons ${rounded(event.gained)} from `, who(event.targetId)];
    case "overheated":
      return [who(event.playerId), " overheats"];
    case "hit-wall":
      return [who(event.playerId), ` hits a wall at ${rounded(event.speedMetersPerSecond)} m/s`];
    case "landed":
      return [who(event.playerId), ` drops ${rounded(event.meters)} m`];
    case "tether-ended":
      return [who(event.playerId), `’s ${event.tether} of `, who(event.targetId), " ends"];
    case "drone-lost":
      return [who(event.playerId), event.destroyed ? "’s drone is shot down" : "’s drone runs out"];
    case "signal": {
      const note = event.overheardBy.length > 0 && " (intercepted)";
      const { position } = event;
      const place = position && ` at ${rounded(position.x)}, ${rounded(position.y)}`;
      return [who(event.fromId), " signals ", <q key="message">{event.message}</q>, place, note];
    }
    case "down": {
      const { reason, attackerIds = [] } = event;
      const isDirect = !reason || reason === "shot" || reason === "siphoned";
      const lead = isDirect ? " by " : ", with the credit to ";
      const downfall = DOWNFALLS[reason ?? ""] ?? (attackerIds[0] ? "is brought down" : "is down");
      const attackers = attackerIds.flatMap((id, index) => [index ? " and " : lead, who(id)]);
      return [who(event.playerId), ` ${downfall}`, ...attackers];
    }
    case "respawned":
      return [who(event.playerId), " is back"];
    case "kicked":
      return [who(event.playerId), " kicks the ball"];
    case "scored":
      return [who(event.side), " scores"];
    case "flag-changed":
      return [who(event.team), `’s flag is ${event.state === "home" ? "back home" : event.state}`];
    case "checkpoint":
      return [who(event.playerId), ` passes checkpoint ${event.order}`];
    case "announced":
      return [event.text];
    default:
      return [spaced(event.type)];
  }
}

/** A stable key keeps a line from being announced or animated again as others push it down. */
const keys = new WeakMap<News, number>();
let keysGiven = 0;

function keyOf(event: News): number | undefined {
  if (!keys.has(event)) keys.set(event, keysGiven++);
  return keys.get(event);
}

interface Props {
  events: News[];
  scene: Scene;
  entrants: Entrant[];
}

export function Feed({ events, scene, entrants }: Props) {
  const byId = new Map(entrants.map((entrant) => [entrant.id, entrant]));
  const who = (id: string) => {
    const entrant = byId.get(id);
    return (
      <Name sideStyle={scene.sides.sideStyle(entrant?.team ?? id)} text={entrant?.gaii ?? id} />
    );
  };
  const lines = (news: News[]) =>
    news.toReversed().map((event) => (
      <li key={keyOf(event)} data-type={event.type}>
        <time>{tickTime(event.tick)}</time>
        <span>{tell(event, who)}</span>
      </li>
    ));
  const highlights = events.filter(isHighlight);
  return (
    <Section title="Events">
      {events.length === 0 && <p class="muted">Nothing new.</p>}
      {highlights.length > 0 && (
        <ol class="feed highlights" tabIndex={0} aria-label="Eliminations and goals">
          {lines(highlights)}
        </ol>
      )}
      <ol class="feed">{lines(events.filter((event) => !isHighlight(event)))}</ol>
    </Section>
  );
}
