// The API reference.
import type { Page } from "@playwright/test";
import { routesOf, type Document } from "../src/reference/openapi";
import { expect, test as base } from "./server";

// No test of the page may make it ask another site for anything, even where its policy would stop that.
const test = base.extend({
  page: async ({ page, server }, provide) => {
    const asked: string[] = [];
    page.on("request", (request) => asked.push(request.url()));
    await page.addInitScript(() => {
      addEventListener("securitypolicyviolation", ({ blockedURI }) => console.error(blockedURI));
    });
    await provide(page);
    expect(asked.filter((url) => new URL(url).origin !== server.url)).toEqual([]);
  },
});

test.use({ serveFlags: ["--no-demo"] });

const searchBox = (page: Page) => page.getByRole("combobox", { name: "Search the reference" });
const heading = (page: Page, name: string | RegExp) => page.getByRole("heading", { name });
const menuItem = (page: Page, hasText: string) => page.locator(".nav-bar-path", { hasText });
const markedRow = (page: Page) => page.locator("schema-table [aria-current]");

test("it loads only on its own page, and lists every route and schema", async ({
  page,
  server,
}) => {
  const scripts: string[] = [];
  page.on("request", (it) => it.resourceType() === "script" && scripts.push(it.url()));
  await page.goto("/");
  const link = page.getByRole("link", { name: "API reference" });
  await expect(link).toBeVisible();
  expect(scripts.join()).not.toContain("renderer");
  await link.click();

  const api = (await (await fetch(`${server.url}/openapi.json`)).json()) as Document;
  const routes = routesOf(api).map(
    ({ name, operation }) => operation.summary + name.replace(/ .*/, ""),
  );
  const listed = async () =>
    (await page.locator(".nav-bar-path").allTextContents()).map((it) => it.replace(/\s/g, ""));
  const expected = [...routes, ...Object.keys(api.components.schemas)];
  await expect
    .poll(listed)
    .toEqual(expect.arrayContaining(expected.map((it) => it.replace(/\s/g, ""))));
  expect(scripts.join()).toContain("renderer");

  await page.getByRole("link", { name: "Frame", exact: true }).click();
  await expect(heading(page, /^\s*Frame\s+Schema/)).toBeInViewport();
  await page.locator("#cmp--schemas-frame").getByRole("link", { name: "Observation" }).click();
  await expect(heading(page, /^\s*Observation\s+Schema/)).toBeInViewport();
});

test("a route says who may call it, and has examples that can be tried", async ({ page }) => {
  await page.goto("/docs#post-api-arenas");
  await expect(page.getByText("Who may call it: Only the host.")).toBeVisible();

  await menuItem(page, "Play now").click();
  await expect(page.getByText("Who may call it: Anyone.")).toBeVisible();
  await expect(page.locator("api-response")).toContainText("/players/my-bot/frame");
  const reply = page.waitForResponse("/api/play");
  await page.getByRole("button", { name: "Try" }).click();
  expect((await reply).status()).toBe(201);
  const { data } = (await (await reply).json()) as { data: { arenaId: string } };
  await expect(page.locator("api-request")).toContainText(data.arenaId);
});

test("the search leads to a field's row, a value, a parameter or a route", async ({ page }) => {
  await page.goto("/docs");
  for (const [query, result, row] of [
    ["energyReserve", "energyReserve Field of SelfView", /^\s*energyReserve.*its fuel/is],
    ["state.awaitingYou", "awaitingYou Field of State", /^\s*awaitingYou/],
    ["lobby_sec", "lobbySeconds Field of ArenaFile", /^\s*lobbySeconds/],
    // Its variant is folded until then.
    ["waypoints", "waypoints Field of Action", /^\s*waypoints/],
    ["stale-turn", "stale-turn Value of ErrorCode", undefined],
  ] as const) {
    await searchBox(page).fill(query);
    await page.getByRole("option", { name: result }).click();
    if (!row) continue;
    await expect(markedRow(page)).toHaveText(row);
    await expect(markedRow(page)).toBeInViewport();
  }
  await expect(heading(page, "ErrorCode")).toBeInViewport();

  await searchBox(page).fill("lastFrameId");
  await searchBox(page).press("ArrowDown");
  await expect(page.getByRole("option", { selected: true })).toContainText("/stream");
  await searchBox(page).press("Enter");
  await expect(heading(page, "Play over a WebSocket")).toBeVisible();
  await page.goBack();
  await expect(heading(page, "ErrorCode")).toBeInViewport();

  await searchBox(page).fill("/openapi.json");
  await searchBox(page).press("Enter");
  await expect(heading(page, "Get the OpenAPI document")).toBeVisible();
  await searchBox(page).fill("<b>nothing</b>");
  await expect(page.getByRole("status")).toContainText("Nothing has this name");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true });

  test("the menu opens a route, and a field's description can be read", async ({ page }) => {
    await page.goto("/docs");
    await page.getByRole("button", { name: "☰" }).tap();
    await menuItem(page, "Send a command").tap();
    await expect(heading(page, "Send a command")).toBeInViewport();

    await searchBox(page).fill("energyReserve");
    await page.getByRole("option").first().tap();
    const description = markedRow(page).locator(".key-descr");
    await expect(description).toBeInViewport({ ratio: 1 });
    expect((await description.boundingBox())?.width).toBeGreaterThan(250);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
});

test("it waits out an outage, and does not take a refusal for one", async ({
  page,
  expectedErrors,
}) => {
  expectedErrors.push(/status of (503|404)/);
  await page.route("/openapi.json", (route) => route.fulfill({ status: 503 }));
  await page.goto("/docs");
  await expect(page.getByRole("alert")).toContainText("Connection lost");
  await page.unrouteAll();
  await expect(heading(page, "Tokens")).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);

  // So it is under `tickpit replay view`, which has no API.
  await page.route("/openapi.json", (route) => route.fulfill({ status: 404 }));
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("did not give its /openapi.json");
});
