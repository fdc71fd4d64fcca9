// Drives the built site through WebDriver in the browser named on the command line.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { By, Capabilities, until, WebDriver } from 'selenium-webdriver';
import http from 'selenium-webdriver/http/index.js';
import { findFreePort } from 'selenium-webdriver/net/portprober.js';
import remote from 'selenium-webdriver/remote/index.js';
import { serve } from '../../node/serve.js';
import { chromium, firefox, webkit } from '../../scripts/browsers.js';
import { fromRoot } from '../../scripts/shell.js';

const TIMEOUT_MS = 120_000;
const RECIPE = {
  data: { train: 2000 },
  layers: [{ units: 64 }],
  pretrain: { epochs: 1 },
  finetune: { epochs: 5 },
};
// The corners of a 7, in pad widths from the pad's centre.
const SEVEN = [
  [-0.2, -0.3],
  [0.2, -0.3],
  [-0.08, 0.3],
];

const name = process.argv[2];
const { driver, capabilities } = { chromium, firefox, webkit }[name]();
const port = await findFreePort();
const service = new remote.DriverService(driver, { port, args: [`--port=${port}`], hostname: '127.0.0.1' });
const executor = new http.Executor(new http.HttpClient(await service.start()));
const browser = await WebDriver.createSession(executor, new Capabilities(capabilities), () => service.kill());
const site = await serve({ root: fromRoot('dist'), port: 0 });
after(() => Promise.all([browser.quit(), site.close()]));

const part = (id) => browser.wait(until.elementLocated(By.css(`[data-testid=${id}]`)), TIMEOUT_MS);

async function reach(state) {
  const read = () =>
    browser.executeScript("return { ...document.querySelector('[data-testid=status]')?.dataset }");
  await browser.wait(
    async () => [state, 'failed'].includes((await read()).state),
    TIMEOUT_MS,
    `never ${state}`,
  );
  assert.equal((await read()).state, state, await (await part('status')).getText());
}

test(`${name} trains a network`, async (t) => {
  await browser.get(`${site.url}#/lab?recipe=${encodeURIComponent(JSON.stringify(RECIPE))}`);
  await reach('ready');
  await (await part('train')).click();
  await reach('done');
  const error = await (await part('test-error')).getText();
  t.diagnostic(`version ${(await browser.getCapabilities()).getBrowserVersion()}, test error ${error}`);
  assert.ok(Number.parseFloat(error) < 20, `test error: ${error}`);
});

test(`${name} reads a drawn 7`, async () => {
  await browser.get(`${site.url}#/draw`);
  const pad = await part('pad');
  await reach('ready');
  await browser.executeScript("arguments[0].scrollIntoView({ block: 'center', behavior: 'instant' })", pad);
  const { width } = await pad.getRect();
  const [start, ...rest] = SEVEN.map(([x, y]) => ({
    origin: pad,
    x: Math.round(x * width),
    y: Math.round(y * width),
  }));
  const pen = browser.actions().move(start).press();
  for (const corner of rest) pen.move(corner);
  await pen.release().perform();
  await browser.wait(until.elementTextIs(await part('prediction'), '7'), 10_000);
});
