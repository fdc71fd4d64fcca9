// The peak memory of each view over a whole run, in Chromium on Linux.
import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { fail } from '../scripts/shell.js';
import { claimed, megabytes, printRows } from './figures.js';
import { firstVisit } from './first-visit.js';
import { labView, reaches, VIEWS, visit } from './views.js';

/** @type {Record<string, string>} */
const CASES = {
  ...VIEWS,
  'full-mnist': labView({
    layers: [{ units: 500, corruption: { kind: 'mask', level: 0.2 } }, { units: 500 }],
    pretrain: { epochs: 1 },
    finetune: { epochs: 1 },
  }),
};
export const ROWS = Object.keys(CASES);

/** Bytes that a process alone holds, in RAM or swap: not the browser's program, which all tabs share. @param {number} pid */
function privateBytes(pid) {
  const path = `/proc/${pid}/status`;
  const lines = (existsSync(path) ? readFileSync(path, 'utf8') : '').matchAll(
    /^(?:RssAnon|VmSwap):\s+(\d+) kB/gm,
  );
  return [...lines].reduce((sum, [, kilobytes]) => sum + 1024 * Number(kilobytes), 0);
}

/** The peak of the tab's process, which holds the page, its workers and their wasm, over one whole run. @param {string} view @param {number} cores */
const peakMemory = (view, cores) =>
  firstVisit(async (page, host, browser) => {
    await visit(page, host.url, view, cores);
    await page.getByTestId('train').click();
    const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
    const renderers = processInfo.filter(({ type }) => type === 'renderer');
    let peak = 0;
    const sampler = setInterval(() => {
      // The tab's is the largest: the others are spares.
      peak = Math.max(peak, ...renderers.map(({ id }) => privateBytes(id)));
    }, 50);
    await reaches(page, 'done').finally(() => clearInterval(sampler));
    return `${megabytes(peak)}, ${page.workers().length} workers`;
  });

/** @param {import('./flags.js').Options} options */
export async function run({ rows = ROWS, cores = [availableParallelism()] }) {
  if (process.platform !== 'linux') fail('Memory is read from /proc, so it is measured on Linux only.');
  await printRows(['view', ...cores.map(claimed)], rows, (row, column) =>
    peakMemory(CASES[row], cores[column]),
  );
}
