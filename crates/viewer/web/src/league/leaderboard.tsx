// A season's table, one page at a time.
import { counted } from "../hud/wording";
import { useResource } from "../net/use-resource";
import { Form } from "../shell/form";
import { Icon } from "../shell/icon";
import { Failure } from "../shell/notice";
import { hashOf, LOBBY_LINK } from "../shell/route";
import type { Standings } from "../wire/league";
import { leagueLink, REFRESH_MS, seasonPath, type Place, type Shown } from "./links";
import { PlayerLink } from "./player-link";
import { matchCount } from "./season";
import { StandingsTable } from "./standings-table";

const PAGE_ROWS = 50;
const MOST_ROWS = 1_000_000;

/** The link to the page that has this rank. */
export function rankLink(place: Place, rank: number): string {
  const from = rank - ((rank - 1) % PAGE_ROWS);
  return leagueLink(place, { from: from > 1 ? String(from) : undefined });
}

/** `from` is the rank of the first row. */
export function Leaderboard({ shown, from }: { shown: Shown; from: number }) {
  const { place } = shown;
  const offset = Number.isInteger(from) && from > 0 && from <= MOST_ROWS ? from - 1 : 0;
  const path = seasonPath(shown, "standings", { limit: `${PAGE_ROWS}`, offset: `${offset}` });
  const { data, refusal } = useResource<Standings>(path, undefined, REFRESH_MS);
  if (!data) return <Failure message={refusal?.message} />;
  if (data.total === 0) return <NoStandings shown={shown} />;

  const rows = data.standings;
  return (
    <section class="league-section" aria-label="Leaderboard">
      <Failure message={refusal?.message} />
      <div class="table-tools">
        <p class="muted">
          {data.frozen && (
            <span class="chip frozen" title="The season is closed, so this table will not change">
              <Icon name="lock" /> frozen
            </span>
          )}
          {counted(data.total, "player")} · {matchCount(data.matches)} ·{" "}
          <a href={LOBBY_LINK + hashOf("", { league: place.name })}>Replays</a>
        </p>
        <Form
          action="Go"
          onSubmit={(field) => location.assign(leagueLink(place, { player: field("player") }))}
        >
          <input
            name="player"
            aria-label="Player’s name"
            placeholder="Go to a player"
            maxLength={128}
            required
          />
        </Form>
      </div>
      {rows.length > 0 ? (
        <StandingsTable
          label="Standings"
          subject="Player"
          rows={rows}
          nameOf={({ name }) => <PlayerLink place={place} name={name} />}
          hasVersions
        />
      ) : (
        <p class="empty">The table ends at rank {data.total}.</p>
      )}
      {(offset > 0 || data.total > PAGE_ROWS) && (
        <Pager place={place} offset={offset} total={data.total} />
      )}
      <p class="footnote">
        A bar is the rating’s 95% interval. Where two bars overlap much, the order is not certain. A{" "}
        <b>provisional</b> player has had too few matches against different opponents. It ranks last
        at first, and then by the low end of its bar. A <b>house bot</b> is an anchor: it is always
        there to play, and is rated like anyone else. Losses include forfeits.
      </p>
    </section>
  );
}

function Pager({ place, offset, total }: { place: Place; offset: number; total: number }) {
  const last = Math.min(offset + PAGE_ROWS, total);
  const step = (caption: string, rank: number, isPossible: boolean) =>
    isPossible ? (
      <a class="button" href={rankLink(place, rank)}>
        {caption}
      </a>
    ) : (
      <button disabled>{caption}</button>
    );
  return (
    <nav class="buttons pager" aria-label="Pages">
      {step("First", 1, offset > 0)}
      {step("Previous", Math.min(offset, total), offset > 0)}
      {offset < total && (
        <span class="muted">
          {(offset + 1).toLocaleString()}–{last.toLocaleString()} of {total.toLocaleString()}
        </span>
      )}
      {step("Next", last + 1, last < total)}
      {step("Last", total, last < total)}
    </nav>
  );
}

function NoStandings({ shown: { phase, place } }: { shown: Shown }) {
  if (phase === "closed" || phase === "final") {
    return <p class="empty">This season closed with no rated matches.</p>;
  }
  return (
    <section class="empty invitation">
      <h2>{phase === "open" ? "No rated matches yet" : "The season has not started"}</h2>
      <p>
        {phase === "open"
          ? "The table fills as bots play. Yours can be the first."
          : "Until it does, you can try your bot in unrated challenges."}
      </p>
      <a class="button primary" href={leagueLink(place, { page: "join" })}>
        How to join
      </a>
    </section>
  );
}
