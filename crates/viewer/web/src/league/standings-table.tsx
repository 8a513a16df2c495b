// Rows of ratings, each with its interval as a bar on the scale that they all share.
import type { ComponentChildren } from "preact";
import type { LeagueStanding } from "../wire/league";
import { ratingScale, type Scale } from "./scale";

const percent = (share: number) => `${(share * 100).toFixed(2)}%`;

function Interval({ row, scale }: { row: LeagueStanding; scale: Scale }) {
  const [low, high] = [scale.shareOf(row.low), scale.shareOf(row.high)];
  const label = `${Math.round(row.low)} to ${Math.round(row.high)}`;
  return (
    <div class="interval" role="img" aria-label={label} title={label}>
      {scale.ticks.map((tick) => (
        <s key={tick} style={{ left: percent(scale.shareOf(tick)) }} />
      ))}
      <i style={{ left: percent(low), width: percent(high - low) }} />
      <b style={{ left: percent(scale.shareOf(row.rating)) }} />
    </div>
  );
}

export function Marks({ row }: { row: LeagueStanding }) {
  return (
    <>
      {row.anchor && <span class="chip anchor">house bot</span>}
      {row.provisional && <span class="chip provisional">provisional</span>}
    </>
  );
}

interface Props {
  label: string;
  /** The heading over the names. */
  subject: string;
  rows: LeagueStanding[];
  nameOf: (row: LeagueStanding) => ComponentChildren;
  hasVersions?: boolean;
}

export function StandingsTable({ label, subject, rows, nameOf, hasVersions }: Props) {
  const scale = ratingScale(rows, 6);
  return (
    <table class="standings" aria-label={label}>
      <thead>
        <tr>
          <th class="rank">#</th>
          <th class="who">{subject}</th>
          {hasVersions && <th class="version">Version</th>}
          <th class="rating">Rating</th>
          <th class="bar" aria-label="95% interval">
            <div class="interval" aria-hidden="true">
              {scale.ticks.map((tick) => (
                <span key={tick} style={{ left: percent(scale.shareOf(tick)) }}>
                  {tick}
                </span>
              ))}
            </div>
          </th>
          <th class="played">Played</th>
          <th class="record" title="Wins, draws and losses">
            W / D / L
          </th>
          <th class="forfeits">Forfeits</th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr
            key={JSON.stringify([row.name, row.version])}
            data-provisional={row.provisional}
            data-anchor={row.anchor}
          >
            <td class="rank">{row.rank || "–"}</td>
            <td class="who">
              <div>
                {nameOf(row)}
                <Marks row={row} />
              </div>
            </td>
            {hasVersions && (
              <td class="version" title={row.version}>
                <bdi>{row.version}</bdi>
              </td>
            )}
            <td class="rating">{Math.round(row.rating)}</td>
            <td class="bar">
              <Interval row={row} scale={scale} />
            </td>
            <td class="played">{row.played}</td>
            <td class="record">
              {row.wins} / {row.draws} / {row.losses}
            </td>
            <td class="forfeits" data-count={row.forfeits}>
              {row.forfeits}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
