// The match's latest events in words, the newest first.
import type { ComponentChildren } from "preact";
import { Chatter } from "../scene/chatter";
import type { Scene } from "../scene/scene";
import type { MatchEvent } from "../wire/event";
import { Name } from "./emblem";
import { Section } from "./match-layout";
import type { Entrant } from "./standings";
import { rounded, spaced, tickTime } from "./wording";

export const FEED_LENGTH = 40;

const QUIET_SECONDS = 15;

/** Failed actions and every signal are in the command log, and would drown all else here. */
export function newsIn(events: MatchEvent[]): MatchEvent[] {
  const chatter = new Chatter(QUIET_SECONDS);
  return events.filter((event) => event.type !== "action-failed" && chatter.isNews(event));
}

export function extendFeed(feed: MatchEvent[], events: MatchEvent[]): MatchEvent[] {
  const news = events.length > 0 ? newsIn([...feed, ...events]) : feed;
  return news.at(-1) === feed.at(-1) ? feed : news.slice(-FEED_LENGTH);
}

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

function tell(event: MatchEvent, who: (id: string) => ComponentChildren): ComponentChildren[] {
  switch (event.type) {
    case "started":
      return ["The match starts"];
    case "ended":
      return [`The match ends: ${spaced(event.reason)}`];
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
      return [who(event.fromId), " signals ", <q key="message">{event.message}</q>, note];
    }
    case "down":
      return [who(event.playerId), ` ${DOWNFALLS[event.reason] ?? "is down"}`];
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
const keys = new WeakMap<MatchEvent, number>();
let keysGiven = 0;

function keyOf(event: MatchEvent): number | undefined {
  if (!keys.has(event)) keys.set(event, keysGiven++);
  return keys.get(event);
}

interface Props {
  events: MatchEvent[];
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
  return (
    <Section title="Events">
      {events.length === 0 && <p class="muted">Nothing yet.</p>}
      <ol class="feed">
        {events.toReversed().map((event) => (
          <li key={keyOf(event)} data-type={event.type}>
            <time>{tickTime(event.tick)}</time>
            <span>{tell(event, who)}</span>
          </li>
        ))}
      </ol>
    </Section>
  );
}
