// The app behind a proxy that serves it under a path, and nothing outside that path.
import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect, type AddressInfo } from "node:net";
import { button, pixelsOf, RED, region, startYard } from "./arena";
import { expect, test as base } from "./server";

const PREFIX = "/games/pit";

interface Proxy {
  url: string;
  /** The server's port, once it has one. */
  upstream: number;
  /** The paths outside the prefix that were asked for. */
  strays: string[];
}

const test = base.extend<{ gateway: Proxy; site: string }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  gateway: async ({}, provide) => {
    const proxy: Proxy = { url: "", upstream: 0, strays: [] };
    const stripped = (path = "") => {
      if (path.startsWith(`${PREFIX}/`)) return path.slice(PREFIX.length);
      proxy.strays.push(path);
      return "/stray";
    };
    const listener = createServer((asked, reply) => {
      const { method, headers } = asked;
      const target = { host: "127.0.0.1", port: proxy.upstream, path: stripped(asked.url) };
      const passed = request({ ...target, method, headers }, (answer) => {
        answer.pipe(reply.writeHead(answer.statusCode ?? 502, answer.headers));
      });
      asked.pipe(passed.on("error", () => reply.destroy()));
    });
    listener.on("upgrade", (asked, client) => {
      const upstream = connect(proxy.upstream, "127.0.0.1");
      const lines = Object.entries(asked.headers).map(([name, it]) => `${name}: ${String(it)}\r\n`);
      upstream.write(`GET ${stripped(asked.url)} HTTP/1.1\r\n${lines.join("")}\r\n`);
      client.on("error", () => upstream.destroy()).pipe(upstream);
      upstream.on("error", () => client.destroy()).pipe(client);
    });
    await once(listener.listen(0, "127.0.0.1"), "listening");
    proxy.url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}${PREFIX}`;
    await provide(proxy);
    listener.close().closeAllConnections();
    expect(proxy.strays).toEqual([]);
  },
  serveFlags: ({ gateway }, provide) => provide(["--public-url", gateway.url]),
  site: ({ gateway, server }, provide) => {
    gateway.upstream = Number(new URL(server.url).port);
    return provide(gateway.url);
  },
});

// Software GL pays for every pixel.
test.use({ viewport: { width: 1000, height: 640 } });

test("the lobby, a league, the reference, a seat and its replay stay under the prefix", async ({
  page,
  server,
  site,
}) => {
  await server.call("POST", "/api/leagues", { name: "cup", template: "duel" });
  await server.createArena({ template: "turf" });
  await page.goto(`${site}/`);
  await expect(page.getByLabel("Command to join", { exact: true })).toHaveValue(
    new RegExp(` ${site}/api/arenas/`),
  );
  await page.getByRole("link", { name: "How to join" }).click();
  await expect(page.getByText(`tickpit bot hunter --url ${site} --league cup`)).toBeVisible();
  await page.goBack();
  await page.getByRole("link", { name: "API reference" }).click();
  await page.locator(".nav-bar-path", { hasText: "Check liveness" }).click();
  const tried = page.waitForResponse(`${site}/healthz`);
  await page.getByRole("button", { name: "Try" }).click();
  expect((await tried).status()).toBe(200);
  await expect(page.getByRole("link", { name: "llms.txt", exact: true })).toHaveAttribute(
    "href",
    `${site}/llms.txt`,
  );
  await page.getByRole("link", { name: "tickpit lobby" }).click();

  await page.getByLabel("Opponent").selectOption("idle");
  await button(page, "Play a duel").click();
  await button(page, "Ready").click();
  await expect(region(page, "Unit")).toContainText("builder");
  await button(page, "Withdraw").click();
  await button(page, "Leave").click();
  const match = page.getByRole("article", { name: "Match duel" });
  await match.getByRole("link", { name: "Watch the replay" }).click();
  await button(page, "Link to this moment").click();
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  expect(link).toContain(`${site}/#/replay?src=/api/matches/`);
});

test("the chase view loads its code and its models under the prefix", async ({
  page,
  server,
  site,
}) => {
  const { arenaId } = await startYard(server);
  const model = page.waitForResponse(/\.glb$/);
  await page.goto(`${site}/watch/${arenaId}#/chase`);
  expect((await model).status()).toBe(200);
  expect((await model).url()).toContain(`${site}/api/looks/`);
  await expect(page.locator(".chase canvas").first()).toBeVisible();
  await expect(page.locator(".chase-notice")).toHaveCount(0);
});

test("a page that is opened on the server itself works with no prefix", async ({
  page,
  server,
}) => {
  const { arenaId } = await startYard(server);
  await page.goto(`${server.url}/watch/${arenaId}`);
  await expect.poll(pixelsOf(page, RED)).toBeGreaterThan(100);
  await page.getByRole("link", { name: "tickpit lobby" }).click();
  await expect(page.getByRole("article", { name: "Arena yard" })).toBeVisible();
  expect(page.url()).toBe(`${server.url}${PREFIX}/`);
});
