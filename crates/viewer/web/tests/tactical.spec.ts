// The tactical view of a live arena.
import {
  BLUE,
  board,
  button,
  HTML_NAME,
  OUTAGE,
  patchOf,
  pixelsOf,
  RED,
  region,
  RING,
  startYard,
  YARD,
} from "./arena";
import { expect, test } from "./server";

test("a fight shows on the board, in the feed and in the result, with names as text", async ({
  page,
  server,
}) => {
  const { arenaId, red } = await startYard(server, { agentStats: { maxEnergy: 60 } }, HTML_NAME);
  await page.goto(`/watch/${arenaId}`);
  await expect.poll(pixelsOf(page, BLUE)).toBeGreaterThan(200);
  expect((await patchOf(board(page), RED)).x).toBeLessThan((await patchOf(board(page), BLUE)).x);
  await region(page, "Scoreboard").getByRole("button", { name: "bob" }).click();
  const energy = page.getByRole("meter", { name: "Energy" });
  await expect(energy).toHaveAttribute("aria-valuemax", "60");

  const fire = { type: "project", energyAmount: 15 };
  await server.command(red, { actions: [fire, { type: "signal", message: "<i>got one</i>" }] });
  await server.step(arenaId, 12);
  await expect(region(page, "Events")).toContainText(`${HTML_NAME} hits bob for 30`);
  await expect(region(page, "Events")).toContainText("<i>got one</i>");
  await expect(energy).toHaveAttribute("aria-valuenow", "30");
  await expect(region(page, "Unit")).toContainText("stunned");

  await server.command(red, { actions: [fire] });
  await server.step(arenaId, 12);
  await expect(region(page, "Result").getByRole("heading")).toHaveText(`${HTML_NAME} wins`);
  await expect(region(page, "Events")).toContainText("bob is shot down");
  await expect(page.locator("main img, aside img, bdi *, q *")).toHaveCount(0);

  await server.call("POST", `/api/arenas/${arenaId}/reset`);
  await expect(region(page, "Result")).toHaveCount(0);
  await expect(energy).toHaveAttribute("aria-valuenow", "60");
});

test("a ring closes on the board, a taken flag is told, and a class has its own energy", async ({
  page,
  server,
}) => {
  const { arenaId, red } = await startYard(server, {
    mode: "capture",
    spawns: YARD.spawns.map((spawn) => ({ ...spawn, class: spawn.team })),
    classes: { red: {}, blue: { maxEnergy: 250 } },
    zones: YARD.teams.map((team, index) => ({ kind: "base", team, x: 6 + 4 * index, y: 5 })),
    objects: [{ kind: "flag", team: "blue", x: 3, y: 3, id: "prize" }],
    ring: { x: 5, y: 3, startSeconds: 1, endSeconds: 2, endRadiusMeters: 2, drainPerSecond: 1 },
  });
  await page.goto(`/watch/${arenaId}`);
  const score = page.getByRole("group", { name: "Score" });
  await expect(score).toContainText("ring in 1");
  await region(page, "Scoreboard").getByRole("button", { name: "bob" }).click();
  await expect(page.getByRole("meter", { name: "Energy" })).toHaveAttribute("aria-valuemax", "250");
  // At first, only the ring's east side is on the board.
  const middleOfRing = async () => (await patchOf(board(page), RING)).x;
  await expect.poll(middleOfRing).toBeGreaterThan(0.8);

  await server.command(red, { actions: [{ type: "tow", targetId: "prize" }] });
  await server.step(arenaId, 40);
  await expect(region(page, "Events")).toContainText("blue’s flag is taken");
  await expect(score).toContainText("flag taken");
  await expect.poll(middleOfRing).toBeCloseTo(5.5 / 16, 1);
});

test("the keyboard picks a unit, follows it, zooms and pans; the mouse does too", async ({
  page,
  server,
}) => {
  const { arenaId } = await startYard(server);
  await page.goto(`/watch/${arenaId}`);
  await expect.poll(pixelsOf(page, BLUE)).toBeGreaterThan(200);
  const fitted = await patchOf(board(page), BLUE);
  const blueX = async () => (await patchOf(board(page), BLUE)).x;

  await page.keyboard.press("[");
  await expect(region(page, "Unit")).toContainText("bob");
  await page.keyboard.press("f");
  await expect(button(page, "Follow the unit")).toHaveAttribute("aria-pressed", "true");
  await page.keyboard.press("+");
  await expect.poll(pixelsOf(page, BLUE)).toBeGreaterThan(fitted.pixels * 1.7);
  await expect.poll(blueX).toBeCloseTo(0.5, 1);
  await board(page).focus();
  for (let press = 0; press < 3; press++) await page.keyboard.press("ArrowRight");
  await expect.poll(blueX).toBeLessThan(0.35);
  await page.keyboard.press("0");
  await page.keyboard.press("Escape");
  await expect(region(page, "Unit")).toHaveCount(0);
  await expect.poll(blueX).toBeCloseTo(fitted.x, 2);

  const box = await board(page).boundingBox();
  if (!box) throw new Error("the board is hidden");
  const [x, y] = [box.x + fitted.x * box.width, box.y + fitted.y * box.height + 20];
  await page.mouse.click(x, y);
  await expect(page.getByLabel("Picked unit")).toHaveValue("player-2");
  await page.mouse.down();
  await page.mouse.move(x + 200, y, { steps: 4 });
  await page.mouse.up();
  await expect.poll(blueX).toBeGreaterThan(fitted.x + 0.15);
  await page.mouse.wheel(0, -400);
  await expect.poll(pixelsOf(page, BLUE)).toBeGreaterThan(fitted.pixels * 1.7);
});

test("a scenario shows its briefing and its verdict", async ({ page, server }) => {
  const stage = { name: "Hold on", briefing: "Stay <b>up</b>.", win: { surviveSeconds: 1 } };
  const { arenaId } = await startYard(server, { stages: [stage] });
  await page.goto(`/watch/${arenaId}#/tactical`);
  await expect(region(page, "Briefing")).toContainText("Stage 1 of 1Hold onStay <b>up</b>.");
  await server.step(arenaId, 25);
  await expect(region(page, "Result")).toContainText("Scenario passed");
});

test("an arena that is not public asks for a token", async ({ page, server, expectedErrors }) => {
  const body = { ...YARD, spectators: "token" };
  const created = await server.call<{ arenaId: string; spectatorToken: string }>(
    "POST",
    "/api/arenas",
    body,
  );
  const seat = await server.join(created.arenaId, "ada");
  await page.goto(`/watch/${created.arenaId}?token=${seat.token}`);
  await expect(page.getByRole("alert")).toContainText("does not open it");
  await page.getByLabel("Token").fill(created.spectatorToken);
  await button(page, "Watch").click();
  await expect(region(page, "Scoreboard")).toContainText("ada");
  await expect(page.getByRole("group", { name: "Host controls" })).toHaveCount(0);

  // The page may be asking for the arena's summary just then.
  expectedErrors.push(/404.*arenas/);
  await server.call("DELETE", `/api/arenas/${created.arenaId}`);
  await expect(page.getByText(/Match aborted|This arena (has closed|is not open)/)).toBeVisible();
});

test("a lost connection shows itself, and the match goes on once it is back", async ({
  page,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(OUTAGE);
  const { arenaId } = await startYard(server, { timeLimitSeconds: 100 });
  await page.goto(`/watch/${arenaId}`);
  await expect(page.getByRole("timer")).toHaveText("1:40");
  await server.kill();
  await expect(page.getByRole("alert")).toContainText("Connection lost");
  await server.restart();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await server.step(arenaId, 200);
  await expect(page.getByRole("timer")).toHaveText("1:30");
});

test("a connection that goes silent counts as lost", async ({ page, server }) => {
  const { arenaId } = await startYard(server, { timeLimitSeconds: 100 });
  await page.goto(`/watch/${arenaId}`);
  await expect(page.getByRole("timer")).toHaveText("1:40");
  server.setFrozen(true);
  await expect(page.getByRole("alert")).toContainText("Connection lost");
  server.setFrozen(false);
  await server.step(arenaId, 200);
  await expect(page.getByRole("timer")).toHaveText("1:30");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("the largest map with 300 units can be watched whole and followed closely", async ({
  page,
  server,
}) => {
  const arenaId = await server.createArena({
    clock: "manual",
    seed: 1,
    teams: ["red", "blue"],
    maxPlayers: 300,
    fillWithBots: "idle",
    map: { generate: { width: 512, height: 512, style: "open" } },
  });
  await server.start(arenaId);
  await page.goto(`/watch/${arenaId}`);
  await expect(page.getByRole("group", { name: "Score", exact: true })).toContainText("300 up");
  await expect.poll(pixelsOf(page, RED)).toBeGreaterThan(20);
  const rows = region(page, "Scoreboard").locator(".row");
  await expect(rows).toHaveCount(12);
  await button(page, "All 300").click();
  await expect(rows).toHaveCount(300);

  await rows.last().click();
  await page.keyboard.press("f");
  const barrel = "#d5dff0";
  await expect.poll(pixelsOf(page, barrel)).toBeGreaterThan(20);
});
