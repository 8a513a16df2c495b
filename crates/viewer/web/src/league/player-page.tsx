// One player's season: its rating over time, its versions, its opponents and its matches.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Name } from "../hud/emblem";
import { useResource } from "../net/use-resource";
import { sideStyle } from "../scene/sides";
import { holdAccount, KeyForm, useAccount } from "../shell/account";
import { Dialog } from "../shell/dialog";
import { Failure } from "../shell/notice";
import type { LeaguePlayer, Rivalry } from "../wire/league";
import { rankLink } from "./leaderboard";
import { leagueLink, REFRESH_MS, seasonPath, type Place, type Shown } from "./links";
import { PlayerLink } from "./player-link";
import { PlayerMatches } from "./player-matches";
import { RatingChart } from "./rating-chart";
import { Marks, StandingsTable } from "./standings-table";

interface Props {
  shown: Shown;
  name: string;
  /** How far back its matches were paged. */
  since: number | undefined;
}

export function PlayerPage({ shown, name, since }: Props) {
  const { place } = shown;
  const path = seasonPath(shown, `players/${encodeURIComponent(name)}`);
  const { data: player, refusal } = useResource<LeaguePlayer>(path, undefined, REFRESH_MS);
  if (refusal?.status === 404) {
    return (
      <section class="empty invitation">
        <h2>No such player</h2>
        <p role="alert">
          This server has no player “<bdi>{name}</bdi>”. Give the whole name.
        </p>
        <a href={leagueLink(place)}>Back to the leaderboard</a>
      </section>
    );
  }
  if (!player) return <Failure message={refusal?.message} />;

  const { versions, history, headToHead } = player;
  const [current] = versions;
  const oldestFirst = [...new Set([...history, ...versions.toReversed()].map((it) => it.version))];
  const styleOf = (version: string) => sideStyle(oldestFirst.indexOf(version) + 1);
  return (
    <>
      <Failure message={refusal?.message} />
      <header class="player-header">
        <h2>
          <bdi>{player.name}</bdi>
        </h2>
        {current ? (
          <p>
            <a href={rankLink(place, current.rank)}>Rank {current.rank}</a>
            <span>
              Rating <b>{Math.round(current.rating)}</b>{" "}
              <span class="muted">
                ({Math.round(current.low)} to {Math.round(current.high)})
              </span>
            </span>
            <Marks row={current} />
          </p>
        ) : (
          <p class="muted">No rated matches in this season</p>
        )}
      </header>
      {history.length > 0 && (
        <Part title="Rating over time">
          <RatingChart history={history} styleOf={styleOf} />
        </Part>
      )}
      {current && (
        <Part title={current.anchor ? "Record" : "Versions"}>
          <StandingsTable
            label="Versions"
            subject={current.anchor ? "Player" : "Version"}
            rows={versions}
            nameOf={(row) => (
              <Name sideStyle={styleOf(row.version)} text={row.version || row.name} />
            )}
          />
        </Part>
      )}
      <div class="player-columns">
        <Part title="Matches" tools={!current?.anchor && <KeyButton />}>
          <PlayerMatches shown={shown} name={player.name} since={since} />
        </Part>
        {headToHead.length > 0 && (
          <Part title="Head to head">
            <HeadToHead place={place} rivals={headToHead} />
          </Part>
        )}
      </div>
    </>
  );
}

function Part(props: { title: string; tools?: ComponentChildren; children: ComponentChildren }) {
  return (
    <section class="shelf" aria-label={props.title}>
      <header>
        <h2>{props.title}</h2>
        {props.tools}
      </header>
      {props.children}
    </section>
  );
}

function HeadToHead({ place, rivals }: { place: Place; rivals: Rivalry[] }) {
  return (
    <table class="rivals">
      <thead>
        <tr>
          <th>Opponent</th>
          <th colSpan={2} title="Wins, draws and losses">
            W / D / L
          </th>
        </tr>
      </thead>
      <tbody>
        {rivals.map(({ opponent, wins, draws, losses }) => (
          <tr key={opponent}>
            <td>
              <PlayerLink place={place} name={opponent} />
            </td>
            <td>
              <div class="shares" aria-hidden="true">
                {[wins, draws, losses].map((count, index) => (
                  <i key={index} style={{ flexGrow: count }} />
                ))}
              </div>
            </td>
            <td>
              {wins} / {draws} / {losses}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function KeyButton() {
  const account = useAccount();
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <button
        class="small"
        title={account && `Replays open as ${account.name}`}
        onClick={() => (account ? holdAccount(undefined) : setOpen(true))}
      >
        {account ? "Forget my key" : "Use my key"}
      </button>
      {isOpen && (
        <Dialog title="Open replays with your key" onClose={close}>
          <p class="muted">
            Your key opens your private replays, and adds your bot’s debug drawings. This tab
            forgets it when you reload or close the page.
          </p>
          <KeyForm onDone={close} />
        </Dialog>
      )}
    </>
  );
}
