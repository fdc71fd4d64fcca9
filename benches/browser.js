// Bundles the benchmarks' page, opens it in a browser, and lets Node call its workers.
import { copyFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { Capabilities, WebDriver } from 'selenium-webdriver';
import http from 'selenium-webdriver/http/index.js';
import { findFreePort } from 'selenium-webdriver/net/portprober.js';
import remote from 'selenium-webdriver/remote/index.js';
import { build } from 'vite';
import { serve } from '../js/cli/serve.js';
import { firefox, webkit } from '../scripts/browsers.js';
import { installPackages } from '../scripts/setup.js';
import { fromRoot } from '../scripts/shell.js';
import { withSiteInBrowser } from '../scripts/site-in-browser.js';
import { FASHION, hasFashion } from './fashion.js';

/** @import { Browser } from '@playwright/test' */
/** @typedef {{ evaluate: (expression: string) => Promise<any>, name: string, chromium?: Browser }} Tab */
/** @typedef {Awaited<ReturnType<typeof connect>>} Bench */

const ROOT = fromRoot('target/bench-page');
const PATIENCE_MS = 600_000;

async function bundle() {
  installPackages(fromRoot('benches'));
  await build({
    root: fromRoot('benches/page'),
    logLevel: 'error',
    worker: { format: 'es' },
    // TensorFlow.js starts its threads from the text of one of its functions, which a minifier would break.
    build: { outDir: ROOT, emptyOutDir: true, assetsInlineLimit: 0, minify: false },
  });
  if (!hasFashion) return;
  for (const [kind, path] of Object.entries(FASHION)) copyFileSync(path, join(ROOT, `fashion-${kind}.gz`));
}

/** @template T @param {(tab: Tab) => Promise<T>} use */
const inChromium = (use) =>
  withSiteInBrowser(ROOT, async (chromium, url) => {
    const page = await chromium.newPage();
    /** @type {Promise<never>} */
    const crash = new Promise((_, reject) => page.on('pageerror', reject));
    const name = `Chromium ${chromium.version()}`;
    const visit = page.goto(url).then(() => use({ evaluate: (code) => page.evaluate(code), name, chromium }));
    return await Promise.race([visit, crash]);
  });

/** @template T @param {import('../scripts/browsers.js').Browser} browser @param {(tab: Tab) => Promise<T>} use */
async function overWebDriver({ driver, capabilities }, use) {
  const port = await findFreePort();
  const service = new remote.DriverService(driver, { port, args: [`--port=${port}`], hostname: '127.0.0.1' });
  const executor = new http.Executor(new http.HttpClient(await service.start()));
  const session = await WebDriver.createSession(executor, new Capabilities(capabilities), () =>
    service.kill(),
  );
  const server = await serve({ root: ROOT, port: 0 });
  try {
    await session.manage().setTimeouts({ script: PATIENCE_MS });
    await session.get(server.url);
    const granted = await session.getCapabilities();
    const name = `${granted.getBrowserName()} ${granted.getBrowserVersion()}`;
    return await use({ evaluate: (code) => session.executeScript(`return ${code}`), name });
  } finally {
    await Promise.all([session.quit(), server.close()]);
  }
}

/** @param {Tab} tab */
async function connect({ evaluate, name, chromium }) {
  /** @param {keyof import('./page/main.js').Bench} method @param {unknown[]} args */
  const call = (method, ...args) => evaluate(`bench.${method}(...${JSON.stringify(args)})`);
  // WebKit may claim more cores than there are.
  const cores = Math.min(await evaluate('navigator.hardwareConcurrency'), availableParallelism());
  return {
    cores,
    chromium,
    machine: `${cpus()[0].model.trim()}, ${cores} cores, ${name}`,
    /** @param {import('./ceiling.js').Loop} loop @returns {Promise<number>} */
    gflops: (loop) => call('gflops', loop),
    /**
     * @template {keyof import('./page/main.js').Workers} K
     * @param {K} kind
     * @returns {Promise<import('./page/main.js').Workers[K] & { close: () => Promise<void> }>}
     */
    async worker(kind) {
      const id = await call('open', kind);
      /** @type {ProxyHandler<any>} */
      const handler = {
        get: (own, method) =>
          method in own ? own[method] : (/** @type {unknown[]} */ ...args) => call('ask', id, method, args),
      };
      // biome-ignore lint/suspicious/noThenProperty: without it, `await` would take the proxy for a promise
      return new Proxy({ then: undefined, close: () => call('close', id) }, handler);
    },
  };
}

/** @template T @param {string} browser chromium, firefox or webkit @param {(bench: Bench) => Promise<T>} use */
export async function withBench(browser, use) {
  await bundle();
  /** @param {Tab} tab */
  const visit = async (tab) => use(await connect(tab));
  const find = { firefox, webkit }[browser];
  return find ? overWebDriver(find(), visit) : inChromium(visit);
}
