// What a first visit costs in time, bytes and memory, in Chromium. Usage: node benches/landing.js [time | memory [pattern]]
import { existsSync, readFileSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { CHROMIUM_ARGS, findChromium } from '../scripts/browsers.js';
import { fail, main } from '../scripts/shell.js';
import { StaticHost } from '../scripts/static-host.js';

/** @import { Browser, Page } from '@playwright/test' */

const LINK = { bytesPerSecond: 10e6 / 8, roundTripMs: 40 };
const VISITS = 5;
const FULL_MNIST = {
  layers: [{ units: 500, corruption: { kind: 'mask', level: 0.2 } }, { units: 500 }],
  pretrain: { epochs: 1 },
  finetune: { epochs: 1 },
};
/** @type {Record<string, string>} */
const MEMORY_CASES = {
  ...Object.fromEntries(
    ['filters', 'bottleneck', 'sparsity', 'depth', 'stack', 'pretraining', 'draw'].map((id) => [
      `#/${id}`,
      id,
    ]),
  ),
  'full MNIST, #/table?run=fast': 'table?run=fast',
  'full MNIST, 784-500-500-10': `lab?recipe=${encodeURIComponent(JSON.stringify(FULL_MNIST))}`,
};

/** @param {number} bytes */
const megabytes = (bytes, digits = 0) => `${(bytes / 1e6).toFixed(digits)} MB`;

/**
 * A new browser and a new host, so that nothing is cached.
 * @template T
 * @param {(page: Page, host: StaticHost, browser: Browser) => Promise<T>} use
 */
async function firstVisit(use) {
  const browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_ARGS });
  const host = await new StaticHost().start();
  try {
    return await use(await browser.newPage({ viewport: { width: 1440, height: 900 } }), host, browser);
  } finally {
    await browser.close();
    host.stop();
  }
}

/** Runs in the page: notes when the picture shows, and when it follows a change of the damage, which needs what the pen does. */
function watchLanding() {
  /** @type {Record<string, number>} */
  const times = {};
  navigator.serviceWorker.addEventListener('controllerchange', () => {
    times.controlled = performance.now();
  });
  const errors = () =>
    [...document.querySelectorAll('[data-testid=restoring-error]')].map(({ textContent }) => textContent);
  /** @type {string[]} */
  let first = [];
  const landed = new Promise((resolve) =>
    new MutationObserver(() => {
      if (!times.shown && document.querySelector('.precomputed')) {
        [times.shown, first] = [performance.now(), errors()];
        Object.assign(/** @type {Element} */ (document.querySelector('input[type=range]')), {
          value: '5',
        }).dispatchEvent(new Event('input'));
      }
      const isRead = /\d/.test(document.querySelector('[data-testid=prediction]')?.textContent ?? '');
      if (times.shown && isRead && errors().every((error, arm) => error !== first[arm]))
        resolve({ ...times, alive: performance.now() });
    }).observe(document, { characterData: true, childList: true, subtree: true }),
  );
  Object.assign(window, { landed });
}

async function timeLanding() {
  /** @type {Record<string, number>[]} */
  const visits = [];
  while (visits.length < VISITS) {
    const visit = await firstVisit(async (page, host) => {
      host.link = LINK;
      await page.addInitScript(watchLanding);
      await page.goto(host.url);
      return { ...(await page.evaluate(() => Reflect.get(window, 'landed'))), bytes: host.bytesSent };
    });
    visits.push(visit);
  }
  /** @param {string} key */
  const sorted = (key) => visits.map((visit) => visit[key]).sort((a, b) => a - b);
  console.log(`\n| at 10 Mbit/s and ${LINK.roundTripMs} ms | median of ${VISITS} | worst |\n|---|---|---|`);
  const events = {
    shown: 'the picture shows',
    controlled: 'service worker in control',
    alive: 'it follows the pen',
  };
  for (const [key, name] of Object.entries(events)) {
    const times = sorted(key).map((time) => `${(time / 1000).toFixed(2)} s`);
    console.log(`| ${name} | ${times[VISITS >> 1]} | ${times.at(-1)} |`);
  }
  const bytes = sorted('bytes').map((count) => megabytes(count, 2));
  console.log(`| sent by then | ${bytes[VISITS >> 1]} | ${bytes.at(-1)} |`);
}

/** Bytes that a process alone holds, in RAM or swap: not the browser's program, which all tabs share. @param {number} pid */
function privateBytes(pid) {
  const path = `/proc/${pid}/status`;
  const lines = (existsSync(path) ? readFileSync(path, 'utf8') : '').matchAll(
    /^(?:RssAnon|VmSwap):\s+(\d+) kB/gm,
  );
  return [...lines].reduce((sum, [, kilobytes]) => sum + 1024 * Number(kilobytes), 0);
}

/** The peak of the tab's process, which holds the page, its workers and their wasm, over one whole run. @param {string} view */
const peakMemory = (view) =>
  firstVisit(async (page, host, browser) => {
    await page.goto(`${host.url}#/${view}`);
    await page.getByTestId('train').click();
    const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
    const renderers = processInfo.filter(({ type }) => type === 'renderer');
    let peak = 0;
    const sampler = setInterval(() => {
      // The tab's is the largest: the others are spares.
      peak = Math.max(peak, ...renderers.map(({ id }) => privateBytes(id)));
    }, 50);
    await page
      .waitForSelector('[data-testid=status][data-state=done]', { timeout: 600_000 })
      .finally(() => clearInterval(sampler));
    return `${megabytes(peak)} | ${page.workers().length}`;
  });

/** @param {RegExp} pattern */
async function measureMemory(pattern) {
  if (process.platform !== 'linux') fail('Memory is read from /proc, so it is measured on Linux only.');
  console.log('\n| view | peak memory | workers |\n|---|---|---|');
  for (const [name, view] of Object.entries(MEMORY_CASES).filter(([name]) => pattern.test(name)))
    console.log(`| ${name} | ${await peakMemory(view)} |`);
}

await main(async () => {
  const [part, pattern = ''] = process.argv.slice(2);
  if (part !== 'memory') await timeLanding();
  if (part !== 'time') await measureMemory(new RegExp(pattern));
});
