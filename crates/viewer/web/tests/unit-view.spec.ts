// A live arena as one unit sees it.
import { BLUE, button, OUTAGE, pixelsOf, RED, region, startYard } from "./arena";
import { expect, test, type Seat } from "./server";

const WELL_CROSS = "#e0ffff";
const LINE = "#ff00ff";
const CIRCLE = "#00ff00";

test("fog hides what the unit cannot see", async ({ page, server }) => {
  const { arenaId, red } = await startYard(server);
  await page.goto(`/watch/${arenaId}`);
  await expect.poll(pixelsOf(page, WELL_CROSS)).toBeGreaterThan(180);
  await page.keyboard.press("2");
  await expect(region(page, "Frame")).toContainText("visiblePlayers [1]");
  await expect.poll(pixelsOf(page, BLUE)).toBeGreaterThan(200);
  // A few pixels of the names are that white too.
  await expect.poll(pixelsOf(page, WELL_CROSS)).toBeLessThan(100);

  await server.command(red, { actions: [{ type: "aim", headingDegrees: 180 }] });
  await server.step(arenaId, 20);
  await expect(region(page, "Frame")).toContainText("visiblePlayers: []");
  await expect.poll(pixelsOf(page, BLUE)).toBe(0);
  await expect.poll(pixelsOf(page, RED)).toBeGreaterThan(200);

  await page.keyboard.press("]");
  await expect(region(page, "Unit")).toContainText("bob");
  await expect.poll(pixelsOf(page, BLUE)).toBeGreaterThan(200);
});

test("commands show with their results and their debug drawings", async ({ page, server }) => {
  const { arenaId, red } = await startYard(server);
  await page.goto(`/watch/${arenaId}?token=${server.hostToken}#/unit?unit=player-1`);
  await expect(region(page, "Commands")).toContainText("None yet");
  await server.command(red, {
    actions: [{ type: "aim", headingDegrees: 12 }],
    debug: {
      text: "<script>plan()</script>",
      lines: [{ from: { x: 2, y: 1 }, to: { x: 9, y: 1 }, color: LINE }],
      circles: [{ center: { x: 5, y: 3 }, radiusMeters: 1.5, color: CIRCLE }],
    },
  });
  await server.command(red, { actions: [{ type: "tow", targetId: "ghost" }] });
  await server.step(arenaId, 2);
  const commands = region(page, "Commands").getByRole("listitem");
  await expect(commands).toHaveText([/tow ghost\s*no-target/, /aim 12°\s*ok/]);
  await expect(page.getByLabel("Debug text")).toHaveText("<script>plan()</script>");
  await expect.poll(pixelsOf(page, LINE)).toBeGreaterThan(200);
  await expect.poll(pixelsOf(page, CIRCLE)).toBeGreaterThan(100);
  await button(page, "Only failures").click();
  await expect(commands).toHaveText([/no-target/]);

  await page.keyboard.press("h");
  await server.step(arenaId, 60);
  await expect.poll(pixelsOf(page, LINE)).toBe(0);
  await expect(page.locator(".panel-tools")).toContainText("Tick 6");
  await page.keyboard.press("h");
  await expect(page.locator(".panel-tools")).toContainText("Tick 186");
});

test("a watchUrl opens its seat's view and no other, and outlives a restart", async ({
  page,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(OUTAGE);
  const seat = await server.call<Seat>("POST", "/api/play", { gaii: "ada", opponent: "idle" }, "");
  await page.goto(seat.watchUrl ?? "");
  await expect(region(page, "Unit")).toContainText("ada");
  await expect(page.getByRole("navigation", { name: "Views" })).toHaveCount(0);
  await server.kill();
  await expect(page.getByRole("alert")).toContainText("Connection lost");
  await server.restart();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await server.command(seat, { actions: [{ type: "wait" }], debug: { text: "still here" } });
  await expect(page.getByLabel("Debug text")).toHaveText("still here");
});
