// Times the reading of a visitor's files on the built page in Chromium.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { encode } from 'fast-png';
import { fromRoot } from '../scripts/shell.js';
import { withSiteInBrowser } from '../scripts/site-in-browser.js';

const SIZES = [15_000, 30_000, 60_000, 120_000];
const PICTURES = 10_000;
const WIDTH = 784;

/** MNIST's training set, without the headers. @param {string} part @param {number} header */
const mnist = (part, header) =>
  Buffer.concat(
    [0, 1, 2, 3, 4, 5].map((shard) =>
      gunzipSync(readFileSync(fromRoot(`www/data/train-${shard}-${part}.idx.gz`))).subarray(header),
    ),
  );
const [PIXELS, LABELS] = [mnist('images', 16), mnist('labels', 8)];

/** @param {number} count @param {string[]} greys how each pixel value is written */
function csv(count, greys) {
  const lines = [...LABELS.subarray(0, count)].map((label, row) => {
    const cells = Array.from(PIXELS.subarray(row * WIDTH, (row + 1) * WIDTH), (value) => greys[value]);
    return Buffer.from(`${label},${cells}\n`);
  });
  return Buffer.concat(Array.from({ length: count }, (_, row) => lines[row % lines.length]));
}

/** @param {number[]} sizes @param {Buffer} values repeated as often as needed */
function idx(sizes, values) {
  const header = Buffer.alloc(4 + 4 * sizes.length);
  for (const [at, word] of [0x800 + sizes.length, ...sizes].entries()) header.writeUInt32BE(word, 4 * at);
  return gzipSync(
    Buffer.concat([
      header,
      Buffer.alloc(
        sizes.reduce((a, b) => a * b),
        values,
      ),
    ]),
    { level: 1 },
  );
}

const BYTES = [...Array(256).keys()];
/** @type {[name: string, sizes: number[], files: (count: number) => Buffer[]][]} */
const CASES = [
  ['CSV, 0 to 255', SIZES, (count) => [csv(count, BYTES.map(String))]],
  [
    'CSV, 0 to 1',
    [60_000],
    (count) => [
      csv(
        count,
        BYTES.map((value) => (value ? `${value / 255}` : '0.0')),
      ),
    ],
  ],
  ['CSV, gzipped', [60_000], (count) => [gzipSync(csv(count, BYTES.map(String)), { level: 1 })]],
  ['IDX, gzipped', SIZES, (count) => [idx([count, 28, 28], PIXELS), idx([count], LABELS)]],
];

/** A PNG for each digit, in a folder for each class. @param {string} folder @param {number} count */
function writePictures(folder, count) {
  return [...LABELS.subarray(0, count)].map((label, row) => {
    const data = PIXELS.subarray(row * WIDTH, (row + 1) * WIDTH);
    const path = join(folder, `${label}`, `${row}.png`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, encode({ width: 28, height: 28, channels: 1, data }));
    return path;
  });
}

/** From the choice of files to the preview, by the page's own clock. It runs in the page. */
function watch() {
  const result = { start: 0, milliseconds: 0, longestGap: 0 };
  addEventListener('change', () => Object.assign(result, { start: performance.now() }), true);
  // A timer that is always due is late by as long as any task holds the main thread.
  let last = performance.now();
  setInterval(() => {
    const now = performance.now();
    if (result.start) result.longestGap = Math.max(result.longestGap, now - Math.max(last, result.start));
    if (document.querySelector('[data-testid=use-data]')) result.milliseconds ||= now - result.start;
    last = now;
  }, 4);
  return result;
}

export const ROWS = ['PNG', 'CSV', 'IDX'];

/** @param {import('./flags.js').Options} options */
export const run = ({ rows: wanted = ROWS }) =>
  withSiteInBrowser(fromRoot('dist'), async (browser, url) => {
    const folder = mkdtempSync(join(tmpdir(), 'sdae-loading-'));
    /** @type {object[]} */
    const rows = [];
    /** @param {string} files @param {number} images @param {string[]} paths @param {string} [chosenFolder] */
    async function time(files, images, paths, chosenFolder) {
      const page = await browser.newPage();
      await page.goto(`${url}#/data`);
      await page.waitForSelector('[data-state=ready]');
      const watcher = await page.evaluateHandle(watch);
      const input = page.getByTestId(chosenFolder ? 'data-folder' : 'data-files');
      await input.setInputFiles(chosenFolder ?? paths, { timeout: 0 });
      await page.waitForFunction((result) => result.milliseconds, watcher, { timeout: 0 });
      await page.getByTestId('use-data').click();
      await page.waitForURL(/data=/);
      const { milliseconds, longestGap } = await watcher.jsonValue();
      rows.push({
        files,
        images,
        MB: Math.round(paths.reduce((sum, path) => sum + statSync(path).size, 0) / 1e6),
        'to preview, ms': Math.round(milliseconds),
        'longest task, ms': Math.round(longestGap),
      });
      await page.close();
    }
    const isWanted = (/** @type {string} */ files) => wanted.some((row) => files.startsWith(row));
    try {
      const pictures = join(folder, 'pictures');
      if (isWanted('PNG'))
        await time('PNG, in folders', PICTURES, writePictures(pictures, PICTURES), pictures);
      for (const [files, sizes, make] of CASES.filter(([files]) => isWanted(files))) {
        for (const images of sizes) {
          const paths = make(images).map((bytes, index) => {
            writeFileSync(join(folder, `${index}`), bytes);
            return join(folder, `${index}`);
          });
          await time(files, images, paths);
        }
      }
    } finally {
      rmSync(folder, { recursive: true });
    }
    console.table(rows);
  });
