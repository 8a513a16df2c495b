// A small arena on the manual clock that several specs set their scenes in, and ways to read a page.
import type { Locator, Page } from "@playwright/test";
import type { Server } from "./server";

export const HTML_NAME = `<img src=x onerror="throw 1"><b>ada</b>`;

export const RED = "#ff7a3d";
export const BLUE = "#4db8ff";
export const RING = "#ff3b6b";

/** Red and blue face each other, 6 m apart. The room to the east is out of everyone's sight. */
export const YARD = {
  name: "yard",
  clock: "manual",
  teams: ["red", "blue"],
  spawns: [
    { x: 2, y: 3, team: "red", facingDegrees: 0 },
    { x: 8, y: 3, team: "blue", facingDegrees: 180 },
  ],
  map: {
    rows: [
      "################",
      "#..........#...#",
      "#..........#...#",
      "#..........#.+.#",
      "#..........#...#",
      "#..........#...#",
      "################",
    ],
  },
};

export async function startYard(server: Server, overrides: object = {}, redName = "ada") {
  const arenaId = await server.createArena({ ...YARD, ...overrides });
  const red = await server.join(arenaId, redName, "red");
  const blue = await server.join(arenaId, "bob", "blue");
  await server.start(arenaId);
  return { arenaId, red, blue };
}

export const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

export const button = (within: Page | Locator, name: string) =>
  within.getByRole("button", { name, exact: true });

/** How many pixels of a canvas are close to a colour, and the middle of them, as shares of its size. */
export function patchOf(canvas: Locator, color: string) {
  return canvas.evaluate((element: HTMLCanvasElement, wanted) => {
    const { width, height } = element;
    const copy = new OffscreenCanvas(width, height).getContext("2d");
    if (!copy) throw new Error("no 2D context");
    copy.drawImage(element, 0, 0);
    const { data } = copy.getImageData(0, 0, width, height);
    const channels = [1, 3, 5].map((at) => parseInt(wanted.slice(at, at + 2), 16));
    let [pixels, x, y] = [0, 0, 0];
    for (let at = 0; at < width * height; at++) {
      if (channels.some((value, index) => Math.abs((data[at * 4 + index] ?? 0) - value) > 10))
        continue;
      pixels++;
      x += at % width;
      y += Math.floor(at / width);
    }
    return { pixels, x: x / pixels / width, y: y / pixels / height };
  }, color);
}

export const board = (page: Page) => page.getByRole("application", { name: "Arena map" });

/** For `expect.poll`. */
export const pixelsOf = (page: Page, color: string) => async () =>
  (await patchOf(board(page), color)).pixels;

/**
 * What a browser logs by itself while it cannot reach the server. The app asks why a socket failed,
 * and gets 400 if the server has come back by then.
 */
export const OUTAGE =
  /ERR_CONNECTION_|ERR_EMPTY_RESPONSE|WebSocket connection to .* failed|status of 400 .*\/(stream|spectate|onlook|stage)\b/;
