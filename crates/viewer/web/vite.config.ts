// Builds the app. In development, passes the server's routes on to a running `tickpit serve`.
import { defineConfig } from "vite";

const target = process.env.TICKPIT_URL ?? "http://127.0.0.1:7700";

export default defineConfig({
  // The server may be under a path prefix, which it puts into the page.
  base: "./",
  build: {
    emptyOutDir: true,
    // The chase view's chunk holds three.js, and loads only when that view opens.
    chunkSizeWarningLimit: 900,
  },
  server: { proxy: { "^/(api/|feel|openapi\\.json|llms\\.txt)": { target, ws: true } } },
});
