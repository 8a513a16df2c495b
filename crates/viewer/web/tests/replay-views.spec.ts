// Learning from a finished match: a unit's own view of it, the chase view, and the timeline.
import type { Page } from "@playwright/test";
import { BLUE, button, OUTAGE, pixelsOf, RED, region, startYard } from "./arena";
import { expect, test, type Seat, type Server } from "./server";

const seek = (page: Page, tick: number) =>
  page.getByRole("slider", { name: "Time" }).fill(String(tick));

/** Ends the match, closes its arena, and returns the link to its replay. */
async function replayOf(server: Server, arenaId: string): Promise<string> {
  const { state } = await server.call<{ state: { sessionId: string } }>(
    "DELETE",
    `/api/arenas/${arenaId}`,
  );
  return `/#/replay?src=/api/matches/${state.sessionId}/replay`;
}

test("a replay shows what a unit saw, through its drone too, at any moment", async ({
  page,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(OUTAGE);
  const { arenaId, red } = await startYard(server);
  await server.command(red, { actions: [{ type: "aim", headingDegrees: 180 }] });
  await server.step(arenaId, 100);
  await server.command(red, { actions: [{ type: "drone", target: { x: 6, y: 2 } }] });
  await server.step(arenaId, 200);
  await page.goto(`${await replayOf(server, arenaId)}&t=4&unit=player-1&view=unit`);

  const [frame, tools] = [region(page, "Frame"), page.locator(".panel-tools")];
  for (const [tick, sees] of [
    [240, false],
    [420, true],
    [270, false],
    [0, true],
  ] as const) {
    await seek(page, tick);
    await expect(tools).toHaveText(`Frame of tick ${tick}`);
    await expect(frame).toContainText(sees ? "visiblePlayers [1]" : "visiblePlayers: []");
    await expect.poll(async () => (await pixelsOf(page, BLUE)()) > 100).toBe(sees);
  }
  await page.keyboard.press("]");
  await expect(region(page, "Unit")).toContainText("bob");
  await expect.poll(pixelsOf(page, RED)).toBeGreaterThan(100);

  // It plays on from one page of frames to the next, and waits through an outage.
  await server.kill();
  await page.getByLabel("Speed").selectOption("8");
  await button(page, "Play").click();
  await expect(page.getByRole("alert")).toContainText("Connection lost");
  await expect(region(page, "Result")).toHaveCount(0);
  await server.restart();
  await expect(tools).toHaveText("Frame of tick 900");
  await expect(page.getByRole("alert")).toHaveCount(0);

  const picture = page.locator(".chase canvas");
  await seek(page, 600);
  await page.keyboard.press("3");
  await expect(picture).toHaveAttribute("data-frame", "600");
  await seek(page, 90);
  await expect(picture).toHaveAttribute("data-frame", "90");
  await button(page, "Link to this moment").click();
  await expect(page.getByLabel("Link", { exact: true })).toHaveValue(
    /t=1.5&unit=player-2&view=chase$/,
  );
  await page.keyboard.press("Escape");
  await button(page, "Play").click();
  await expect(picture).toHaveAttribute("data-frame", "900");
});

test("the timeline and the failures cover the whole match", async ({ page, server }) => {
  const { arenaId, red, blue } = await startYard(server);
  const fail = () => server.command(red, { actions: [{ type: "tow", targetId: "ghost" }] });
  await server.step(arenaId, 20);
  await fail();
  await server.command(blue, { actions: [{ type: "project", energyAmount: 10 }] });
  for (let step = 0; step < 120; step += 8) {
    for (let count = 0; count < 7; count++)
      await server.command(blue, { actions: [{ type: "wait" }] });
    await server.step(arenaId, 8);
  }
  await server.step(arenaId, 260);
  await fail();
  await server.step(arenaId, 400);
  await page.goto(`${await replayOf(server, arenaId)}&t=15&unit=player-1`);

  const timeline = page.getByRole("figure", { name: "Timeline" });
  await expect(timeline).toContainText(/1 hit taken\s*0 hits landed\s*2 failed commands/);
  await expect(timeline.locator("path.failed")).toHaveAttribute("d", /^M26 \d+v\d+M501 \d+v\d+$/);
  const energy = await timeline.locator("path.energy:not(.other)").getAttribute("d");
  const depths = (energy ?? "").split("L").map((point) => Number(point.split(" ")[1]));
  expect(Math.max(...depths)).toBeGreaterThan((depths[0] ?? Infinity) + 3);

  const commands = region(page, "Commands");
  await expect(commands).toContainText("tow ghost");
  await button(page, "Only failures").click();
  await expect(commands.getByRole("listitem")).toHaveText([/0:01.05/, /0:20.05/]);
  await button(commands, "0:20.05").click();
  await expect(page.getByLabel("Time played")).toHaveText("0:20.05");
  await timeline
    .locator("svg")
    .last()
    .click({ position: { x: 0, y: 10 } });
  await expect(page.getByLabel("Time played")).toHaveText(/0:00/);
});

test("a watch link leads to its seat's replay after the match, and after its arena", async ({
  page,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 40[14]/);
  const play = { gaii: "ada", template: "duel", opponent: "idle", lockstep: true };
  const seat = await server.call<Seat>("POST", "/api/play", play, "");
  const debug = { text: "my plan" };
  await server.command(seat, { actions: [{ type: "wait" }], debug });
  await server.command(seat, { actions: [{ type: "withdraw" }] });
  const path = `/api/arenas/${seat.arenaId}`;
  const phase = async () =>
    (await server.call<{ state: { phase: string } }>("GET", path)).state.phase;
  await expect.poll(phase).toBe("ended");

  for (const isClosed of [false, true]) {
    if (isClosed) await server.call("DELETE", path);
    await page.goto("about:blank");
    await page.goto(seat.watchUrl ?? "");
    await expect(page).toHaveURL(/\/#\/replay\?src=[^&]+&view=unit&unit=player-1$/);
    await expect(region(page, "Frame")).toContainText("visiblePlayers");
    await expect(page.getByLabel("Debug text")).toHaveText("my plan");
  }
});
