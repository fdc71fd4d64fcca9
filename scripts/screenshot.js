// Trains the landing view in dist/ and photographs it for the README. Usage: node scripts/screenshot.js

import { fromRoot } from './shell.js';
import { withSiteInBrowser } from './site-in-browser.js';

await withSiteInBrowser(fromRoot('dist'), async (browser, url) => {
  const page = await browser.newPage({ viewport: { width: 1440, height: 1000 } });
  await page.goto(url);
  await page.getByTestId('train').click();
  await page.getByTestId('conclusion').waitFor({ timeout: 300_000 });
  await page.screenshot({ path: fromRoot('docs/screenshot.png') });
});
