// Playing a seat with the keyboard, the mouse and touch.
import path from "node:path";
import { BLUE, board, button, HTML_NAME, OUTAGE, pixelsOf, region, YARD } from "./arena";
import { overhear, place, pointOf, takeSeat, typesIn } from "./seat";
import { expect, test } from "./server";

const CROSSHAIR = "#fff3c4";

test.use({ serveFlags: ["--arenas", path.join(import.meta.dirname, "arenas")] });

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
  await expect(region(page, "Controls").getByText("Half speed")).toBeVisible();
  await expect(region(page, "Controls").getByText("Tap an enemy")).toBeHidden();
  expect(await server.call("GET", "/api/arenas?name=duel")).toEqual([]);
  await page.keyboard.press("Enter");
  await expect(region(page, "Unit")).toContainText(HTML_NAME);
  await expect(region(page, "Controls")).toContainText("Drive");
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
  await page.keyboard.press("q");
  await server.restart();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.keyboard.down("s");
  await expect.poll(northward).toBeLessThan(0);
  await page.keyboard.up("s");
  expect(typesIn(heard).flat()).not.toContain("defend");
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
  const enemy = await pointOf(page, BLUE);
  // Its energy is not known under fog, so it has no bar, and all of its colour is its torso.
  await page.mouse.move(enemy.x, enemy.y, { steps: 40 });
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

test("keys pressed in a pause or a stall do not run later, but one still held does", async ({
  page,
  server,
}) => {
  const heard = overhear(page);
  let heldBack: (() => void)[] | undefined;
  await page.routeWebSocket(/\/stream/, (socket) => {
    socket.connectToServer().onMessage((message) => {
      if (heldBack) heldBack.push(() => socket.send(message));
      else socket.send(message);
    });
  });
  const { arenaId } = await takeSeat(page, server, { clock: "realtime" });
  await server.call("POST", `/api/arenas/${arenaId}/pause`);
  await expect(page.getByRole("status")).toHaveText("Paused");
  for (const key of ["x", "q", "Space", "w", "ArrowLeft"]) await page.keyboard.press(key);
  await page.keyboard.down("d");
  await server.call("POST", `/api/arenas/${arenaId}/resume`);
  await expect(region(page, "Commands")).toContainText("move 0°");
  await page.keyboard.up("d");
  await expect(region(page, "Commands")).toContainText(/move 0 m\/s\s*ok/);
  expect(typesIn(heard)[0]).toEqual(["move"]);

  // The page cannot know of the stall at the first key. The second waits for a frame, and goes stale.
  const stalled: typeof heldBack = (heldBack = []);
  await expect.poll(() => stalled.length).toBeGreaterThan(5);
  for (const key of ["r", "q", "Enter"]) await page.keyboard.press(key);
  await page.getByLabel("Message").fill("hello");
  await expect.poll(() => stalled.length, { intervals: [100] }).toBeGreaterThan(50);
  await button(page, "Send").click();
  await expect(page.getByRole("dialog")).toContainText("The server cannot be reached");
  heldBack = undefined;
  for (const deliver of stalled) deliver();
  await button(page, "Send").click();
  await expect(region(page, "Commands")).toContainText(/signal hello\s*ok/);
  expect(typesIn(heard).flat()).not.toContain("defend");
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
    expect(typesIn(heard).flat()).toEqual(["aim", "move", "defend"]);
  });

  test("a tap on an enemy, or a drag and Fire, aims and fires in one turn", async ({
    page,
    server,
  }) => {
    const heard = overhear(page);
    const spawns = [YARD.spawns[0], { x: 8, y: 5, team: "blue" }];
    const { world } = await takeSeat(page, server, { clock: "lockstep", turnSeconds: 1, spawns });
    await expect(region(page, "Controls").getByText("Tap an enemy")).toBeVisible();
    await expect(region(page, "Controls").getByText("Half speed")).toBeHidden();
    await expect.poll(pixelsOf(page, BLUE)).toBeGreaterThan(20);
    const enemy = await pointOf(page, BLUE);
    await page.touchscreen.tap(enemy.x, enemy.y);
    await expect(page.getByText("Turn 2: act")).toBeVisible();
    expect((await world()).units[1]?.energyReserve).toBeLessThan(100);

    const touch = await page.context().newCDPSession(page);
    const above = { x: enemy.x, y: enemy.y - 100, id: 0 };
    await touch.send("Input.dispatchTouchEvent", {
      type: "touchStart",
      touchPoints: [{ ...enemy, id: 0 }],
    });
    await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [above] });
    await expect.poll(pixelsOf(page, CROSSHAIR)).toBeGreaterThan(40);
    // The other thumb presses Fire while the first is still on the board.
    const fire = await button(page, "Fire").boundingBox();
    const thumbs = [above, { x: (fire?.x ?? 0) + 9, y: (fire?.y ?? 0) + 9, id: 1 }];
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: thumbs });
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await expect(page.getByText("Turn 3: act")).toBeVisible();
    expect(typesIn(heard)).toEqual([
      ["aim", "project"],
      ["aim", "project"],
    ]);
    const headings = heard.commands.map(
      ({ actions: [aim] }) => aim?.type === "aim" && Math.sign(aim.headingDegrees),
    );
    expect(headings).toEqual([1, -1]);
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
