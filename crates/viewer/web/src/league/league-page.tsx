// Finds the league and the season that the address names, and picks the page.
import { useEffect } from "preact/hooks";
import { wholeNumberIn } from "../net/query";
import { useResource } from "../net/use-resource";
import { ConnectionBanner, Failure, Notice } from "../shell/notice";
import { useTitle } from "../shell/route";
import { TopBar } from "../shell/top-bar";
import type { League } from "../wire/league";
import { BracketPage } from "./bracket-page";
import { LeagueHeader } from "./header";
import { JoinPage } from "./join-page";
import { Leaderboard } from "./leaderboard";
import { leagueLink, leaguePath, REFRESH_MS, type Shown } from "./links";
import { PlayerPage } from "./player-page";
import { BigScreen } from "./screen/big-screen";
import { useBracket } from "./use-bracket";

export function LeaguePage({ query }: { query: URLSearchParams }) {
  const name = query.get("name") ?? "";
  const path = name ? leaguePath(name) : undefined;
  const { data: league, refusal, isLost } = useResource<League>(path, undefined, REFRESH_MS);
  const player = query.get("player");
  useTitle(player ? `${player} · ${name}` : name || "League");

  if (!name || refusal?.status === 404) {
    return (
      <Notice title="No such league">
        <Failure
          message={name ? `This server has no league “${name}”.` : "This link names no league."}
        />
      </Notice>
    );
  }
  if (!league) {
    return (
      <Notice title="Opening the league">
        <Failure message={refusal?.message} />
        <ConnectionBanner isLost={isLost} />
      </Notice>
    );
  }

  const latest = league.season;
  const asked = query.get("season") ?? undefined;
  const season = Number(asked ?? latest.number);
  if (!Number.isInteger(season) || season < 1 || season > latest.number) {
    return (
      <Notice title="No such season">
        <Failure message={`${league.name} has no season “${asked ?? ""}”.`} />
        <a href={leagueLink({ name })}>Go to season {latest.number}, the latest</a>
      </Notice>
    );
  }
  const phase = season === latest.number ? latest.phase : "closed";
  const shown: Shown = { league, season, phase, place: { name: league.name, season: asked } };
  // A new season starts each page afresh, but must not wipe out a key that is shown only once.
  const pageKey = query.get("page") === "join" ? "join" : season;
  return (
    <>
      <SeasonPage key={pageKey} shown={shown} query={query} />
      <ConnectionBanner isLost={isLost} />
    </>
  );
}

function SeasonPage({ shown, query }: { shown: Shown; query: URLSearchParams }) {
  const bracket = useBracket(shown);
  const [page, player, invite, from] = ["page", "player", "invite", "from"].map(
    (key) => query.get(key) || undefined,
  );
  useEffect(() => {
    scrollTo(0, 0);
  }, [page, player, from]);
  if (page === "screen") return <BigScreen shown={shown} bracket={bracket.data} />;

  const champion = bracket.data?.season === shown.season ? bracket.data.champion : undefined;
  const content = () => {
    if (page === "join") return <JoinPage key={invite} league={shown.league} invite={invite} />;
    if (page === "bracket") return <BracketPage shown={shown} bracket={bracket} />;
    const since = wholeNumberIn(query, "since");
    if (player) return <PlayerPage key={player} shown={shown} name={player} since={since} />;
    return <Leaderboard shown={shown} from={Number(from)} />;
  };
  return (
    <>
      <TopBar />
      <main class="league">
        <LeagueHeader {...{ shown, page, player }} champion={champion} />
        {content()}
      </main>
    </>
  );
}
