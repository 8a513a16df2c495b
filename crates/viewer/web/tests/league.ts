// A league on a test's server, whose matches end as the test says.
import type { Frame } from "../src/wire/frame";
import type { AccountKey, LeagueMatchPage } from "../src/wire/league";
import { expect, type Seat, type Server } from "./server";

export interface Game {
  sessionId: string;
  arenaId: string;
  /** In the order in which the players were named. */
  seats: Seat[];
}

export class TestLeague {
  readonly path: string;
  readonly keys = new Map<string, string>();
  /** The version with which each account queues. */
  readonly versions = new Map<string, string>();

  constructor(
    private readonly server: Server,
    name: string,
  ) {
    this.path = `/api/leagues/${name}`;
  }

  async enrol(name: string): Promise<void> {
    const { key } = await this.server.call<AccountKey>("POST", "/api/accounts", { name });
    this.keys.set(name, key);
  }

  async change(settings: object): Promise<void> {
    await this.server.call("PATCH", this.path, settings);
  }

  /** Queues the accounts, which must be the only ones that wait. */
  async pair(names: string[], route: "queue" | "challenges" = "queue"): Promise<Game> {
    const replies = await Promise.all(
      names.map((name) => {
        const opponent = route === "queue" ? undefined : names.find((other) => other !== name);
        const body = { version: this.versions.get(name), opponent };
        return this.server.call<Game>("POST", `${this.path}/${route}`, body, this.keys.get(name));
      }),
    );
    return { ...(replies[0] as Game), seats: replies.flatMap(({ seats }) => seats) };
  }

  /** The second seat, if there is one, withdraws in the last turn. */
  async finish(game: Game): Promise<Game> {
    await Promise.all(game.seats.map((seat, index) => this.playSeat(seat, index === 1)));
    return this.counted(game);
  }

  async play(winner: string, loser: string, route?: "challenges"): Promise<Game> {
    return this.finish(await this.pair([winner, loser], route));
  }

  /** The second seat leaves in the middle of the match. */
  async forfeit(game: Game): Promise<Game> {
    for (const seat of game.seats) await this.server.command(seat, { actions: [{ type: "wait" }] });
    const { actionsUrl, token } = game.seats[1] as Seat;
    await this.server.call("DELETE", actionsUrl.replace(/\/actions$/, ""), undefined, token);
    return this.counted(game);
  }

  private async playSeat(seat: Seat, withdraws: boolean): Promise<void> {
    for (let query = ""; ;) {
      const reply = this.server.call<{ frame: Frame }>(
        "GET",
        seat.frameUrl + query,
        undefined,
        seat.token,
      );
      const { phase, tick, timeSeconds, awaitingYou } = (await reply).frame.state;
      if (phase === "ended") return;
      query = `?afterTick=${tick}`;
      if (!awaitingYou) continue;
      const type = withdraws && timeSeconds >= 0.75 ? "withdraw" : "wait";
      await this.server.command(seat, {
        actions: [{ type }],
        debug: { text: `plan of ${seat.gaii}` },
      });
    }
  }

  private async counted(game: Game): Promise<Game> {
    const endOf = async () => {
      const { matches } = await this.server.call<LeagueMatchPage>("GET", `${this.path}/matches`);
      return matches.find(({ sessionId }) => sessionId === game.sessionId)?.endedAtMs;
    };
    await expect.poll(endOf, { intervals: [15] }).toBeDefined();
    return game;
  }
}
