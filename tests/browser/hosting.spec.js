// The built site on real hosts, good and bad, with its service worker. Every server is on loopback.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { build } from 'vite';
import { CHROMIUM_ARGS, findChromium } from '../../scripts/browsers.js';
import { fromRoot, which } from '../../scripts/shell.js';
import { StaticHost } from '../../scripts/static-host.js';
import { writePictures } from '../support/pictures.js';
import {
  test as base,
  card,
  expect,
  labHash,
  open,
  press,
  reaches,
  TINY,
  testError,
  tilesOf,
  train,
  VIEWS,
  visit,
} from './helpers.js';

/** Not a secure context, like a lecturer's laptop on the classroom's network. */
const LAN_NAME = 'classroom.test';
const DIST = fromRoot('dist');
const LAB = labHash(TINY);
/** A view that needs no MNIST. */
const FIELD = '#/field';

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  async host({}, use) {
    const host = await new StaticHost().start();
    await use(host);
    host.stop();
  },
});

test.use({
  serviceWorkers: 'allow',
  launchOptions: {
    executablePath: findChromium(),
    args: [...CHROMIUM_ARGS, `--host-resolver-rules=MAP ${LAN_NAME} 127.0.0.1`],
  },
});

async function reload(page, state) {
  await page.reload();
  await reaches(page, state);
}

async function learns(page) {
  await train(page);
  expect(await testError(page)).toBeLessThan(40);
}

const isIsolated = (page) => page.evaluate(() => crossOriginIsolated);
const controlled = (page) =>
  expect
    .poll(() => page.evaluate(() => navigator.serviceWorker.controller?.scriptURL))
    .toBe(new URL('sw.js', page.url()).href);

/** The paths of the files that the service workers of this origin keep. */
const kept = (page) =>
  page.evaluate(async () => {
    const lists = await Promise.all(
      (await caches.keys()).map(async (name) => (await caches.open(name)).keys()),
    );
    return lists.flat().map(({ url }) => new URL(url).pathname);
  });

/** Waits until every file that the host has sent is kept. */
async function allKept(page, host) {
  const missing = (paths) =>
    host.requests.filter((path) => path.includes('/assets/') && !paths.includes(path));
  await expect.poll(async () => missing(await kept(page))).toEqual([]);
}

/** Waits for the last of the files that are fetched in the background. */
const restKept = (page) =>
  expect.poll(async () => (await kept(page)).filter((path) => path.endsWith('.safetensors'))).toHaveLength(4);

/** Leaves the service worker as the only source of files. */
async function goOffline(page, host) {
  host.stop();
  await (await page.context().newCDPSession(page)).send('Network.clearBrowserCache');
}

/** A later deployment, in which only the engine has changed. */
let later;
async function laterSite() {
  const outDir = fromRoot('test-results/later-site');
  const change = () => ({
    name: 'change',
    enforce: 'pre',
    transform: (code, id) => (id.endsWith('/sdae.js') ? `globalThis.deployment = 'later';${code}` : null),
  });
  const assetFileNames = ({ originalFileNames: [path] }) =>
    `assets/sdae-${path.split('/').at(-2)}-later000[extname]`;
  later ??= build({
    configFile: fromRoot('vite.config.js'),
    logLevel: 'warn',
    worker: { plugins: () => [change()], rolldownOptions: { output: { assetFileNames } } },
    build: { outDir },
  });
  await later;
  return outDir;
}

const assetsOf = (site, prefix = '/lab/') =>
  readdirSync(`${site}/assets`).map((name) => `${prefix}assets/${name}`);
const engines = (page) => page.workers().filter((worker) => worker.url().includes('/worker-'));

async function expectDeployment(page, name) {
  const names = engines(page).map((worker) => worker.evaluate(() => globalThis.deployment ?? 'first'));
  expect(new Set(await Promise.all(names))).toEqual(new Set([name]));
}

test('the front page follows the pen on 4 MB from a host that compresses nothing, and is never reloaded', async ({
  page,
  host,
}) => {
  let loads = 0;
  page.on('load', () => loads++);
  await open(page, host.url);
  await expect(page.getByTestId('prediction')).toHaveText('7');
  await page.getByRole('slider').press('End');
  await expect(page.getByTestId('restoring-error').first()).toHaveText(/^[3-9]\d/);
  expect(host.bytesSent).toBeLessThan(4e6);
  await controlled(page);
  expect(host.requests.filter((path) => path.includes('.wasm'))).toHaveLength(1);
  expect(loads).toBe(1);
  await expect(page.locator('#no-offline')).toBeHidden();
});

test('after one visit to one view, every view works offline, and the rest of MNIST is asked for', async ({
  page,
  host,
}) => {
  // The service worker arrives last, so it sees none of the files being fetched.
  const gate = new EventTarget();
  host.alter = (_, path) => path.endsWith('sw.js') && once(gate, 'open');
  await open(page, host.url + LAB);
  await train(page);
  const error = await testError(page);
  host.alter = () => {};
  gate.dispatchEvent(new Event('open'));
  await controlled(page);
  await restKept(page);
  expect((await kept(page)).filter((path) => /images|wasm.gz/.test(path))).toHaveLength(3);

  await goOffline(page, host);
  await page.goto('about:blank');
  await open(page, `${host.url}?from=bookmark#/filters`);
  expect(await isIsolated(page)).toBe(true);
  await expect
    .poll(async () => new Set((await tilesOf(page.getByTestId('filters').first()))[0]).size)
    .toBeGreaterThan(50);
  for (const view of ['data', ...VIEWS]) {
    await visit(page, view);
    await reaches(page, 'ready');
  }
  await page.goto(`${host.url}index.html${labHash({ ...TINY, seed: 1 })}`);
  await train(page);
  expect(await testError(page)).toBe(error);
  await expect(page.locator('#no-offline')).toBeHidden();

  await open(page, `${host.url}index.html${labHash({ ...TINY, data: { train: 10_001 } })}`);
  await train(page, 'failed');
  await expect(page.getByTestId('failure')).toContainText('train-1-');
  await host.start();
  await page.getByRole('button', { name: 'Retry' }).click();
  await reaches(page, 'done');
});

test('files are read offline once Your data has been opened, and Fashion-MNIST is not fetched for it', async ({
  page,
  host,
}, info) => {
  await open(page, `${host.url}#/data`);
  await controlled(page);
  await restKept(page);
  await expect.poll(async () => `${await kept(page)}`).toContain('sdae-readers');
  expect(host.requests.filter((path) => /fashion.*\.gz/.test(path))).toEqual([]);
  await goOffline(page, host);
  await page.reload();
  await page.getByTestId('data-folder').setInputFiles(writePictures(info.outputPath('shapes'), 30));
  await expect(page.getByTestId('fingerprint')).toContainText('56x56-3-');
});

test('a host that never answers is given up on', async ({ page, host }) => {
  await open(page, host.url + FIELD);
  await controlled(page);
  await allKept(page, host);
  host.alter = () => new Promise(() => {});
  await reload(page, 'ready');
  await train(page, 'training');
});

test('the second visit is isolated, and every view runs within the security policy', async ({
  page,
  host,
}) => {
  const violations = [];
  page.on(
    'console',
    (message) => /Content.Security.Policy/.test(message.text()) && violations.push(message.text()),
  );
  await open(page, host.url);
  expect(await isIsolated(page)).toBe(false);
  await controlled(page);
  await reload(page, 'ready');
  expect(await isIsolated(page)).toBe(true);
  for (const view of VIEWS) {
    await visit(page, view);
    await reaches(page, 'ready');
    await press(page, 'step');
    await reaches(page, 'paused');
  }
  await visit(page, 'data');
  await reaches(page, 'ready');
  await page.goto(host.url + LAB);
  await learns(page);
  expect(violations).toEqual([]);
  expect(host.requests.join()).toContain('-threads-');

  // The same server under another name is another host, which neither the page nor a worker may reach.
  const elsewhere = `http://localhost:${host.port}/elsewhere`;
  for (const scope of [page, page.workers()[0]])
    await scope.evaluate((url) => fetch(url, { mode: 'no-cors' }).catch(() => {}), elsewhere);
  expect(host.requests).not.toContain('/elsewhere');
  await expect.poll(() => violations).not.toEqual([]);
});

test('every asset has a hash in its name, and the page carries its own policy', () => {
  expect(readdirSync(DIST).sort()).toEqual(['assets', 'index.html', 'sw.js']);
  expect(assetsOf(DIST).filter((path) => !/-[\w-]{8}(\.\w+)+$/.test(path))).toEqual([]);
  const [, policy] = readFileSync(`${DIST}/index.html`, 'utf8').match(/Security-Policy" content="(.*?)"/);
  const sources = policy.split('; ').flatMap((rule) => rule.split(' ').slice(1));
  expect(policy).toContain("default-src 'none'");
  expect(sources.filter((source) => !source.startsWith("'"))).toEqual([]);
});

test('a new deployment never mixes with an open old one, and then replaces it', async ({
  page,
  context,
  host,
}) => {
  await page.addInitScript(() => Object.defineProperty(navigator, 'hardwareConcurrency', { value: 4 }));
  await open(page, host.url);
  await controlled(page);
  await open(page, host.url + LAB);
  await learns(page);
  await restKept(page);
  const old = (await kept(page)).sort();

  host.sites['/lab/'] = await laterSite();
  host.requests = [];
  // A name always means the same bytes, so the change has reached every script that leads to the engine.
  const [before, after] = [DIST, host.sites['/lab/']].map((site) => assetsOf(site, '/'));
  const read = (site, path) => readFileSync(site + path);
  const reused = before.filter((path) => after.includes(path));
  expect(reused.filter((path) => !read(DIST, path).equals(read(host.sites['/lab/'], path)))).toEqual([]);

  const fresh = await context.newPage();
  await fresh.goto(host.url + FIELD);
  await reaches(fresh, 'ready');
  await expectDeployment(fresh, 'later');
  await expect.poll(() => host.requests).toContain('/lab/sw.js');
  await fresh.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    while (registration.installing || registration.waiting) await new Promise((go) => setTimeout(go, 20));
  });
  const assets = assetsOf(host.sites['/lab/']);
  expect(host.requests.filter((path) => path.includes('/assets/') && !assets.includes(path))).toEqual([]);

  // The old tab starts another worker, from files that the host no longer has.
  expect(await kept(page)).toEqual(expect.arrayContaining(old));
  const workers = engines(page).length;
  await visit(page, 'filters');
  await page.getByRole('button', { name: /^Sweep/ }).click();
  await expect(page.getByTestId('filters')).toHaveCount(5);
  await reaches(page, 'ready');
  expect(engines(page).length).toBeGreaterThan(workers);
  await expectDeployment(page, 'first');

  await page.close();
  await fresh.reload();
  await expect.poll(async () => (await kept(fresh)).filter((path) => !assets.includes(path))).toEqual([]);
  // The Lab ran only before the update.
  await goOffline(fresh, host);
  await fresh.goto('about:blank');
  await open(fresh, host.url + labHash({ ...TINY, seed: 2 }));
  await learns(fresh);
  await expectDeployment(fresh, 'later');
});

test('sites under two paths of one origin, one inside the other, keep their own files', async ({
  page,
  host,
}) => {
  host.sites = { '/lab/next/': await laterSite(), ...host.sites };
  const sites = { first: host.url, later: `${host.url}next/` };
  for (const url of Object.values(sites)) {
    await open(page, url + FIELD);
    await controlled(page);
    await allKept(page, host);
  }
  await goOffline(page, host);
  for (const [name, url] of [...Object.entries(sites), ...Object.entries(sites)]) {
    await open(page, url + FIELD);
    await expectDeployment(page, name);
  }
});

const FAULTS = {
  missing: (answer) => Object.assign(answer, { status: 404, body: '' }),
  'an HTML page': (answer) => Object.assign(answer, { body: '<!doctype html><title>Home</title>' }),
  'cut short': (answer) => Object.assign(answer, { body: answer.body.subarray(0, 1000) }),
};

for (const [fault, spoil] of Object.entries(FAULTS)) {
  test(`a file that is ${fault} is not kept, though the host says to cache it`, async ({ page, host }) => {
    const spoilOnly = (part) => {
      host.alter = (answer, path) => path.includes(part) && spoil(answer);
    };
    const retry = () => page.getByRole('button', { name: 'Retry' }).click();
    spoilOnly('.wasm');
    await open(page, host.url + FIELD, 'failed');
    await expect(page.getByTestId('failure')).toContainText('.wasm.gz');
    await controlled(page);
    spoilOnly('/lab-');
    await retry();
    await reaches(page, 'ready');
    await open(page, host.url + LAB, 'failed');
    spoilOnly('train-0-images');
    await retry();
    await expect(page.getByTestId('failure')).toContainText('train-0-images.idx.gz');
    expect((await kept(page)).join()).not.toContain('train-0-images');
    host.alter = () => {};
    await retry();
    await reaches(page, 'ready');
  });
}

test('files labelled Content-Encoding: gzip work, offline too', async ({ page, host }) => {
  host.alter = ({ headers }, path) =>
    path.endsWith('.gz') && Object.assign(headers, { 'Content-Encoding': 'gzip' });
  await open(page, host.url + LAB);
  await learns(page);
  await controlled(page);
  await allKept(page, host);
  await goOffline(page, host);
  await page.goto('about:blank');
  await open(page, host.url + labHash({ ...TINY, seed: 2 }));
  await learns(page);
});

test('dist/ committed to git works from a clone, under python3 -m http.server', async ({ page }, {
  outputDir,
}) => {
  test.skip(!which('python3'), 'Python is not installed.');
  const git = (...args) => execFileSync('git', ['-C', `${outputDir}/site`, ...args]);
  cpSync(DIST, `${outputDir}/site`, { recursive: true });
  git('init', '-q');
  git('add', '.');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Publish');
  git('clone', '-q', '.', '../clone');
  const python = spawn('python3', ['-u', '-m', 'http.server', '--bind', '127.0.0.1', '0'], {
    cwd: outputDir,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  try {
    const [, port] = String(await once(python.stdout, 'data')).match(/port (\d+)/);
    // Without the last slash, which the server redirects to.
    await open(page, `http://127.0.0.1:${port}/clone${LAB}`);
    await learns(page);
    await controlled(page);
  } finally {
    python.kill();
  }
});

test('opened as a file, or without SIMD, the page says what to do', async ({ page, host }) => {
  await page.goto(pathToFileURL(`${DIST}/index.html`).href);
  await expect(page.getByRole('main')).toContainText('python3 -m http.server');
  await page.addInitScript(() => Object.assign(WebAssembly, { validate: () => false }));
  await open(page, host.url, 'failed');
  await expect(page.getByRole('alert')).toContainText('needs WebAssembly with SIMD');
});

test('with no room for files it trains, and says once that it will not work offline', async ({
  page,
  host,
}) => {
  await open(page, host.url + FIELD);
  await controlled(page);
  await allKept(page, host);
  const quota = { origin: new URL(host.url).origin, quotaSize: 1 };
  await (await page.context().newCDPSession(page)).send('Storage.overrideQuotaForOrigin', quota);
  await open(page, host.url + LAB);
  await learns(page);
  await expect(page.getByText('will not work offline')).toBeVisible();
});

/** Takes a step in the Lab, which is the page or is inside it, and finds the run there after a reload. */
async function outlivesReload(page, lab = page) {
  await press(lab, 'step');
  await expect(card(lab, 'Results').getByRole('button', { name: 'Export' })).toBeVisible();
  await page.reload();
  await reaches(lab, 'paused');
  await expect(lab.getByTestId('status')).toContainText('update 1');
  await learns(lab);
}

test('on plain http:// there is no service worker, and lessons, Copy link and checkpoints work', async ({
  page,
  context,
  host,
}) => {
  const url = host.url.replace('127.0.0.1', LAN_NAME);
  await open(page, `${url + FIELD}?seed=7`);
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  await expect(page.getByText('will not work offline')).toBeVisible();
  await press(page, 'step');
  await reaches(page, 'paused');
  await page.getByRole('button', { name: 'Copy link' }).click();
  await expect(page.getByRole('dialog')).toContainText('Copied.');

  const reader = await context.newPage();
  await context.grantPermissions(['clipboard-read']);
  await reader.goto(`${host.url}#/nowhere`);
  expect(await reader.evaluate(() => navigator.clipboard.readText())).toBe(page.url());
  await reader.close();

  await open(page, url + LAB);
  await outlivesReload(page);
});

/** Opens a course's page, on another site, with the Lab in a frame. */
async function enterFramed(page, host) {
  const body = `<iframe title="Lab" width="1200" height="700" src="${host.url + LAB}"></iframe>`;
  const course = { status: 200, headers: { 'Content-Type': 'text/html' }, body };
  host.alter = (answer, path) => path === '/course' && Object.assign(answer, course);
  await page.goto(`http://localhost:${host.port}/course`);
  const lab = page.frameLocator('iframe');
  await reaches(lab, 'ready');
  return lab;
}

test("inside another site's iframe it trains without threads, and checkpoints work", async ({
  playwright,
  launchOptions,
  host,
}, { outputDir }) => {
  // Playwright turns off the separate storage that Chrome gives a frame, so third-party storage must be allowed.
  mkdirSync(`${outputDir}/Default`, { recursive: true });
  writeFileSync(`${outputDir}/Default/Preferences`, JSON.stringify({ profile: { cookie_controls_mode: 0 } }));
  const profile = await playwright.chromium.launchPersistentContext(outputDir, launchOptions);
  try {
    const page = await profile.newPage();
    await outlivesReload(page, await enterFramed(page, host));
    expect(await isIsolated(page.frames()[1])).toBe(false);
  } finally {
    await profile.close();
  }
});

test('in an iframe that is denied storage it trains, and says what it cannot keep', async ({
  page,
  host,
}) => {
  const lab = await enterFramed(page, host);
  await learns(lab);
  await expect(lab.getByTestId('storage')).toContainText('does not let the page store');
  await expect(lab.getByText('will not work offline')).toBeVisible();
});
