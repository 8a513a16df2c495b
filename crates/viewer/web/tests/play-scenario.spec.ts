// What a scenario tells a person: its stage's clock, and where its signals point.
import { board, button, patchOf, pixelsOf, region } from "./arena";
import { overhear } from "./seat";
import { expect, test } from "./server";

const MARK = "#d4ff4f";

const WIDTH = 100;
const wall = "#".repeat(WIDTH);
const floor = `#${".".repeat(WIDTH - 2)}#`;

const signalTo = (x: number) => [
  { signal: { team: "red", message: "Meet me here.", position: { x, y: 2 } } },
];

/** The first place is in the dark, but on screen. The second is far off screen. */
const ERRANDS = {
  name: "errands",
  clock: "manual",
  timeLimitSeconds: 300,
  teams: ["red"],
  spawns: [{ x: 2, y: 2, team: "red" }],
  agentStats: { maxSightRangeMeters: 2 },
  map: { rows: [wall, floor, floor, floor, wall] },
  stages: [10, 90].map((x, index) => ({
    name: `To ${x}`,
    briefing: "Say when you have seen the place.",
    timeLimitSeconds: 40 + index * 10,
    win: { signalContains: "seen" },
    onStart: signalTo(x),
  })),
};

test("a signal's place is marked for its stage, and each view has the stage's clock", async ({
  page,
  server,
}) => {
  const arenaId = await server.createArena(ERRANDS);
  const heard = overhear(page);
  const onlooker = await page.context().newPage();
  const clockOf = (view = page) => view.getByRole("timer", { name: "Time left" });
  const markOn = (view = page) => patchOf(board(view), MARK);
  await page.goto(`/#/play?arena=${arenaId}`);
  await button(page, "Ready").click();
  await expect(region(page, "Waiting room")).toBeVisible();
  await onlooker.goto(`${server.url}/watch/${arenaId}?token=${server.hostToken}#/unit`);
  await expect(region(onlooker, "Frame")).toBeVisible();
  await server.start(arenaId);
  await server.step(arenaId, 400);

  for (const view of [page, onlooker]) {
    await expect(clockOf(view)).toHaveText("0:20");
    await expect(region(view, "Events")).toContainText("Meet me here. at 10, 2");
    await expect.poll(pixelsOf(view, MARK)).toBeGreaterThan(80);
    expect((await markOn(view)).x).toBeLessThan(0.6);
  }
  await onlooker.close();
  await page.reload();
  await expect.poll(pixelsOf(page, MARK)).toBeGreaterThan(80);

  await page.keyboard.press("Enter");
  await page.getByLabel("Message").fill("seen");
  await page.getByRole("dialog").getByLabel("Position").selectOption("Mine");
  await button(page, "Send").click();
  await expect(page.locator(".prompt")).toContainText("Sent");
  expect(heard.commands).toMatchObject([
    { actions: [{ message: "seen", position: { x: 2, y: 2 } }] },
  ]);
  await server.step(arenaId, 21);
  await expect(region(page, "Briefing")).toContainText("Stage 2 of 2");
  await expect(clockOf()).toHaveText("0:49");
  // The first mark has gone, or it would pull the middle of the colour to the left.
  await expect.poll(async () => (await markOn()).x).toBeGreaterThan(0.9);

  await page.goto(`/watch/${arenaId}`);
  await expect(clockOf()).toHaveText("0:49");
  await server.step(arenaId, 1000);
  await page.evaluate(
    (token) => localStorage.setItem("tickpit.hostToken", token),
    server.hostToken,
  );
  await page.reload();
  await page.getByRole("link", { name: "Watch the replay" }).click();
  await page.getByRole("slider", { name: "Time" }).waitFor();
  await page.goto(`${page.url()}&t=15`);
  await expect(clockOf()).toHaveText("0:25");
});
