// Runs the browser tests, one at a time, in the system's Chromium, and a smoke test in its Firefox.
import { defineConfig } from "@playwright/test";

const FIREFOX_SPEC = "firefox.spec.ts";

export default defineConfig({
  testDir: "tests",
  workers: 1,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  forbidOnly: true,
  reporter: "list",
  use: { viewport: { width: 1366, height: 768 }, screenshot: "only-on-failure" },
  projects: [
    {
      name: "chromium",
      testIgnore: FIREFOX_SPEC,
      use: {
        launchOptions: {
          executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
          // The chase view gets WebGL in software. All else is drawn faster with no such stand-in for a GPU.
          args: ["--enable-unsafe-swiftshader", "--disable-gpu"],
        },
      },
    },
    {
      name: "firefox",
      testMatch: FIREFOX_SPEC,
      // It includes the start of Firefox with a new profile.
      timeout: 120_000,
      use: {
        launchOptions: { executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr" },
      },
    },
  ],
});
