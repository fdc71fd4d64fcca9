import { defineConfig } from '@playwright/test';
import { CHROMIUM_ARGS, findChromium } from './scripts/browsers.js';

export default defineConfig({
  testDir: 'tests/browser',
  testMatch: '*.spec.js',
  globalSetup: './scripts/serve-for-tests.js',
  // The page under test trains on every core.
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  forbidOnly: true,
  reporter: 'list',
  use: {
    baseURL: process.env.SDAE_LAB_URL,
    launchOptions: { executablePath: findChromium(), args: CHROMIUM_ARGS },
    // `page.route` cannot see what a service worker fetches. The tests of hosting allow it.
    serviceWorkers: 'block',
    screenshot: 'only-on-failure',
  },
});
