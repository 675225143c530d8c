import { defineConfig } from "@playwright/test";
import { findProgram } from "./programs";

const chromium = findProgram("IRPAD_CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);

export default defineConfig({
  outputDir: "../../target/browser-tests",
  reporter: "list",
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    serviceWorkers: "block",
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: chromium, args: ["--disable-background-networking"] },
  },
  projects: [
    { name: "tests", testMatch: "*.test.ts" },
    { name: "bench", testMatch: "bench.ts", workers: 1, timeout: 600_000 },
  ],
});
