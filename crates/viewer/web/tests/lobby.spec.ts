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
  await expect(status).toHaveText("closed");
  await button(region(page, "Open arenas"), "Update the list").click();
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
  const arenaId = await server.createArena({ ...YARD, spawns: [], maxPlayers: 3 });
  await server.join(arenaId, HTML_NAME);
  await server.createArena({ ...YARD, name: "final", seats: [{ gaii: "ada" }], maxPlayers: 2 });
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
  // The name in the command is free the first time only.
  for (let count = 0; count < 2; count++) await server.call("POST", url, JSON.parse(body), "");
  await expect(card.locator(".players")).toContainText("my-bot #2");
  for (const [name, reason] of [
    ["yard", "every seat is taken"],
    ["secret", "the match has started"],
    ["final", "the seats are reserved"],
  ] as const) {
    const unjoinable = page.getByRole("article", { name: `Arena ${name}` });
    await expect(unjoinable).toContainText(`No joining: ${reason}`);
    await expect(unjoinable.getByLabel("Command to join")).toHaveCount(0);
    await expect(unjoinable.getByRole("link", { name: "Take a seat" })).toHaveCount(0);
  }
  expect([...origins]).toEqual([server.url]);
});

test("the create dialog shows the template's settings, and sets when the match starts", async ({
  page,
  server,
}) => {
  await page.goto(`/#token=${server.hostToken}`);
  const dialog = page.getByRole("dialog");
  const chosen = (label: string) => dialog.getByLabel(label).locator("option:checked");
  const create = async (template: string, name: string, fill: () => Promise<unknown>) => {
    const card = page.getByRole("article", { name: `Template ${template}` });
    await button(card, "Create an arena").click();
    await dialog.getByLabel("Name").fill(name);
    await fill();
    await button(dialog, "Create").click();
    await button(dialog, "Done").click();
    const [arena] = await server.call<ArenaSummary[]>("GET", `/api/arenas?name=${name}`);
    await server.join(arena?.arenaId ?? "", "ada");
    return server.call<ArenaSummary>("GET", `/api/arenas/${arena?.arenaId ?? ""}`);
  };

  const held = await create("llm-duel", "held", async () => {
    await expect(chosen("Clock")).toHaveText("lockstep");
    await expect(chosen("The match starts")).toHaveText("When I press Start");
    await expect(chosen("Spectators")).toHaveText("With a token");
    await expect(chosen("Empty seats go to")).toHaveText("hunter");
    await dialog.getByLabel("Empty seats go to").selectOption("Nobody");
  });
  const full = await create("heist", "full", async () => {
    await expect(chosen("Empty seats go to")).toHaveText("raider");
    await dialog.getByLabel("The match starts").selectOption("When it is full");
  });
  const timed = await create("duel", "timed", async () => {
    await dialog.getByLabel("The match starts").selectOption("After the first join");
    await expect(dialog.getByLabel("Seconds to wait")).toHaveValue("10");
    await dialog.getByLabel("Seconds to wait").fill("500");
  });
  expect([held.startsInSeconds, full.startsInSeconds]).toEqual([undefined, undefined]);
  expect(timed.startsInSeconds).toBeGreaterThan(450);
  const progress = (name: string) =>
    page.getByRole("article", { name: `Arena ${name}` }).locator(".progress");
  await expect(progress("timed")).toHaveText(/^Starts in \d{3} s$/);
  await expect(progress("full")).toHaveText(/^Waiting for \d more player/);
  await expect(progress("held")).toHaveText("Waiting for the host to start it");

  await server.start(held.arenaId);
  const started = await server.call<ArenaSummary>("GET", `/api/arenas/${held.arenaId}`);
  expect(started.players.map(({ gaii }) => gaii)).toEqual(["ada"]);
  for (let seat = 1; seat < full.maxPlayers; seat++) await server.join(full.arenaId, `p${seat}`);
  await expect(progress("full")).toContainText("played");
});

test("the lobby shows a lost connection, and its errors clear when the server is back", async ({
  page,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(OUTAGE, /409.*start/);
  const arenaId = await server.createArena(YARD);
  await page.goto(`/#token=${server.hostToken}`);
  const card = page.getByRole("article", { name: "Arena yard" });
  await button(card, "Start").click();
  await expect(card.getByRole("alert")).toContainText("Nobody has joined");
  await server.join(arenaId, "ada");
  await expect(card.getByRole("alert")).toHaveCount(0);

  await server.kill();
  await button(card, "Start").click();
  await button(page, "Play a duel").click();
  await button(page, "Ready").click();
  await expect(page.getByRole("alert")).toHaveText([
    /Connection lost/,
    /cannot be reached/,
    /cannot be reached/,
  ]);
  await server.restart();
  await server.join(arenaId, "bob");
  await expect(card).toContainText("bob");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("no page is wider than a phone", async ({ page, server }) => {
  const { arenaId } = await startYard(server, {}, "w".repeat(128));
  await page.setViewportSize({ width: 390, height: 844 });
  for (const [path, landmark] of [
    [`/#token=${server.hostToken}`, "Scenarios"],
    [`/watch/${arenaId}#/tactical?unit=player-1`, "Scoreboard"],
    [`/watch/${arenaId}#/unit`, "Commands"],
    ["/docs", "Tokens"],
  ] as const) {
    await page.goto(path);
    await expect(page.getByRole("heading", { name: landmark })).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBe(390);
  }
});
