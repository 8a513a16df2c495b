// The fixtures of every browser test: a real server of its own, and a console that must stay clean.
import { test as base, expect } from "@playwright/test";
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";

export const repository = path.resolve(import.meta.dirname, "../../../..");
export const binary = process.env.TICKPIT ?? path.join(repository, "target/debug/tickpit");

export interface Running {
  child: ChildProcess;
  /** The address on the first line of its output. */
  url: string;
}

/** Runs a `tickpit` command that serves, and waits until it says where. */
export async function launch(args: string[]): Promise<Running> {
  const child = spawn(binary, args);
  let errors = "";
  child.stderr.on("data", (chunk: Buffer) => (errors += chunk.toString()));
  const firstLine = await new Promise<string>((resolve, reject) => {
    createInterface(child.stdout).on("line", resolve);
    child.once("error", reject);
    child.once("close", () => reject(new Error(`tickpit ${args.join(" ")} ended: ${errors}`)));
  });
  return { child, url: firstLine.replace(/^\w+ on /, "") };
}

export async function kill({ child }: Running): Promise<void> {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill("SIGKILL");
  await once(child, "exit");
}

export interface Seat {
  arenaId: string;
  playerId: string;
  gaii: string;
  token: string;
  frameUrl: string;
  actionsUrl: string;
  watchUrl?: string;
}

export class Server {
  private constructor(
    private running: Running,
    private readonly data: string,
    private readonly flags: string[],
    readonly hostToken: string,
  ) {}

  static async open(flags: string[]): Promise<Server> {
    const data = await mkdtemp(path.join(tmpdir(), "tickpit-viewer-"));
    const running = await launch(["serve", "--port", "0", "--data", data, ...flags]);
    const hostToken = await readFile(path.join(data, "host-token"), "utf8");
    return new Server(running, data, flags, hostToken.trim());
  }

  get url(): string {
    return this.running.url;
  }

  /** Ends the process as a crash would. */
  kill(): Promise<void> {
    return kill(this.running);
  }

  /** A frozen server answers nothing and closes nothing, like a network that has gone. */
  setFrozen(isFrozen: boolean): void {
    this.running.child.kill(isFrozen ? "SIGSTOP" : "SIGCONT");
  }

  /** Starts it again after `kill`, on the same port and with the same data. */
  async restart(): Promise<void> {
    this.running = await launch([
      "serve",
      "--port",
      new URL(this.url).port,
      "--data",
      this.data,
      ...this.flags,
    ]);
  }

  async dispose(): Promise<void> {
    await this.kill();
    await rm(this.data, { recursive: true, force: true });
  }

  /** Makes a request, as the host unless `token` says otherwise, and returns the reply's `data`. */
  async call<Data>(method: string, route: string, body?: unknown, token = this.hostToken) {
    const reply = await fetch(new URL(route, this.url), {
      method,
      headers: token ? { Authorization: `Bearer ${token}` } : {},
      body: body === undefined ? null : JSON.stringify(body),
    });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${method} ${route}: ${reply.status} ${text}`);
    return (JSON.parse(text) as { data: Data }).data;
  }

  /** Makes an arena, public unless it says otherwise, and returns its id. */
  async createArena(arena: object): Promise<string> {
    const body = { spectators: "public", ...arena };
    return (await this.call<{ arenaId: string }>("POST", "/api/arenas", body)).arenaId;
  }

  join(arenaId: string, gaii: string, team?: string): Promise<Seat> {
    return this.call("POST", `/api/arenas/${arenaId}/players`, { gaii, team }, "");
  }

  async start(arenaId: string): Promise<void> {
    await this.call("POST", `/api/arenas/${arenaId}/start`);
  }

  async step(arenaId: string, steps: number): Promise<void> {
    await this.call("POST", `/api/arenas/${arenaId}/step`, { steps });
  }

  async command(seat: Seat, command: object): Promise<void> {
    await this.call("POST", seat.actionsUrl, command, seat.token);
  }
}

interface Fixtures {
  server: Server;
  /** More flags for `tickpit serve`. */
  serveFlags: string[];
  /** A test pushes a pattern here for each console error that it causes on purpose. */
  expectedErrors: RegExp[];
}

export const test = base.extend<Fixtures>({
  serveFlags: [[], { option: true }],
  server: async ({ serveFlags }, provide) => {
    const server = await Server.open(serveFlags);
    await provide(server);
    await server.dispose();
  },
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  expectedErrors: ({}, provide) => provide([]),
  page: async ({ page, expectedErrors }, provide) => {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
    page.on("console", (message) => {
      if (message.type() === "error") errors.push(`${message.text()} (${message.location().url})`);
    });
    await provide(page);
    const isExpected = (error: string) => expectedErrors.some((pattern) => pattern.test(error));
    expect(errors.filter((error) => !isExpected(error))).toEqual([]);
  },
  baseURL: ({ server }, provide) => provide(server.url),
});

export { expect };
