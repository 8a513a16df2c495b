// Runs the browser tests, one at a time, in the system's Chromium.
import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests",
  workers: 1,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  forbidOnly: true,
  reporter: "list",
  use: {
    viewport: { width: 1366, height: 768 },
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
      // The chase view gets WebGL in software. All else is drawn faster with no such stand-in for a GPU.
      args: ["--enable-unsafe-swiftshader", "--disable-gpu"],
    },
  },
});
