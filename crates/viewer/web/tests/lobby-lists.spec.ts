// The lobby's lists on a busy server: searching, paging, signing out, and holding still.
import type { Locator, Page } from "@playwright/test";
import type { MatchPage } from "../src/wire/api";
import { button, region, YARD } from "./arena";
import { afterRefresh, soon } from "./refresh";
import { expect, test, type Seat, type Server } from "./server";

test.use({ serveFlags: ["--no-demo", "--max-requests-per-second", "10000"] });

/** Plays a match of no length, and leaves its arena closed. */
async function finish(server: Server, name: string, players = ["ada"], settings: object = {}) {
  const arena = { ...YARD, name, teams: [], spawns: [], maxPlayers: players.length, ...settings };
  const arenaId = await server.createArena(arena);
  for (const gaii of players) await server.join(arenaId, gaii);
  await server.start(arenaId);
  await server.call("DELETE", `/api/arenas/${arenaId}`);
}

async function finishMany(server: Server, prefix: string, count: number): Promise<void> {
  for (let number = 0; number < count; number++) await finish(server, `${prefix}-${number}`);
}

const matchCards = (page: Page) => region(page, "Finished matches").getByRole("article");
const labelsOf = (cards: Locator) =>
  cards.evaluateAll((all) => all.map((card) => card.getAttribute("aria-label")));

test("a search finds a seventh player, and is kept on Back and on a reload", async ({
  page,
  server,
  expectedErrors,
}) => {
  const crowd = ["a", "b", "c", "d", "e", "f", "Zoë+Co 7", "h"];
  await finish(server, "melee", crowd);
  await finishMany(server, "other", 13);
  await server.join(await server.createArena({ ...YARD, name: "waiting" }), "zoë+co 8");
  const emptyId = await server.createArena({ ...YARD, name: "empty" });
  await page.goto("/");
  const arenaCards = region(page, "Open arenas").getByRole("article");
  await expect(matchCards(page)).toHaveCount(12);

  await page.getByLabel("Player").pressSequentially("ZOë+co ");
  await expect(page).toHaveURL("/#/?player=ZO%C3%AB%2Bco");
  await expect(page.getByLabel("Player")).toBeFocused();
  await expect(page.getByLabel("Player")).toHaveValue("ZOë+co ");
  const expectFound = async () => {
    await expect(matchCards(page).locator("mark bdi")).toHaveText(["Zoë+Co 7"]);
    await expect(arenaCards).toHaveAccessibleName("Arena waiting");
  };
  await expectFound();
  await page.getByRole("link", { name: "Watch the replay" }).click();
  await expect(page.getByRole("slider", { name: "Time" })).toBeVisible();
  await page.goBack();
  await expectFound();
  await page.reload();
  await expectFound();

  await page.getByLabel("Arena", { exact: true }).fill(emptyId);
  await expect(page.getByText(/^No .* fits the filters/)).toHaveCount(2);
  await page.getByLabel("Player").fill("");
  await expect(arenaCards).toHaveAccessibleName("Arena empty");
  await page.getByLabel("Arena", { exact: true }).fill("THER-1");
  await expect(matchCards(page)).toHaveCount(4);

  expectedErrors.push(/404.*league=nope/);
  await page.goto(`/#/?league=nope&player=${"x".repeat(200)}&since=soon`);
  await expect(page.getByRole("alert")).toContainText("nope");
  await button(page, "Clear the filters").click();
  await expect(matchCards(page)).toHaveCount(12);
  await expect(page.getByLabel("Player")).toHaveValue("");
});

test("a paged list has no gaps, returns on Back, and loses what is private on signing out", async ({
  page,
  server,
}) => {
  await finishMany(server, "old", 30);
  await finish(server, "secret", ["ada"], { spectators: "token", private: true });
  await finishMany(server, "mid", 14);
  const hidden = { ...YARD, name: "hidden", spectators: "token", private: true };
  const hiddenId = await server.createArena({ ...hidden, timeLimitSeconds: 1 });
  await server.join(hiddenId, "ada");
  await server.start(hiddenId);
  await server.step(hiddenId, 20);
  const expectLatest = async (count: number, token = server.hostToken) => {
    const path = `/api/matches?limit=${count}`;
    const { matches } = await server.call<MatchPage>("GET", path, undefined, token);
    const labels = matches.map(({ result }) => `Match ${result.name}`);
    await soon.poll(() => labelsOf(matchCards(page))).toEqual(labels);
  };
  await page.clock.install();
  await page.goto(`/#token=${server.hostToken}`);
  const hiddenCard = page.getByRole("article", { name: "Arena hidden" });
  await expect(hiddenCard.getByRole("img", { name: "Map" })).toBeVisible();
  await expect(hiddenCard.locator(".progress")).toHaveText(/wins|Draw/);
  await button(page, "Earlier matches").click();
  await expect(matchCards(page)).toHaveCount(24);

  // More end between two refreshes than one request brings. Under the pointer, they wait.
  await page.clock.pauseAt(Date.now() + 60_000);
  await finishMany(server, "new", 26);
  await page.clock.resume();
  const update = button(region(page, "Finished matches"), "Update the list");
  await afterRefresh(page, () => soon(update).toBeAttached());
  await button(page, "Earlier matches").click();
  await expect(matchCards(page)).toHaveCount(36);
  await update.click();
  await afterRefresh(page, () => expectLatest(36 + 26));

  const link = matchCards(page).last().getByRole("link");
  await link.scrollIntoViewIfNeeded();
  const href = await link.getAttribute("href");
  const { y } = (await link.boundingBox()) ?? {};
  await link.click();
  await expect(page.getByRole("slider", { name: "Time" })).toBeVisible();
  await finishMany(server, "later", 4);
  await page.goBack();
  await expect(matchCards(page)).toHaveCount(66);
  await expect(link).toHaveAttribute("href", href ?? "");
  expect((await link.boundingBox())?.y).toBeCloseTo(y ?? NaN, -1);

  // What the token fetched must go at once, and not only when something else has come instead.
  await expect(page.getByRole("article", { name: "Match secret" })).toBeAttached();
  server.setFrozen(true);
  await button(page, "Sign out").click();
  await expect(page.locator(".arena-tile, .match-tile")).toHaveCount(0);
  server.setFrozen(false);
  await afterRefresh(page, () => expectLatest(64, ""));
  await hiddenCard.scrollIntoViewIfNeeded();
  await expect(hiddenCard).toContainText("Map not shown");
  await expect(hiddenCard).not.toContainText(/wins|Draw/);
});

for (const [device, options] of Object.entries({
  mouse: {},
  finger: { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true },
})) {
  test.describe(() => {
    test.use(options);
    test(`strangers move no button under the host's ${device}`, async ({ page, server }) => {
      const duel = async (gaii: string) =>
        (await server.call<Seat>("POST", "/api/play", { gaii, lockstep: true }, "")).arenaId;
      const own = await server.createArena({ ...YARD, clock: "realtime", lobbySeconds: 600 });
      const leaving = await duel("first");
      await page.clock.install();
      await page.goto(`/#token=${server.hostToken}`);
      const arenas = region(page, "Open arenas");
      await expect(arenas.getByRole("article")).toHaveCount(2);
      await expect(region(page, "Finished matches")).toContainText("No match has finished");
      const target = button(
        page.getByRole("article", { name: "Template duel" }),
        "Create an arena",
      );
      await (device === "mouse" ? target.hover() : target.scrollIntoViewIfNeeded());
      // On the page, not in the window: a browser's scroll anchoring must not be what saves it.
      const places = () =>
        page.locator(".shelf header .button, .danger, .tile .primary, .tile").evaluateAll((all) =>
          all.map((element) => {
            const { x, y, width, height } = element.getBoundingClientRect();
            return [x, y + scrollY, width, height].map(Math.round).join();
          }),
        );
      const before = await places();

      for (const gaii of ["w".repeat(128), "m".repeat(128)]) await server.join(own, gaii);
      await server.call("DELETE", `/api/arenas/${leaving}`);
      for (let count = 0; count < 13; count++) await duel(`stranger-${count}`);
      await afterRefresh(page, async () => {
        await soon(arenas.locator(".status")).toHaveText(["live", "closed"]);
        await soon(button(page, "Update the list")).toHaveCount(2);
        await soon(page.locator(".featured-match")).toBeAttached();
      });
      expect(await places()).toEqual(before);

      await button(arenas, "Update the list").click();
      await expect(arenas.getByRole("article")).toHaveCount(12);
      await expect(arenas.getByRole("article").first()).toHaveAccessibleName("Arena yard");
      await button(arenas, "More of the 14 arenas").click();
      await page.reload();
      await expect(arenas.getByRole("article")).toHaveCount(14);

      // With the pointer above the list, it keeps itself up to date.
      await page.getByRole("heading", { level: 1 }).click();
      await page.evaluate(() => scrollTo(0, 0));
      await duel("last");
      await afterRefresh(page, () => soon(arenas.getByRole("article")).toHaveCount(15));
    });
  });
}
