// The API reference.
import type { Document } from "../src/reference/openapi";
import { expect, test } from "./server";

test("it shows every route and schema, and each of its links has a target", async ({
  page,
  server,
}) => {
  const api = (await (await fetch(`${server.url}/openapi.json`)).json()) as Document;
  const routes = Object.entries(api.paths).flatMap(([path, item]) =>
    Object.keys(item).map((method) => `${method.toUpperCase()} ${path}`),
  );
  const expected = [...routes, ...Object.keys(api.components?.schemas ?? {})];
  await page.goto("/docs");
  await expect(page.locator("article h3")).toHaveCount(expected.length);
  expect((await page.locator("article h3").allTextContents()).sort()).toEqual(expected.sort());
  const dangling = await page.evaluate(() =>
    [...document.querySelectorAll<HTMLAnchorElement>("a[href^='#']")]
      .map((link) => link.hash)
      .filter((hash) => !document.getElementById(hash.slice(1))),
  );
  expect(dangling).toEqual([]);
});

test("a route shows its parameters and its body, and links to their schemas", async ({ page }) => {
  await page.goto("/docs#post-api-play");
  const play = page.locator("#post-api-play");
  await expect(play).toBeInViewport();
  await expect(play).toContainText("gaiistring 1 to 128 characters");

  await page.getByLabel("Filter").fill("/frame");
  await expect(page.getByRole("article")).toHaveText([/afterTick\s*query, optional/]);
  await page.getByRole("article").getByRole("link", { name: "TilesMode" }).press("Enter");
  await expect(page.locator("#schema-TilesMode")).toBeInViewport();
  await expect(page.locator("#schema-TilesMode")).toContainText('"delta"');
});
