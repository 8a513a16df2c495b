// What the result card and the feed say of a match.
import type { Page } from "@playwright/test";
import { region, startYard, YARD } from "./arena";
import { expect, test, type Server } from "./server";

const rowsOf = (page: Page) => region(page, "Result").getByRole("row");

async function finish(page: Page, server: Server, arenaId: string, steps: number) {
  await page.goto(`/watch/${arenaId}`);
  await server.step(arenaId, steps);
  return region(page, "Result");
}

test("the demo's winner stays on show, in the lobby too", async ({ page, server }) => {
  await page.goto("/");
  const featured = page.getByRole("link", { name: "Watch demo live" });
  await expect(featured.getByRole("timer")).toBeVisible();
  await server.call("POST", "/api/arenas/demo/pause");
  await server.step("demo", 12_000);
  await expect(featured).toContainText(/wins|Draw/);
  await page.goto("/watch/demo");
  await expect(region(page, "Result")).toContainText(/wins|Draw/);
});

test("a card gives the sides' scores, what they count, and what decided", async ({
  page,
  server,
}) => {
  // Blue kicks the ball into its own goal, which counts for no player.
  const pitch = await startYard(server, {
    mode: "football",
    modeParams: { targetScore: 1 },
    objects: [{ id: "ball", kind: "ball", x: 8.9, y: 3 }],
    zones: [
      { id: "west", kind: "goal", team: "red", x: 1, y: 1, radiusMeters: 0.5 },
      { id: "east", kind: "goal", team: "blue", x: 10, y: 3, radiusMeters: 0.6 },
    ],
  });
  await server.command(pitch.blue, { actions: [{ type: "kick", headingDegrees: 0, power: 1 }] });
  await expect(await finish(page, server, pitch.arenaId, 40)).toContainText("1 to 0 on goals");
  await expect(rowsOf(page)).toHaveText([
    /goals/,
    "1Team red1incl. 1 own goal",
    "ada000",
    "2Team blue0",
    "bob000",
  ]);

  const turf = await startYard(server, { mode: "territory" });
  await server.command(turf.red, { actions: [{ type: "move", headingDegrees: 0 }] });
  await server.step(turf.arenaId, 15);
  for (const seat of [turf.red, turf.blue]) {
    await server.command(seat, { actions: [{ type: "withdraw" }] });
  }
  await expect(await finish(page, server, turf.arenaId, 1)).toContainText(
    /ada wins\s*With every unit down, after 0:00 · \d to 1 on tiles/,
  );

  const tie = await startYard(server, { timeLimitSeconds: 1 });
  await server.command(tie.blue, { actions: [{ type: "project", energyAmount: 4 }] });
  await expect(await finish(page, server, tie.arenaId, 20)).toContainText(
    /bob wins\s*At the time limit of 0:01 · tie broken by damage, 8 to 0/,
  );
});

test("the feed names the killer, tells each hit once, and keeps an elimination in view", async ({
  page,
  server,
}) => {
  const spawns = [
    ...YARD.spawns,
    { x: 2, y: 1, team: "red" },
    { x: 8, y: 1, team: "blue", facingDegrees: 180 },
  ];
  const agentStats = { projectCooldownSeconds: 0, projectOverheatThreshold: 1000, maxEnergy: 500 };
  const arenaId = await server.createArena({
    ...YARD,
    agentStats,
    spawns: spawns.map((spawn, index) => (index === 1 ? { ...spawn, energy: 4 } : spawn)),
  });
  const ada = await server.join(arenaId, "ada", "red");
  await server.join(arenaId, "bob", "blue");
  const cat = await server.join(arenaId, "cat", "red");
  await server.join(arenaId, "dan", "blue");
  await server.start(arenaId);
  const victim = await page.context().newPage();
  await victim.goto(`/watch/${arenaId}#/unit?unit=player-2`);
  await page.goto(`/watch/${arenaId}`);
  await expect(region(victim, "Frame")).toBeVisible();
  await expect(region(page, "Scoreboard")).toContainText("dan");

  const fire = { actions: [{ type: "project", energyAmount: 2 }] };
  await server.command(ada, fire);
  await server.step(arenaId, 20);
  const lines = region(victim, "Events").getByRole("listitem");
  await expect(lines).toHaveText([/bob is shot down by ada$/, /ada hits bob for 4$/]);
  await expect(region(victim, "Unit").locator(".chip")).toHaveText([/^down/]);

  for (let shots = 0; shots < 48; shots += 8) {
    for (let count = 0; count < 8; count++) await server.command(cat, fire);
    await server.step(arenaId, 20);
  }
  const events = region(page, "Events");
  await expect(events).not.toContainText("ada hits bob");
  await expect(events.getByRole("listitem").first()).toHaveText(/bob is shot down by ada$/);
});
