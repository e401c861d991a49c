import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const installed = (program: string): string => execSync(`command -v ${program}`).toString().trim();

export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    viewport: { width: 1366, height: 768 },
    actionTimeout: 20_000,
  },
  projects: [
    { name: "chromium", use: { launchOptions: { executablePath: installed("chromium") } } },
    {
      // Playwright drives a stock Firefox by WebDriver BiDi. Playwright 1.66 sends a command that Firefox ESR 153 lacks.
      name: "firefox",
      testMatch: /(following|keyboard|moving|roles|start)\.spec/,
      // Touch and reduced motion cannot be emulated in it.
      grepInvert: /@emulation/,
      use: { browserName: "firefox", channel: "moz-firefox", launchOptions: { executablePath: installed("firefox-esr") } },
    },
  ],
});
