// The lobby: signing in, its lists, and the host's controls.
import type { ArenaSummary } from "../src/wire/api";
import { button, HTML_NAME, OUTAGE, patchOf, region, startYard, YARD } from "./arena";
import { expect, test } from "./server";

const WALL = "#3e4e70";

test("the host's link signs in, and the host takes an arena from creation to its end", async ({
  page,
  server,
}) => {
  await page.goto(`/#token=${server.hostToken}`);
  await expect(button(page, "Sign out")).toBeVisible();
  expect(page.url()).toBe(`${server.url}/`);

  await button(page.getByRole("article", { name: "Template turf" }), "Create an arena").click();
  await page.getByRole("dialog").getByLabel("Name").fill("final");
  await button(page, "Create").click();
  await expect(page.getByLabel("Spectator link", { exact: true })).toHaveValue(
    /\/watch\/\w+\?token=/,
  );
  await button(page, "Done").click();

  const card = page.getByRole("article", { name: "Arena final" });
  const status = card.locator(".status");
  const tick = async () => {
    const arenas = await server.call<ArenaSummary[]>("GET", "/api/arenas");
    return arenas.find(({ name }) => name === "final")?.state.tick ?? NaN;
  };
  await expect(status).toHaveText("lobby");
  await button(card, "Start").click();
  await expect(status).toHaveText("live");
  await button(card, "Pause").click();
  await expect(status).toHaveText("paused");
  const pausedAt = await tick();
  await button(card, "Step").click();
  await expect.poll(tick).toBe(pausedAt + 3);
  await button(card, "Resume").click();
  await expect(status).toHaveText("live");
  await button(card, "End").click();
  await button(page, "End the match").click();
  await expect(card).toHaveCount(0);

  const match = page.getByRole("article", { name: "Match final" });
  await expect(match).toContainText("Match aborted");
  await match.getByRole("link", { name: "Watch the replay" }).click();
  await expect(page.getByRole("slider", { name: "Time" })).toBeVisible();
});

test("signing in and out works from the keyboard, and a wrong token is refused", async ({
  page,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(/401.*whoami/);
  await page.goto("/#token=stale");
  await expect(page.getByRole("alert")).toContainText("you are signed out");
  for (const stop of ["tickpit lobby", "API reference", "Sign in"]) {
    await page.keyboard.press("Tab");
    await expect(page.locator(":focus")).toHaveAccessibleName(stop);
  }
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Host token")).toBeFocused();
  await page.keyboard.type("wrong\n");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("not this server's");
  await page.getByLabel("Host token").fill(server.hostToken);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("group", { name: "Host controls" })).toBeVisible();

  await expect(button(page, "Sign out")).toBeFocused();
  await page.keyboard.press("Enter");
  await page.reload();
  await expect(page.getByRole("article", { name: "Arena demo" })).toBeVisible();
  await expect(page.getByRole("group", { name: "Host controls" })).toHaveCount(0);
});

test("cards show maps, names as text, and a join command that works", async ({
  page,
  server,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const arenaId = await server.createArena(YARD);
  await server.join(arenaId, HTML_NAME);
  await startYard(server, { name: "secret", spectators: "token" });
  const origins = new Set<string>();
  page.on("request", (request) => origins.add(new URL(request.url()).origin));
  await page.goto("/");

  const card = page.getByRole("article", { name: "Arena yard" });
  await expect(card).toContainText(HTML_NAME);
  await expect(card.locator("img, bdi *")).toHaveCount(0);
  await expect(page.getByRole("article", { name: "Arena secret" })).toContainText("Map not shown");
  for (const shown of [card, region(page, "Scenarios").getByRole("article").first()]) {
    await shown.scrollIntoViewIfNeeded();
    await expect
      .poll(async () => (await patchOf(shown.locator("canvas"), WALL)).pixels)
      .toBeGreaterThan(500);
  }

  await button(card, "Copy: Command to join").click();
  await expect(card.getByRole("status")).toHaveText("Copied");
  const command = await page.evaluate(() => navigator.clipboard.readText());
  const [, body = "", url = ""] = /^curl -d '(.+)' (\S+)$/.exec(command) ?? [];
  await server.call("POST", url, JSON.parse(body), "");
  await expect(card.locator(".players")).toContainText("my-bot");
  expect([...origins]).toEqual([server.url]);
});

test("the lobby shows a lost connection, and reconnects", async ({
  page,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(OUTAGE);
  await page.goto("/");
  await expect(page.getByRole("article", { name: "Arena demo" })).toBeVisible();
  await server.kill();
  await expect(page.getByRole("alert")).toContainText("Connection lost");
  await server.restart();
  await server.createArena(YARD);
  await expect(page.getByRole("article", { name: "Arena yard" })).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("no page is wider than a phone", async ({ page, server }) => {
  const { arenaId } = await startYard(server, {}, "w".repeat(128));
  await page.setViewportSize({ width: 390, height: 844 });
  for (const [path, landmark] of [
    [`/#token=${server.hostToken}`, "Scenarios"],
    [`/watch/${arenaId}#/tactical?unit=player-1`, "Scoreboard"],
    [`/watch/${arenaId}#/unit`, "Commands"],
    ["/docs", "Schemas"],
  ] as const) {
    await page.goto(path);
    await expect(page.getByRole("heading", { name: landmark })).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBe(390);
  }
});
