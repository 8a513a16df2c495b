// The top of a league's pages: its name, the season, and the tabs.
import { leagueLink, type Shown } from "./links";
import { Champion, PhaseChip, SeasonDates } from "./season";

const TABS = [
  [undefined, "Leaderboard"],
  ["bracket", "Final"],
  ["join", "Join"],
  ["screen", "Big screen"],
] as const;

interface Props {
  shown: Shown;
  page: string | undefined;
  player: string | undefined;
  champion: string | undefined;
}

export function LeagueHeader({ shown, page, player, champion }: Props) {
  const { league, season, phase, place } = shown;
  const latest = league.season;
  const numbers = Array.from({ length: latest.number }, (_, index) => latest.number - index);
  const open = (chosen: string) => {
    const pinned = Number(chosen) === latest.number ? undefined : chosen;
    location.assign(leagueLink({ name: league.name, season: pinned }, { page, player }));
  };
  return (
    <header class="league-header">
      <div>
        <div class="league-title">
          <h1>{league.name}</h1>
          {latest.number > 1 ? (
            <select
              aria-label="Season"
              value={season}
              onChange={(event) => open(event.currentTarget.value)}
            >
              {numbers.map((number) => (
                <option key={number} value={number}>
                  Season {number}
                </option>
              ))}
            </select>
          ) : (
            <span class="muted">Season 1</span>
          )}
          <PhaseChip phase={phase} />
        </div>
        <p class="league-dates">
          {champion && <Champion name={champion} />}
          {season === latest.number ? <SeasonDates season={latest} /> : "An earlier season"}
        </p>
      </div>
      <nav class="tabs" aria-label="League">
        {TABS.map(([tab, caption]) => (
          <a
            key={caption}
            href={leagueLink(place, { page: tab })}
            aria-current={tab === page && (tab || !player) ? "page" : undefined}
          >
            {caption}
          </a>
        ))}
      </nav>
    </header>
  );
}
