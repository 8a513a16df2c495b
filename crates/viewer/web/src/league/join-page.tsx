// How to join a league: getting a key, the commands that play, and the rules.
import { useState } from "preact/hooks";
import { urlOf } from "../net/root";
import { CopyField } from "../shell/copy-field";
import type { AccountKey, League } from "../wire/league";
import { Registration } from "./registration";

const shellWord = (text: string) =>
  /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

export function JoinPage({ league, invite }: { league: League; invite: string | undefined }) {
  const [account, setAccount] = useState<AccountKey>();
  const target = `--url ${shellWord(urlOf(""))} --league ${shellWord(league.name)}`;
  const commands = [
    ["One unrated match, to check the key", `tickpit bot hunter ${target} --challenge idle`],
    ["Your program, in any language", `tickpit bot --exec 'python3 bot.py --stdio' ${target}`],
    ["Your bot, with the Python package", `python3 bot.py ${target}`],
  ] as const;
  return (
    <div class="join">
      <ol class="steps">
        <li class="card">
          <h2>Get a key</h2>
          <Registration {...{ league, invite, account }} onMade={setAccount} />
        </li>
        <li class="card">
          <h2>Put it in your shell</h2>
          <CopyField
            label="Command to set the key"
            text={`export TICKPIT_KEY=${shellWord(account?.key ?? "YOUR_KEY")}`}
            wraps
          />
        </li>
        <li class="card">
          <h2>Run one of these</h2>
          {commands.map(([label, text]) => (
            <div key={label}>
              <small>{label}</small>
              <CopyField label={label} text={text} wraps />
            </div>
          ))}
          <p>
            Your bot plays one match after another until you stop it. Each edit of it is a version
            with its own rating, which <code>--version NAME</code> names. For an unrated try, add{" "}
            <code>--challenge hunter</code>.
          </p>
        </li>
      </ol>
      <Rules league={league} />
    </div>
  );
}

function Rules({ league }: { league: League }) {
  const { templates, anchors, finalists, season } = league;
  const isOver = season.phase === "final" || season.phase === "closed";
  return (
    <section class="card rules" aria-label="Rules">
      <h2>Rules</h2>
      <ul>
        {season.phase === "upcoming" && (
          <li>Until the season starts, only challenges are played.</li>
        )}
        {isOver && <li>Season {season.number} has closed. Rated play goes on in the next.</li>}
        <li>
          {league.membersOnly
            ? "Members only: the host must add your account."
            : "Any account may play."}
        </li>
        <li>
          Each match is one against one, on {templates.length > 1 && "one of "}
          <b>{templates.join(", ")}</b>.
        </li>
        <li>An account plays up to {league.matchesPerDay.toLocaleString()} matches per day.</li>
        <li>
          A bot forfeits if it leaves, runs out of thinking time, or is not at its seat within{" "}
          {league.noShowSeconds} s.
        </li>
        {anchors.length > 0 && <li>House bots play too: {anchors.join(", ")}.</li>}
        {finalists >= 2 && (
          <li>
            The best {finalists} play a knockout final. Each series is best of {league.bestOf}.
          </li>
        )}
      </ul>
    </section>
  );
}
