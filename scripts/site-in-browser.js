import { chromium } from '@playwright/test';
import { serve } from '../js/cli/serve.js';
import { CHROMIUM_ARGS, findChromium } from './browsers.js';

/**
 * Serves a folder and starts Chromium, for as long as `use` takes.
 * @template T
 * @param {string} root
 * @param {(browser: import('@playwright/test').Browser, url: string) => Promise<T>} use
 */
export async function withSiteInBrowser(root, use) {
  const browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_ARGS });
  const server = await serve({ root, port: 0 });
  try {
    return await use(browser, server.url);
  } finally {
    await browser.close();
    await server.close();
  }
}
