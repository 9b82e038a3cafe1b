import { defineConfig } from "@playwright/test";
import { chromiumOptions } from "./browser";

export default defineConfig({
  testDir: "tests",
  // The page itself uses every core.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  forbidOnly: true,
  reporter: "list",
  use: { launchOptions: chromiumOptions(), viewport: { width: 1360, height: 860 }, actionTimeout: 60_000 },
});
