// Run through `cargo xtask test`, `browser` or `bench`, which build and serve the site and set the variables read here.

import { defineConfig } from "@playwright/test";

export default defineConfig({
  outputDir: "../../target/browser-tests",
  reporter: "list",
  forbidOnly: true,
  // For two cores, since a test spends much of its time waiting.
  workers: 3,
  // Limits for a hang, not measures of speed.
  timeout: 240_000,
  expect: { timeout: 60_000 },
  projects: [
    { name: "tests", testMatch: "*.spec.ts" },
    {
      name: "firefox",
      testMatch: "*.spec.ts",
      // A stock Firefox, driven over WebDriver BiDi.
      use: { browserName: "firefox", channel: "moz-firefox", launchOptions: { executablePath: process.env.FIREFOX } },
    },
    { name: "course", testMatch: "*.soak.ts" },
    { name: "bench", testMatch: "*.bench.ts" },
  ],
  use: {
    baseURL: process.env.UNSPOOL_URL,
    viewport: { width: 1366, height: 768 },
    // It would hide requests from the tests. Those that are about it allow it.
    serviceWorkers: "block",
    actionTimeout: 60_000,
    launchOptions: { executablePath: process.env.CHROMIUM },
  },
});
