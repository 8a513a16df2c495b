// What the server keeps from some visitors: the live match, a bot's drawings, a scenario's secrets.
import type { ArenaSummary } from "../src/wire/api";
import { button, pixelsOf, RED, region, startYard, YARD } from "./arena";
import { expect, test, type Seat } from "./server";

const DELAYED = { spectatorDelaySeconds: 30 };
const STEPS_OF_DELAY = 600;
const WAITING = "Spectators see this match 30 s late.";

const HIDDEN_GOAL = {
  ...YARD,
  teams: undefined,
  spawns: [{ x: 2, y: 3 }],
  zones: [{ id: "goal", x: 8, y: 3 }],
  hideObjectives: true,
  timeLimitSeconds: 1,
  stages: [{ win: { hacked: true } }],
};

test.use({ serveFlags: ["--no-demo"] });

test("a delayed spectator is told to wait, and then how far behind it is", async ({
  page,
  server,
}) => {
  const { arenaId } = await startYard(server, DELAYED);
  await page.goto(`/watch/${arenaId}#/chase`);
  await expect(page.getByText(WAITING)).toBeVisible();
  await expect(page.getByText("30 s behind")).toBeVisible();

  const model = page.waitForResponse(/\.glb$/);
  await server.step(arenaId, STEPS_OF_DELAY + 20);
  await model;
  await expect(page.getByText(WAITING)).toHaveCount(0);
  await page.keyboard.press("2");
  await expect(page.locator(".panel-tools")).toContainText("Tick 60");
  await expect(page.getByText("30 s behind")).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);

  await page.goto(`/watch/${arenaId}?token=${server.hostToken}#/unit`);
  await expect(page.locator(".panel-tools")).toContainText("Tick 1860");
  await expect(page.getByText("30 s behind")).toHaveCount(0);
});

test("a delayed spectator waits again for a rematch", async ({ page, server }) => {
  const { arenaId, blue } = await startYard(server, DELAYED);
  await page.goto(`/watch/${arenaId}`);
  await server.step(arenaId, STEPS_OF_DELAY + 20);
  await expect.poll(pixelsOf(page, RED)).toBeGreaterThan(200);
  await server.command(blue, { actions: [{ type: "withdraw" }] });
  await server.step(arenaId, 2);
  await server.call("POST", `/api/arenas/${arenaId}/reset`);
  await expect(page.getByText(WAITING)).toBeVisible();
  await expect(region(page, "Result")).toHaveCount(0);
});

test("the lobby features a delayed match only once it can be seen", async ({ page, server }) => {
  const arenaId = await server.createArena({ ...YARD, ...DELAYED, clock: "realtime" });
  await server.join(arenaId, "ada", "red");
  await page.goto("/");
  await expect(page.getByRole("article", { name: "Arena yard" })).toContainText("30 s behind");
  await expect(page.locator(".featured-match")).toHaveCount(0);

  await startYard(server, { name: "soon", clock: "realtime", spectatorDelaySeconds: 1 });
  await expect(page.locator(".featured-match")).toContainText("1 s behind");
  await expect(page.locator(".featured-match .side").first()).toBeVisible();
});

test("the host sets a delay for public spectators, and a join code is asked for", async ({
  page,
  server,
}) => {
  await page.goto(`/#token=${server.hostToken}`);
  await button(page.getByRole("article", { name: "Template turf" }), "Create an arena").click();
  const delay = page.getByLabel("Their delay, in seconds");
  await expect(delay).toHaveCount(0);
  await page.getByLabel("Spectators").selectOption("public");
  await delay.fill("45");
  await page.getByLabel("Join code").fill("sesame");
  await button(page, "Create").click();
  await button(page, "Done").click();
  const [arena] = await server.call<ArenaSummary[]>("GET", "/api/arenas");
  expect(arena).toMatchObject({ spectatorDelaySeconds: 45, private: false });

  const card = page.getByRole("article", { name: "Arena turf" });
  await expect(card).toContainText("by invitation");
  await card.getByRole("link", { name: "Take a seat" }).click();
  await expect(page.getByLabel("Join code")).toBeVisible();
});

test("a watchUrl's replay has its seat's drawings, also after the arena has closed", async ({
  page,
  server,
  expectedErrors,
}) => {
  const seat = await server.call<Seat>("POST", "/api/play", { gaii: "ada", opponent: "idle" }, "");
  const watchReplay = async () => {
    await page.getByRole("link", { name: "Watch the replay" }).click();
    await page.getByLabel("Picked unit").selectOption(seat.playerId);
    await page.getByRole("slider", { name: "Time" }).press("End");
    await expect(region(page, "Commands")).toContainText("withdraw");
  };
  await page.goto(seat.watchUrl ?? "");
  await expect(region(page, "Unit")).toContainText("ada");
  await server.command(seat, { actions: [{ type: "wait" }], debug: { text: "my plan" } });
  await server.command(seat, { actions: [{ type: "withdraw" }] });
  await watchReplay();
  await expect(page.getByLabel("Debug text")).toHaveText("my plan");

  await page.evaluate(() => sessionStorage.clear());
  await page.goto("/");
  await watchReplay();
  await expect(page.getByLabel("Debug text")).toHaveCount(0);

  await server.call("DELETE", `/api/arenas/${seat.arenaId}`);
  expectedErrors.push(/404.*arenas/, /401.*whoami/);
  await page.goto(seat.watchUrl ?? "");
  await page.getByRole("slider", { name: "Time" }).press("End");
  await expect(page.getByLabel("Debug text")).toHaveText("my plan");
});

test("a scenario's secrets are refused, with the reason, except to the host", async ({
  page,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(/403/);
  const arenaId = await server.createArena(HIDDEN_GOAL);
  const seat = await server.join(arenaId, "ada");
  await server.start(arenaId);
  await page.goto(`/watch/${arenaId}#/chase`);
  await expect(page.locator(".chase-notice")).toContainText("keeps from its players");
  await expect(page.getByRole("alert")).toHaveCount(0);

  await page.evaluate((it) => {
    sessionStorage.setItem(`tickpit.seat ${it.arenaId}`, JSON.stringify(it));
  }, seat);
  await page.goto(`/#/play?arena=${arenaId}`);
  await server.step(arenaId, 20);
  const refusal = page.waitForResponse(/\/replay$/);
  await page.getByRole("link", { name: "Watch the replay" }).click();
  expect((await (await refusal).request().allHeaders()).authorization).toContain(seat.token);
  await expect(page.getByRole("heading")).toHaveText("This replay is for the host alone");

  await page.evaluate((it) => localStorage.setItem("tickpit.hostToken", it), server.hostToken);
  await page.reload();
  await expect(page.getByRole("slider", { name: "Time" })).toBeVisible();
});
