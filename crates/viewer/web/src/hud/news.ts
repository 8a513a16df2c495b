// Which events the feed tells, and for how long it keeps them.
import { Chatter } from "../scene/chatter";
import type { MatchEvent } from "../wire/event";
import type { Frame } from "../wire/frame";
import type { Optional } from "../wire/schemas";

export const KEPT_NEWS = 40;
export const KEPT_HIGHLIGHTS = 200;

const QUIET_SECONDS = 15;

type Down = Extract<MatchEvent, { type: "down" }>;

/** Under fog, a unit knows less of its own shots and of another's fall than a spectator does. */
export type News =
  | Exclude<MatchEvent, Down>
  | Optional<Down, "reason" | "position">
  | { type: "shot-hit"; tick: number; playerId: string; targetId: string };

/** These are kept apart from the rest, so that a hail of hits does not push them out. */
export const isHighlight = ({ type }: News) => type === "down" || type === "scored";

/** Failed actions and every signal are in the command log, and would drown all else here. */
export function newsIn(events: News[]): News[] {
  const chatter = new Chatter(QUIET_SECONDS);
  return events.filter((event) =>
    event.type === "signal" ? chatter.isNews(event) : event.type !== "action-failed",
  );
}

/** The highlights, and then the rest, each oldest first. */
export function extendFeed(feed: News[], events: News[]): News[] {
  if (events.length === 0) return feed;
  const news = newsIn([...feed, ...events]);
  const rest = news.filter((event) => !isHighlight(event));
  return [...news.filter(isHighlight).slice(-KEPT_HIGHLIGHTS), ...rest.slice(-KEPT_NEWS)];
}

/** Who the frame says has just harmed that unit. */
function attackersOf(victimId: string, { playerId, observation }: Frame): string[] {
  const isOwn = victimId === playerId;
  const ids = observation.notices.map((notice) => {
    if (notice.type === "siphoned" && isOwn) return notice.attackerId;
    if (notice.type === "shot-hit" && notice.targetId === victimId) return playerId;
    return notice.type === "energy-gained" && notice.sourceId === victimId ? playerId : undefined;
  });
  const shooters = isOwn ? observation.incomingHits.map(({ attackerId }) => attackerId) : [];
  return [...new Set([...shooters, ...ids])].filter((id) => id !== undefined);
}

/** A frame's notices. Those that name a player become events, so that the feed can use its name. */
export function newsInNotices(frame: Frame): News[] {
  const { playerId, state } = frame;
  const { tick } = state;
  const down = (id: string, reason: Down["reason"] | undefined): News => {
    const attackerIds = reason === "withdrew" ? [] : attackersOf(id, frame);
    return { type: "down", tick, playerId: id, reason, attackerIds };
  };
  return frame.observation.notices.flatMap((notice): News | News[] => {
    switch (notice.type) {
      case "down":
        return down(playerId, notice.reason);
      case "player-down":
        return down(notice.playerId, notice.withdrew ? "withdrew" : undefined);
      case "shot-hit":
        return { type: "shot-hit", tick, playerId, targetId: notice.targetId };
      case "scored":
        return { type: "scored", tick, side: notice.side };
      case "match-started":
        return { type: "started", tick };
      case "match-ended":
        return { type: "ended", tick, reason: notice.reason };
      // The unit's card counts these down.
      case "stunned":
      case "full-stunned":
        return [];
      default:
        return { type: "announced", tick, text: notice.text };
    }
  });
}
