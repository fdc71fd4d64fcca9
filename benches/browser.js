// Bundles the benchmark's page and opens it in Chromium.
import { chromium } from '@playwright/test';
import { build } from 'vite';
import { serve } from '../node/serve.js';
import { CHROMIUM_ARGS, findChromium } from '../scripts/browsers.js';
import { fromRoot } from '../scripts/shell.js';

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
  const browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_ARGS });
  const server = await serve({ root: outDir, port: 0 });
  try {
    const page = await browser.newPage();
    /** @type {Promise<never>} */
    const crash = new Promise((_, reject) => page.on('pageerror', reject));
    const visit = async () => {
      await page.goto(server.url);
      await page.waitForFunction(() => 'bench' in globalThis);
      return use(page, browser.version());
    };
    return await Promise.race([visit(), crash]);
  } finally {
    await browser.close();
    await server.close();
  }
}
