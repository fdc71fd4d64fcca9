// Bundles the benchmark's page and opens it in Chromium.

import { build } from 'vite';
import { fromRoot } from '../scripts/shell.js';
import { withSiteInBrowser } from '../scripts/site-in-browser.js';

/**
 * @template T
 * @param {(page: import('@playwright/test').Page, version: string) => Promise<T>} use
 */
export async function withPage(use) {
  const outDir = fromRoot('target/bench-page');
  await build({
    root: fromRoot('benches/page'),
    logLevel: 'error',
    worker: { format: 'es' },
    // TensorFlow.js starts its threads from the text of one of its functions, which a minifier would break.
    build: { outDir, emptyOutDir: true, assetsInlineLimit: 0, minify: false },
  });
  return withSiteInBrowser(outDir, async (browser, url) => {
    const page = await browser.newPage();
    /** @type {Promise<never>} */
    const crash = new Promise((_, reject) => page.on('pageerror', reject));
    const visit = async () => {
      await page.goto(url);
      await page.waitForFunction(() => 'bench' in globalThis);
      return use(page, browser.version());
    };
    return await Promise.race([visit(), crash]);
  });
}
