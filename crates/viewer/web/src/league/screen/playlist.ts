// Chooses and loads the replay that the big screen plays next.
import { call, Refusal, replayPath, request } from "../../net/api";
import { readRecording, type Recording } from "../../replay/recording";
import { BadReplay, MAX_FILE_BYTES, TOO_LARGE } from "../../replay/unpack";
import type { LeagueMatch, LeagueMatchPage } from "../../wire/league";

const PAGE_ROWS = 100;
/** A busy league's list begins with hundreds of matches that are still in play. */
const MOST_PAGES = 10;
/** In a league whose replays are all private, this keeps the requests few. */
const MOST_TRIES = 5;
const PATIENCE_MS = 30_000;

export interface Showing {
  match: LeagueMatch;
  recording: Recording;
}

const wasPlayedOut = ({ sides }: LeagueMatch) =>
  sides.every(({ verdict, forfeit }) => verdict && !forfeit);

/** A replay that is gone, private or unreadable stays so. Any other failure may pass. */
const isLasting = (error: unknown) =>
  error instanceof BadReplay ||
  (error instanceof Refusal && [401, 403, 404].includes(error.status));

export class Playlist {
  /** When each listed match was last shown, as a count of turns; Infinity if it cannot be. */
  private turns = new Map<string, number>();
  private turn = 0;

  /** `path` is the route of a season's matches, with its query begun. */
  constructor(private readonly path: string) {}

  /** The latest match not yet shown, or else the one shown longest ago. Throws in an outage. */
  async next(stop: AbortSignal): Promise<Showing | undefined> {
    const signal = AbortSignal.any([stop, AbortSignal.timeout(PATIENCE_MS)]);
    for (const match of (await this.candidates(signal)).slice(0, MOST_TRIES)) {
      try {
        const recording = await load(match, signal);
        this.turns.set(match.sessionId, ++this.turn);
        return { match, recording };
      } catch (error) {
        // It goes to the back in any case, so that one bad replay cannot hold up the rest.
        this.turns.set(match.sessionId, isLasting(error) ? Infinity : ++this.turn);
        stop.throwIfAborted();
      }
    }
    return undefined;
  }

  private async candidates(signal: AbortSignal): Promise<LeagueMatch[]> {
    const turnOf = (match: LeagueMatch) => this.turns.get(match.sessionId) ?? 0;
    const isPlayable = (match: LeagueMatch) => turnOf(match) < Infinity;
    const listed: LeagueMatch[] = [];
    let from = "";
    for (let count = 0; count < MOST_PAGES; count++) {
      const page = await call<LeagueMatchPage>(`${this.path}&limit=${PAGE_ROWS}${from}`, {
        signal,
      });
      listed.push(...page.matches.filter(wasPlayedOut));
      if (listed.length > 0 || !page.nextCursor) break;
      from = `&cursor=${encodeURIComponent(page.nextCursor)}`;
    }
    // Matches that have left the list are forgotten, so the map does not grow.
    this.turns = new Map(listed.map((match) => [match.sessionId, turnOf(match)]));
    return listed.filter(isPlayable).sort((a, b) => turnOf(a) - turnOf(b));
  }
}

/** It sends no token, even the host's: a private match must not show on a projector. */
async function load(match: LeagueMatch, signal: AbortSignal): Promise<Recording> {
  const file = await (await request(replayPath(match.sessionId), { signal })).arrayBuffer();
  if (file.byteLength > MAX_FILE_BYTES) throw new BadReplay(TOO_LARGE);
  return readRecording(new Uint8Array(file), () => undefined, signal);
}
