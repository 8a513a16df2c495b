// Playing a seat with the keyboard and the mouse.
import type { Page } from "@playwright/test";
import path from "node:path";
import type { Action } from "../src/wire/command";
import type { World } from "../src/wire/world";
import { BLUE, board, button, HTML_NAME, OUTAGE, patchOf, pixelsOf, region, YARD } from "./arena";
import { expect, test, type Server } from "./server";

test.use({ serveFlags: ["--arenas", path.join(import.meta.dirname, "arenas")] });

/** Records what the page sends on its sockets, and each refusal that it gets. */
function overhear(page: Page) {
  const heard = { commands: [] as { actions: Action[]; turn?: number }[], errors: [] as string[] };
  page.on("websocket", (socket) => {
    socket.on("framesent", ({ payload }) => {
      heard.commands.push(JSON.parse(payload.toString()) as (typeof heard.commands)[number]);
    });
    socket.on("framereceived", ({ payload }) => {
      if (payload.toString().startsWith('{"type":"error"')) heard.errors.push(payload.toString());
    });
  });
  return heard;
}

async function takeSeat(page: Page, server: Server, overrides: object) {
  const arenaId = await server.createArena({
    ...YARD,
    fillWithBots: "idle",
    lobbySeconds: 0,
    ...overrides,
  });
  await page.goto(`/#/play?arena=${arenaId}`);
  await page.getByLabel("Your name").fill("ada");
  await page.keyboard.press("Enter");
  await expect(button(page, "Wait")).toBeEnabled();
  const world = async () =>
    (await server.call<{ world: World }>("GET", `/api/arenas/${arenaId}/world`)).world;
  return { arenaId, world };
}

const place = (page: Page) => async () => {
  const [x = NaN, y = NaN] = (await page.getByLabel("Position").innerText())
    .split(",")
    .map(parseFloat);
  return { x, y };
};

test("a quick duel is driven by keys, and its seat outlives a reload and a restart", async ({
  page,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(OUTAGE);
  const heard = overhear(page);
  await page.goto("/");
  await page.getByLabel("Your name").fill(HTML_NAME);
  await page.getByLabel("Opponent").selectOption("idle");
  await button(page, "Play a duel").click();
  await expect(region(page, "Unit")).toContainText(HTML_NAME);
  await expect(region(page, "Keys")).toContainText("Drive");
  const start = await place(page)();
  const northward = async () => start.y - (await place(page)()).y;

  await page.keyboard.down("w");
  await expect.poll(northward).toBeGreaterThan(1.5);
  await page.keyboard.up("w");
  await expect(region(page, "Commands")).toContainText(/move 0 m\/s\s*ok/);

  await page.reload();
  await expect.poll(northward).toBeGreaterThan(1.5);
  await server.kill();
  await expect(page.getByRole("alert")).toContainText("Connection lost");
  await server.restart();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.keyboard.down("s");
  await expect.poll(northward).toBeLessThan(0);
  await page.keyboard.up("s");
  expect(heard.errors).toEqual([]);

  await button(page, "Withdraw").click();
  await button(page, "Leave").click();
  await expect(page.getByRole("article", { name: "Match duel" })).toContainText("idle-2 wins");
});

test("the mouse aims, fires and wins, at no more than a command a step", async ({
  page,
  server,
}) => {
  const heard = overhear(page);
  const spawns = [YARD.spawns[0], { x: 8, y: 5, team: "blue" }];
  const { world } = await takeSeat(page, server, { clock: "realtime", spawns });
  await expect.poll(pixelsOf(page, BLUE)).toBeGreaterThan(200);
  const [enemy, box] = [await patchOf(board(page), BLUE), await board(page).boundingBox()];
  if (!box) throw new Error("the board is hidden");
  // Its energy is not known under fog, so it has no bar, and all of its colour is its torso.
  await page.mouse.move(box.x + enemy.x * box.width, box.y + enemy.y * box.height, { steps: 40 });
  await page.mouse.down();
  await expect(region(page, "Result")).toContainText("ada wins");
  expect(heard.commands.length).toBeLessThanOrEqual((await world()).state.tick / 3);
  expect(heard.errors).toEqual([]);
});

test("in lockstep each key takes one turn, and every action can be reached", async ({
  page,
  server,
}) => {
  const heard = overhear(page);
  const { world } = await takeSeat(page, server, {
    clock: "lockstep",
    turnSeconds: 0.1,
    mode: "football",
    zones: [
      { kind: "goal", team: "red", x: 10, y: 1, radiusMeters: 0.5 },
      { kind: "goal", team: "blue", x: 10, y: 5, radiusMeters: 0.5 },
    ],
    objects: [
      { kind: "ball", x: 6, y: 1 },
      { id: "cell", kind: "energy-cell", x: 3, y: 2 },
      { id: "wreck", kind: "corpse", team: "blue", x: 3, y: 4 },
    ],
  });
  const keys = {
    q: "defend",
    e: "siphon",
    r: "recover",
    c: "scan",
    v: "drone",
    h: "hack",
    t: "tow",
    g: "release",
    f: "kick",
    x: "wait",
    Space: "project",
    ArrowRight: "aim",
    d: "move",
  };
  const latest = region(page, "Commands").getByRole("listitem").first();
  for (const [index, [key, type]] of Object.entries(keys).entries()) {
    await expect(page.getByText(`Turn ${index + 1}: act`)).toBeVisible();
    await page.keyboard.press(key);
    await expect(latest).toHaveText(new RegExp(`${type} .*ok`));
  }
  await page.keyboard.press("Enter");
  await page.keyboard.type("wasd 123\n");
  await expect(latest).toHaveText(/signal wasd 123\s*ok/);

  const sent = [...Object.values(keys), "signal"].map((type, index) => [index + 1, type]);
  expect(
    heard.commands.map(({ turn, actions }) => [turn, ...actions.map(({ type }) => type)]),
  ).toEqual(sent);
  expect((await world()).state.tick).toBe(sent.length * 6);
  expect(heard.errors).toEqual([]);
});

test("a held key does not fill the queue while the clock stands still", async ({
  page,
  server,
}) => {
  const heard = overhear(page);
  const { arenaId } = await takeSeat(page, server, { clock: "realtime" });
  await server.call("POST", `/api/arenas/${arenaId}/pause`);
  await expect(page.getByRole("status")).toHaveText("Paused");
  for (let press = 0; press < 12; press++) await page.keyboard.press("x");
  await page.keyboard.down("d");
  await server.call("POST", `/api/arenas/${arenaId}/resume`);
  await expect(region(page, "Commands")).toContainText("move 0°");
  expect(heard.commands[0]?.actions.map(({ type }) => type)).toEqual(["wait", "move"]);
  expect(heard.errors).toEqual([]);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true });

  test("a tap drives the unit without firing, and the buttons act", async ({ page, server }) => {
    const heard = overhear(page);
    await takeSeat(page, server, { clock: "realtime" });
    await expect.poll(pixelsOf(page, BLUE)).toBeGreaterThan(20);
    await board(page).tap({ position: { x: 120, y: 250 } });
    await expect.poll(async () => (await place(page)()).x).toBeGreaterThan(3.5);
    await button(page, "Shield").tap();
    await expect(region(page, "Unit")).toContainText("shield");
    const types = heard.commands.flatMap(({ actions }) => actions.map(({ type }) => type));
    expect(types).toEqual(["aim", "move", "defend"]);
  });
});

test("a seat that reconnects gets the results that its last socket lost", async ({
  page,
  server,
}) => {
  const queries: URLSearchParams[] = [];
  await page.routeWebSocket(/\/stream/, (socket) => {
    const isFirst = queries.push(new URL(socket.url()).searchParams) === 1;
    socket.connectToServer().onMessage((message) => {
      if (isFirst && message.includes('"type":"defend"')) void socket.close();
      else socket.send(message);
    });
  });
  await takeSeat(page, server, { clock: "lockstep", turnSeconds: 0.05 });
  await expect(page.locator(".prompt")).toContainText("act, or wait");
  await page.keyboard.press("q");
  await expect(region(page, "Commands")).toContainText(/defend.*ok/);
  expect(queries.map((query) => Number(query.get("lastFrameId")) > 0)).toEqual([false, true]);
});

test("under a name that is not this machine's own, the stream is compact", async ({
  page,
  server,
}) => {
  const streams: string[] = [];
  page.on("websocket", (socket) => streams.push(socket.url()));
  const heard = overhear(page);
  const arena = { ...YARD, clock: "lockstep", fillWithBots: "idle", lobbySeconds: 0 };
  const arenaId = await server.createArena(arena);
  await page.goto(`${server.url.replace("127.0.0.1", "far.localhost")}/#/play?arena=${arenaId}`);
  await page.getByLabel("Your name").fill("ada");
  await page.keyboard.press("Enter");
  await button(page, "Wait").click();
  const metrics = async () => (await fetch(`${server.url}/metrics`)).text();
  await expect.poll(metrics).toMatch(/^tickpit_commands_total [1-9]/m);
  expect(streams.at(-1)).toContain("compact=1");
  expect(heard.errors).toEqual([]);
});
