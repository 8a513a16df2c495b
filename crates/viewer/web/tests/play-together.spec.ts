// Getting a seat, waiting for others, and taking turns with them.
import type { Page } from "@playwright/test";
import path from "node:path";
import type { ArenaSummary } from "../src/wire/api";
import { button, OUTAGE, region, YARD } from "./arena";
import { overhear, secondsOn, typesIn } from "./seat";
import { expect, test as base } from "./server";

/** A second person, in a browser context of their own. */
const test = base.extend<{ friend: Page }>({
  friend: async ({ browser, baseURL }, provide) => {
    const context = await browser.newContext({ baseURL });
    const errors: Error[] = [];
    context.on("weberror", (error) => errors.push(error.error()));
    await provide(await context.newPage());
    await context.close();
    expect(errors).toEqual([]);
  },
});

test.use({ serveFlags: ["--no-demo", "--arenas", path.join(import.meta.dirname, "arenas")] });

const prompt = (page: Page) => page.locator(".prompt");
const roster = (page: Page) => page.getByRole("list", { name: "Players" });
const sharedLink = (page: Page) => page.getByLabel("Link to share", { exact: true }).inputValue();
const arenaOf = (page: Page) => /arena=([^&]+)/.exec(page.url())?.[1] ?? "";

async function openTemplate(page: Page, name: string) {
  await page.goto("/");
  await button(
    page.getByRole("article", { name: `Template ${name}`, exact: true }),
    "Play",
  ).click();
}

async function expectCountdown(page: Page, timer: string, most: number) {
  const first = await secondsOn(page, timer)();
  expect(first).toBeLessThanOrEqual(most);
  expect(first).toBeGreaterThan(most - 20);
  await expect.poll(secondsOn(page, timer), { intervals: [100] }).toBeLessThan(first);
}

test("two friends meet by a link, and in lockstep each acts once in a turn", async ({
  page,
  friend,
  server,
}) => {
  const heard = overhear(page);
  await openTemplate(page, "llm-duel");
  await page.getByLabel("Play with").selectOption("1 friend, by link");
  await button(page, "Ready").click();
  await expect(region(page, "Waiting room")).toContainText("Waiting for 1 more player");
  await page.keyboard.press("q");

  await friend.goto(await sharedLink(page));
  await expect(roster(friend)).toContainText("builder");
  await expect(region(friend, "Controls")).toContainText("Drive");
  await button(friend, "Ready").click();
  await expect(region(friend, "Unit")).toContainText("builder #2");
  expect(await friend.evaluate(() => localStorage.getItem("tickpit.name"))).toBe("builder");

  await expect(prompt(page)).toHaveText("Turn 1: act, or wait");
  await page.keyboard.press("x");
  await expect(prompt(page)).toHaveText("Turn 1: waiting for the others");
  await expect(button(page, "Shield")).toBeDisabled();
  await page.keyboard.press("q");
  await button(page, "Scan").click({ force: true });
  await expectCountdown(page, "Turn ends in", 120);
  await expect(prompt(friend)).toHaveText("Turn 1: act, or wait");
  await friend.keyboard.press("x");
  await expect(prompt(page)).toHaveText("Turn 2: act, or wait");

  // After a reload only the server knows that the turn is taken.
  await page.keyboard.press("r");
  await expect(prompt(page)).toContainText("Turn 2: waiting");
  await page.reload();
  await expect(prompt(page)).toContainText("Turn 2: waiting");
  await page.keyboard.press("q");
  await friend.keyboard.press("x");
  await expect(prompt(page)).toHaveText("Turn 3: act, or wait");
  expect(typesIn(heard)).toEqual([["wait"], ["recover"]]);
  expect(heard.errors).toEqual([]);

  const [arenaId, link] = [arenaOf(page), friend.url()];
  await button(friend, "Withdraw").click();
  await button(friend, "Leave").click();
  await page.keyboard.press("x");
  await button(region(page, "Result"), "Play again").click();
  await expect(region(page, "Waiting room")).toContainText("Waiting for 1 more player");
  expect(arenaOf(page)).not.toBe(arenaId);
  const again = await server.call<ArenaSummary>("GET", `/api/arenas/${arenaOf(page)}`);
  expect(again).toMatchObject({ name: "llm-duel", invitationOnly: true, minPlayers: 2 });

  await friend.goto(link);
  await expect(friend.getByText("No joining: the match is over.")).toBeVisible();
  await expect(button(friend, "Ready")).toHaveCount(0);
});

test("the front page opens a duel for a friend, who can then open the next", async ({
  page,
  friend,
}) => {
  await page.goto("/");
  await page.getByLabel("Opponent").selectOption("a friend, by link");
  await button(page, "Play a duel").click();
  await button(page, "Ready").click();
  const link = await sharedLink(page);
  await friend.goto(link);
  await button(friend, "Ready").click();
  await expect(button(page, "Wait")).toBeEnabled();
  await button(page, "Withdraw").click();
  await button(page, "Leave").click();
  await button(region(friend, "Result"), "Play again").click();
  await expect(region(friend, "Waiting room")).toContainText("Waiting for 1 more player");
  await expect(roster(friend)).toContainText("builder(you)");
  expect(await sharedLink(friend)).not.toBe(link);
});

test("two strangers with one name meet in a template's lobby, which counts down", async ({
  page,
  friend,
}) => {
  await Promise.all([openTemplate(page, "commons"), openTemplate(friend, "commons")]);
  await button(page, "Ready").click();
  await expect(roster(page)).toContainText("builder(you)");
  await button(friend, "Ready").click();
  await expect(roster(page)).toContainText("builder #2");
  await expect(roster(friend)).toContainText("builder #2(you)");
  expect(await sharedLink(friend)).toBe(page.url());
  await expectCountdown(page, "Start", 90);
  await button(friend, "Give up the seat").click();
  await expect(roster(page)).toContainText("1 of 3 seats");
});

test("a missed turn is told, a skipped player can come back, and a time bank runs down", async ({
  page,
  server,
}) => {
  const sit = async (clock: object) => {
    const arena = { ...YARD, clock: "lockstep", fillWithBots: "idle", lobbySeconds: 0, ...clock };
    await page.goto(`/#/play?arena=${await server.createArena(arena)}`);
    await button(page, "Ready").click();
  };
  await sit({ turnTimeoutSeconds: 1 });
  await expect(prompt(page)).toContainText("Turns will not wait for you until you send again");
  await page.keyboard.press("q");
  await expect(region(page, "Commands")).toContainText(/defend.*ok/);

  await sit({ timeBankSeconds: 90 });
  await expect(page.getByRole("timer", { name: "Time bank" })).toHaveText("1:30");
  await page.keyboard.press("x");
  await expect(prompt(page)).toContainText("Turn 2: act");
  await expectCountdown(page, "Time bank", 90);
});

test("a name that is refused, and a seat that is lost, say why", async ({
  page,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(/400/, /401/, OUTAGE);
  await page.goto("/");
  await page.getByLabel("Your name").fill(".");
  await button(page, "Play a duel").click();
  await button(page, "Ready").click();
  await expect(page.getByRole("alert")).toContainText("choose another name");

  const arenaId = await server.createArena(YARD);
  await page.goto(`/#/play?arena=${arenaId}`);
  await page.getByLabel("Your name").fill("..");
  await button(page, "Ready").click();
  await expect(page.getByRole("alert")).toContainText("choose another name");
  await page.getByLabel("Your name").fill("ada");
  await button(page, "Ready").click();
  await expect(region(page, "Waiting room")).toContainText("Waiting for the host");
  await server.call("DELETE", `/api/arenas/${arenaId}/players/ada`);
  await expect(page.getByRole("alert")).toContainText("You have lost your seat");

  await button(page, "Ready").click();
  await expect(region(page, "Waiting room")).toBeVisible();
  await page.evaluate((key) => {
    const seat = JSON.parse(sessionStorage.getItem(key) ?? "") as object;
    sessionStorage.setItem(key, JSON.stringify({ ...seat, token: "stale" }));
  }, `tickpit.seat ${arenaId}`);
  await page.reload();
  await expect(page.getByRole("alert")).toHaveText(/no longer takes this tab’s token/);
});
