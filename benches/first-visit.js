import { chromium } from '@playwright/test';
import { CHROMIUM_ARGS, findChromium } from '../scripts/browsers.js';
import { StaticHost } from '../scripts/static-host.js';
import { VIEWPORT } from './views.js';

/** @import { Browser, Page } from '@playwright/test' */

/**
 * A new browser and a new host, so that nothing is cached.
 * @template T
 * @param {(page: Page, host: StaticHost, browser: Browser) => Promise<T>} use
 */
export async function firstVisit(use) {
  const browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_ARGS });
  const host = await new StaticHost().start();
  try {
    return await use(await browser.newPage({ viewport: VIEWPORT }), host, browser);
  } finally {
    await browser.close();
    host.stop();
  }
}
