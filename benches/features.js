// Times the engine alone at what the peers do not do, at the usual size and at ten times it.
import { withBench } from './browser.js';
import { EPOCH, FEATURES, UNITS } from './feature-rows.js';
import { median, table, threadCount, times, whole } from './figures.js';

/** @import { Bench } from './browser.js' */
/** @typedef {{ threadCounts: number[], seconds: number, rounds: number }} Options */

export const ROWS = ['start-up', ...Object.keys(FEATURES)];

/** The median for each number of threads, in interleaved rounds. @param {Options} options @param {(threads: number) => Promise<number>} time */
async function medians({ threadCounts, rounds }, time) {
  await time(Math.max(...threadCounts));
  const results = threadCounts.map(() => /** @type {number[]} */ ([]));
  for (let round = 0; round < rounds; round++) {
    for (const [index, threads] of threadCounts.entries()) results[index].push(await time(threads));
  }
  return results.map(median);
}

/** @param {Bench} bench @param {Options} options @param {string} id @param {number} scale */
async function measure(bench, options, id, scale) {
  const worker = await bench.worker('feature');
  await worker.start(bench.cores);
  const imageBytes = await worker.prepare(id, scale);
  const milliseconds = await medians(options, (threads) => worker.time(threads, options.seconds));
  const bytes = await worker.bytes();
  await worker.close();
  return { milliseconds, memory: `${whole(bytes / 1e6)} (+${whole((bytes - imageBytes) / 1e6)})` };
}

/** @param {Options} options @param {string} prefix @param {number[]} milliseconds */
const timeCells = ({ threadCounts }, prefix, milliseconds) =>
  Object.fromEntries(
    threadCounts.map((count, index) => [
      `${prefix}ms, ${threadCount(count)}`,
      Number(milliseconds[index].toPrecision(3)),
    ]),
  );

/** @param {Bench} bench @param {Options} options */
async function startUp(bench, options) {
  const milliseconds = await medians(options, async (threads) => {
    const { start, close } = await bench.worker('feature');
    return start(threads).finally(close);
  });
  return { what: 'starting the engine', ...timeCells(options, '', milliseconds) };
}

/** @param {Bench} bench @param {Options} options @param {string} id */
async function feature(bench, options, id) {
  const [usual, large] = [await measure(bench, options, id, 1), await measure(bench, options, id, 10)];
  return {
    what: FEATURES[id].what,
    ...timeCells(options, '', usual.milliseconds),
    MB: usual.memory,
    'ten times the': FEATURES[id].grows,
    ...timeCells(options, 'then ', large.milliseconds),
    'then MB': large.memory,
    'growth on 1 thread': times(large.milliseconds[0] / usual.milliseconds[0]),
  };
}

/** @param {import('./flags.js').Options} options */
export async function run({ rows = ROWS, seconds = 0.1, rounds = 3 }) {
  await withBench('chromium', async (bench) => {
    const options = { threadCounts: [...new Set([1, bench.cores])], seconds, rounds };
    const lines = [];
    for (const id of rows) {
      console.error(`Timing ${id}.`);
      lines.push(await (id === 'start-up' ? startUp(bench, options) : feature(bench, options, id)));
    }
    console.log(`${table(lines)}

${bench.machine}. Medians of ${rounds} rounds of at least ${seconds} s.
The usual first layer has ${UNITS} units; a stack has ${UNITS} more above it. An epoch is ${whole(EPOCH)} examples.
MB is the peak of wasm memory, setting up included, and in brackets what was added after the images were loaded.`);
  });
}
