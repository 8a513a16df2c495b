// A league's pages. The tests share one server, and follow one league through its season.
import type { Page } from "@playwright/test";
import path from "node:path";
import type { LeagueMatchPage, LeagueStanding, Standings } from "../src/wire/league";
import { button, OUTAGE, patchOf, RED, region } from "./arena";
import { TestLeague, type Game } from "./league";
import { afterRefresh, soon } from "./refresh";
import { expect, Server, test as base } from "./server";

const ODD = `Зоя <b>"x"</b> & a/b+c?d%20 ${"w".repeat(36)}`;
const ODD_VERSION = "<i>v2</i>";
const LINK = "/#/league?name=cup";

let server: Server;
let cup: TestLeague;
let playable: Game;
let deleted: Game;
let hidden: Game;

const ARENAS = path.join(import.meta.dirname, "league-arenas");
let opening: Promise<Server> | undefined;
const sharedServer = () => (opening ??= Server.open(["--no-demo", "--arenas", ARENAS]));

// eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
const test = base.extend({ server: async ({}, provide) => provide(await sharedServer()) });
test.describe.configure({ mode: "serial" });
// Drawing in software pays for every pixel.
test.use({ viewport: { width: 900, height: 560 } });

test.beforeAll(async () => {
  server = await sharedServer();
  const settings = { template: "tiny", finalists: 3, bestOf: 1, finalDelaySeconds: 1 };
  await server.call("POST", "/api/leagues", { name: "cup", ...settings, anchors: ["idle"] });
  await server.call("POST", "/api/leagues", { name: "new", ...settings, members: [] });
  cup = new TestLeague(server, "cup");
  for (const name of ["ada", "bob", ODD]) await cup.enrol(name);

  await cup.finish(await cup.pair(["ada"]));
  await cup.change({ anchors: [] });
  cup.versions.set("ada", ODD_VERSION);
  await cup.play("ada", "bob");
  playable = await cup.play("ada", ODD);
  deleted = await cup.play("bob", ODD);
  await server.call("DELETE", `/api/arenas/${deleted.arenaId}`);
  await server.call("DELETE", `/api/matches/${deleted.sessionId}`);
  await cup.change({ template: "hidden" });
  hidden = await cup.play("ada", ODD, "challenges");
  await cup.change({ template: "tiny" });
  await cup.forfeit(await cup.pair(["bob", ODD]));
});
test.afterAll(() => server.dispose());

const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });
const rowsOf = (page: Page, name: string) => page.locator(`table[aria-label="${name}"] tbody tr`);

/** Leaves the page narrow. Also checks that no player's text has become markup. */
async function expectToFitPhone(page: Page): Promise<void> {
  await page.setViewportSize({ width: 390, height: 844 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await expect(page.locator("bdi *")).toHaveCount(0);
}

test("the lobby leads to the leaderboard, which has bars on one scale", async ({ page }) => {
  // A league's arenas close soon after their matches, so these stand in for those of a busy one.
  const seats = [{ gaii: "one" }, { gaii: "two" }];
  const reserved = { template: "tiny", clock: "lockstep", spectators: "token", seats };
  for (let count = 0; count < 4; count++) await server.createArena(reserved);
  await page.goto("/");
  const more = page.getByText("with reserved seats");
  const arenas = page.locator('article[aria-label^="Arena"]');
  await expect(more).toBeVisible();
  await expect(arenas).toHaveCount(0);
  await more.click();
  await expect(arenas.nth(3)).toBeVisible();
  await page.getByLabel("League (finished").selectOption("new");
  await expect(region(page, "Finished matches")).toContainText("No finished match fits");
  await page.getByLabel("League (finished").selectOption("cup");
  await page.getByLabel("Player").fill(ODD.slice(0, 26));
  await expect(page.locator(".match-tile mark bdi")).toHaveText([ODD, ODD]);
  await expectToFitPhone(page);
  await page.getByRole("article", { name: "League cup" }).getByText("Leaderboard").click();

  const rows = rowsOf(page, "Standings");
  const { standings } = await server.call<Standings>("GET", `${cup.path}/standings`);
  await expect(rows.getByRole("link")).toHaveText(standings.map(({ name }) => name));
  await expect(rows.filter({ hasText: "idle" })).toContainText("house bot");
  await expect(rows.filter({ hasText: "ada" })).toContainText(`provisional${ODD_VERSION}`);
  await expect(rows.filter({ hasText: ODD }).locator(".record, .forfeits")).toHaveText([
    "0 / 0 / 3",
    "1",
  ]);
  const boxes = await Promise.all(
    (await rows.locator(".interval i").all()).map((bar) => bar.boundingBox()),
  );
  const scales = standings.map(({ low, high }, index) => (boxes[index]?.width ?? 0) / (high - low));
  expect(Math.min(...scales) / Math.max(...scales)).toBeGreaterThan(0.99);
  await expectToFitPhone(page);

  await link(page, "Replays").click();
  await expect(page.getByLabel("League (finished")).toHaveValue("cup");
  await expect(page.locator(".match-tile").first()).toBeInViewport();
  await page.goBack();
  await page.getByLabel("Player’s name").fill(ODD);
  await button(page, "Go").click();
  await expect(page.getByRole("heading", { name: ODD })).toBeVisible();
  await expect(region(page, "Matches").locator(".forfeit")).toContainText(`${ODD} forfeited: `);
  await expectToFitPhone(page);
});

test("long lists come a page at a time", async ({ page }) => {
  const [model] = (await server.call<Standings>("GET", `${cup.path}/standings`)).standings;
  await page.route("**/standings?*", (route) => {
    const query = new URL(route.request().url()).searchParams;
    expect(query.get("limit")).toBe("50");
    // Two rows stand for the fifty, which take longer to draw.
    const standings = Array.from({ length: 2 }, (_, index) => {
      const rank = Number(query.get("offset")) + index + 1;
      return { ...(model as LeagueStanding), rank, name: `p${rank}` };
    });
    return route.fulfill({ json: { data: { total: 10_000, matches: 1, standings } } });
  });
  const [game] = (await server.call<LeagueMatchPage>("GET", `${cup.path}/matches?player=ada`))
    .matches;
  let played = 70;
  await page.route("**/matches?*", (route) => {
    const query = new URL(route.request().url()).searchParams;
    const from = Number(query.get("cursor") ?? played);
    const to = Math.max(from - Number(query.get("limit")), 0);
    const matches = Array.from({ length: from - to }, (_, index) => {
      const number = from - index;
      return { ...game, sessionId: `m${number}`, startedAtMs: number };
    });
    return route.fulfill({ json: { data: { matches, nextCursor: to > 0 ? `${to}` : undefined } } });
  });
  await page.clock.install();
  await page.goto(LINK);
  for (const [step, first] of [
    ["Next", "p51"],
    ["Last", "p9951"],
    ["Previous", "p9901"],
  ] as const) {
    await page.locator(".pager").getByText(step).click();
    await expect(page.locator(".player-link").first()).toHaveText(first);
  }
  await expectToFitPhone(page);

  await page.goto(`${LINK}&player=ada`);
  await button(page, "Earlier matches").click();
  const rows = page.locator(".match-list li");
  await expect(rows).toHaveCount(40);
  played += 5;
  await afterRefresh(page, () => soon(rows).toHaveCount(45));
  await page.reload();
  await expect(rows).toHaveCount(45);
  for (const count of [65, 75]) {
    await button(page, "Earlier matches").click();
    await expect(rows).toHaveCount(count);
  }
  await expect(button(page, "Earlier matches")).toHaveCount(0);
});

test("a player's page has its chart and record, and its key opens a private replay", async ({
  page,
  expectedErrors,
}) => {
  expectedErrors.push(/40[14].*replay/, /401.*whoami/);
  const key = cup.keys.get("ada") ?? "";
  const open = (game: Game) => page.locator(`a[href*="${game.sessionId}"]`).click();
  await page.goto(`${LINK}&player=ada`);
  await expect(page.locator(".verdict")).toHaveText(["win", "win", "win", "draw"]);
  await expect(page.locator(".chart .run .band")).toHaveCount(2);
  await expect(page.locator(".chart figcaption bdi")).toHaveText(["default", ODD_VERSION]);
  await expect(rowsOf(page, "Versions").locator("bdi")).toHaveText([ODD_VERSION, "default"]);
  await expect(region(page, "Head to head").getByRole("row", { name: /^bob/ })).toContainText(
    "1 / 0 / 0",
  );

  await open(hidden);
  await page.getByLabel("Token or key").fill("wrong");
  await page.keyboard.press("Enter");
  await expect(page.getByText("That does not open it")).toBeVisible();
  await page.getByLabel("Token or key").fill(key);
  await page.keyboard.press("Enter");
  await region(page, "Scoreboard").getByText("ada").click();
  await expect(page.getByText("plan of ada")).toBeVisible();
  expect(
    await page.evaluate(() => JSON.stringify([location.href, localStorage, sessionStorage])),
  ).not.toContain(key);

  await page.goto(`${LINK}&player=bob`);
  await button(page, "Forget my key").click();
  await expect(button(page, "Use my key")).toBeVisible();
  await open(deleted);
  await expect(page.getByText("It may have been deleted")).toBeVisible();
});

test("an empty league leads to joining, where an invite makes an account", async ({
  page,
  expectedErrors,
}) => {
  expectedErrors.push(/409.*accounts/);
  await page.goto("/#/league?name=new&page=bracket");
  await expect(page.getByText("The final is not drawn yet")).toBeVisible();
  await link(page, "Leaderboard").click();
  await link(page, "How to join").click();
  await expect(page.getByText("Ask the host for a key")).toBeVisible();
  const target = `--url ${server.url} --league new`;
  await expect(page.locator(".copy-field code")).toHaveText([
    "export TICKPIT_KEY=YOUR_KEY",
    `tickpit bot hunter ${target} --challenge idle`,
    `tickpit bot --exec 'python3 bot.py --stdio' ${target}`,
    `python3 bot.py ${target}`,
  ]);
  await button(page, "I have an invite code").click();
  await expect(page.getByLabel("Invite code")).toHaveValue("");

  const { invite } = await server.call<{ invite: string }>("POST", "/api/invites", {});
  await page.goto(`/#/league?name=new&page=join&invite=${invite}`);
  await expect(page.getByLabel("Invite code")).toHaveValue(invite);
  for (const [name, answer] of [
    ["ada", "choose another name"],
    ["cy", "shown only once"],
  ] as const) {
    await page.getByLabel("Name").fill(name);
    await page.keyboard.press("Enter");
    await expect(page.getByRole("alert")).toContainText(answer);
  }
  const key = await page.getByLabel("Your key", { exact: true }).innerText();
  expect(await server.call("GET", "/api/whoami", undefined, key)).toMatchObject({ name: "cy" });
  await expect(page.getByText(`export TICKPIT_KEY=${key}`)).toBeVisible();
  await expectToFitPhone(page);
});

test("the big screen plays what it can, and picks up a new match", async ({
  page,
  expectedErrors,
}) => {
  expectedErrors.push(/40[14].*replay/);
  await page.clock.install();
  const asked: (string | undefined)[] = [];
  page.on("request", (request) => asked.push(/(\w+)\/replay$/.exec(request.url())?.[1]));
  await page.goto(`${LINK}&page=screen`);
  await expect(page.locator(".versus .name", { hasText: ODD })).toBeVisible();
  // The latest match is a forfeit, so its replay is not even asked for.
  const tried = [hidden, deleted, playable].map(({ sessionId }) => sessionId);
  expect(asked.filter(Boolean).slice(0, 3)).toEqual(tried);
  await expect(rowsOf(page, "Standings")).toHaveCount(4);
  await cup.play("bob", "ada", "challenges");
  await expect(page.getByRole("status")).toContainText("ada wins");
  expect((await patchOf(page.locator("canvas"), RED)).pixels).toBeGreaterThan(100);
  await expectToFitPhone(page);
  await page.clock.fastForward(3000);
  await expect(region(page, "Match").locator("footer")).toContainText("challenge");
  await expect(page.locator("canvas")).toHaveCount(1);
});

test("the final shows in the bracket and on the big screen, and its season stays", async ({
  page,
}) => {
  await server.call("POST", `${cup.path}/close`, {});
  await page.clock.install();
  await page.goto(`${LINK}&page=bracket`);
  const [semis, final] = [region(page, "Semi-finals"), region(page, "Final")];
  await expect(semis.locator(".series").first()).toHaveText("1ada✓Bye");
  await expect(final).toContainText("1adaTo be decided");

  const semi = await cup.pair(["bob", ODD]);
  const watch = link(page, "Watch game 1");
  await afterRefresh(page, () => soon(watch).toHaveAttribute("href", `/watch/${semi.arenaId}`));
  await expectToFitPhone(page);
  await link(page, "Big screen").click();
  await expect(page.getByText("Games are shown 1 s late")).toBeVisible();
  await expect(semis).toBeVisible();
  await Promise.all([cup.finish(semi), expect(page.getByRole("timer")).toBeVisible()]);
  await expect(page.getByRole("status")).toContainText("bob wins");
  await expectToFitPhone(page);

  await page.goto(`${LINK}&page=bracket`);
  await expect(semis.locator(".series").last().locator(".winner")).toHaveText("2bob✓1");
  await expect(link(page, "Replay 1")).toHaveAttribute("href", new RegExp(semi.sessionId));
  await cup.forfeit(await cup.pair(["bob", "ada"]));
  await afterRefresh(page, () => soon(page.locator(".champion-card a")).toHaveText("bob"));

  await expect(() => server.call("POST", `${cup.path}/seasons`, {})).toPass({ intervals: [15] });
  await link(page, "Leaderboard").click();
  await afterRefresh(page, () => soon(page.getByText("No rated matches yet")).toBeVisible());
  await page.getByLabel("Season").selectOption("1");
  await expect(page).toHaveURL(`${LINK}&season=1`);
  await expect(page.getByText("frozen")).toBeVisible();
  await expect(page.getByText("Champion: bob")).toBeVisible();
});

test("what is unknown is named, and the table refreshes after an outage", async ({
  page,
  expectedErrors,
}) => {
  expectedErrors.push(/404.*leagues/, OUTAGE);
  await page.clock.install();
  for (const [address, message] of [
    ["/#/league?name=nope", "no league “nope”"],
    [`${LINK}&season=3`, "no season “3”"],
    [`${LINK}&player=nobody`, "no player “nobody”"],
  ] as const) {
    await page.goto(address);
    await expect(page.getByRole("alert")).toContainText(message);
  }
  await link(page, "Back to the leaderboard").click();
  await expect(page.getByText("No rated matches yet")).toBeVisible();
  await server.kill();
  await afterRefresh(page, () => soon(page.getByRole("alert")).toContainText("Connection lost"));
  await server.restart();
  await cup.play("bob", ODD);
  await afterRefresh(page, () => soon(rowsOf(page, "Standings")).toHaveCount(2));
  await expect(page.getByRole("alert")).toHaveCount(0);
});
