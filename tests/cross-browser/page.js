// Drives the built site through WebDriver in the browser named on the command line.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { By, Capabilities, until, WebDriver } from 'selenium-webdriver';
import http from 'selenium-webdriver/http/index.js';
import { findFreePort } from 'selenium-webdriver/net/portprober.js';
import remote from 'selenium-webdriver/remote/index.js';
import { serve } from '../../js/cli/serve.js';
import { chromium, firefox, webkit } from '../../scripts/browsers.js';
import { fromRoot } from '../../scripts/shell.js';
import { StaticHost } from '../../scripts/static-host.js';

const TIMEOUT_MS = 60_000;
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
const ownServer = await serve({ root: fromRoot('dist'), port: 0 });
const plainHost = await new StaticHost().start();
after(() => Promise.all([browser.quit(), ownServer.close(), plainHost.stop()]));

const part = (id) => browser.wait(until.elementLocated(By.css(`[data-testid=${id}]`)), TIMEOUT_MS);

async function reach(state) {
  const read = () =>
    browser.executeScript("return { ...document.querySelector('[data-testid=status]')?.dataset }");
  // The assertion says more than a time-out would.
  await browser
    .wait(async () => [state, 'failed'].includes((await read()).state), TIMEOUT_MS)
    .catch(() => {});
  const { state: reached } = await read();
  if (reached === state) return;
  const text = await browser.executeScript(
    "return (document.querySelector('.stage') ?? document.body).innerText.slice(0, 300)",
  );
  assert.fail(`${await browser.getCurrentUrl()} is ${reached}, not ${state}: ${text}`);
}

const lab = (seed) => `#/lab?recipe=${encodeURIComponent(JSON.stringify({ ...RECIPE, seed }))}`;
const press = async (id) => (await part(id)).click();
const isIsolated = () => browser.executeScript('return crossOriginIsolated');
const soon = (what, isTrue) => browser.wait(isTrue, 30_000, `never ${what}`);

/** Loads the page afresh, which a change of the address's hash alone would not. */
async function enter(url) {
  await browser.get('about:blank');
  await browser.get(url);
}

async function learns() {
  await press('train');
  await reach('done');
  const error = await (await part('test-error')).getText();
  assert.ok(Number.parseFloat(error) < 20, `test error: ${error}`);
  return error;
}

async function readsSeven(url) {
  await enter(`${url}#/draw`);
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
}

/** Whether the service worker keeps every file that the plain host has sent. */
const isAllKept = () =>
  browser.executeScript(
    (paths) => Promise.all(paths.map((path) => caches.match(path))).then((files) => files.every(Boolean)),
    plainHost.requests.filter((path) => path.includes('/assets/')),
  );

test(`${name} trains and reads a drawn 7, on the project's server`, async (t) => {
  await enter(ownServer.url + lab(1));
  await reach('ready');
  const error = await learns();
  const version = (await browser.getCapabilities()).getBrowserVersion();
  t.diagnostic(`version ${version}, test error ${error}, isolated: ${await isIsolated()}`);
  await readsSeven(ownServer.url);
});

test(`${name} on a plain static host reopens a run after a reload, which is isolated`, async () => {
  await enter(plainHost.url + lab(1));
  await reach('ready');
  assert.equal(await isIsolated(), false);
  await press('step');
  await soon('saved', until.elementLocated(By.xpath("//button[normalize-space()='Export']")));
  await soon('controlled', () => browser.executeScript('return Boolean(navigator.serviceWorker.controller)'));
  // WebDriver's own refresh bypasses the service worker in Firefox, as Shift-reload does.
  await browser.executeScript('window.isOld = true; setTimeout(() => location.reload())');
  await soon('reloaded', () => browser.executeScript('return !window.isOld').catch(() => false));
  await reach('paused');
  assert.equal(await isIsolated(), true);
  await learns();
  await readsSeven(plainHost.url);
});

test(`${name} trains offline after a single visit`, async () => {
  // Another path has a service worker of its own, so this is a first visit again.
  const url = new URL('/other/', plainHost.url).href;
  Object.assign(plainHost, { sites: { '/other/': fromRoot('dist') }, requests: [] });
  await enter(url + lab(2));
  await reach('ready');
  await learns();
  await soon('kept', isAllKept);
  plainHost.stop();
  await enter(url + lab(3));
  await reach('ready');
  await learns();
});
