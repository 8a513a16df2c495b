// A season's phase, dates and champion, in words.
import { dateTime } from "../hud/wording";
import { Icon } from "../shell/icon";
import type { Season, SeasonPhase } from "../wire/league";

const PHASES: Record<SeasonPhase, { caption: string; look: string }> = {
  upcoming: { caption: "upcoming", look: "replay" },
  open: { caption: "open", look: "live" },
  final: { caption: "final", look: "paused" },
  closed: { caption: "closed", look: "" },
};

export function PhaseChip({ phase }: { phase: SeasonPhase }) {
  return <span class={`chip ${PHASES[phase].look}`}>{PHASES[phase].caption}</span>;
}

export const matchCount = (count: number) =>
  `${count.toLocaleString()} rated ${count === 1 ? "match" : "matches"}`;

export function SeasonDates({ season }: { season: Season }) {
  const { phase, startsAtMs, endsAtMs, closedAtMs, finalAtMs } = season;
  const dated = (verb: string, ms: number | undefined) => (ms ? `${verb} ${dateTime(ms)}` : "");
  const start = dated(phase === "upcoming" ? "Starts" : "Started", startsAtMs);
  const end = dated("Closed", closedAtMs) || dated("Ends", endsAtMs) || "No end date";
  const final = phase === "closed" ? "" : dated("Final", finalAtMs);
  return (
    <span class="season-dates">
      {start && <span>{start}</span>}
      <span>{end}</span>
      {final && <span>{final}</span>}
    </span>
  );
}

export function Champion({ name }: { name: string }) {
  return (
    <span class="champion">
      <Icon name="trophy" /> Champion: <bdi>{name}</bdi>
    </span>
  );
}
