// Trains the landing view in dist/ and photographs it for the README. Usage: node scripts/screenshot.js
import { chromium } from '@playwright/test';
import { serve } from '../node/serve.js';
import { CHROMIUM_ARGS, findChromium } from './browsers.js';
import { fromRoot } from './shell.js';

const server = await serve({ root: fromRoot('dist'), port: 0 });
const browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_ARGS });
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 1000 } });
  await page.goto(server.url);
  await page.getByTestId('train').click();
  await page.getByTestId('conclusion').waitFor({ timeout: 300_000 });
  await page.screenshot({ path: fromRoot('docs/screenshot.png') });
} finally {
  await browser.close();
  await server.close();
}
