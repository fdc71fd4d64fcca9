// Turns timings into figures, and figures into Markdown.
import { readFileSync } from 'node:fs';
import { flops } from './jobs.js';

/** @import { Job } from './jobs.js' */
/** @import { Result } from './page/contest.js' */
/**
 * @typedef {ReturnType<typeof summarise>} Row
 * @typedef {object} Report
 * @property {string} cpu
 * @property {number} cores
 * @property {string} browser
 * @property {number} seconds in a round
 * @property {number} rounds
 * @property {number} ceiling GFLOP/s of one core
 * @property {Row[]} rows
 */

const { dependencies } = JSON.parse(readFileSync(new URL('package.json', import.meta.url), 'utf8'));

export const TITLES = {
  ours: 'Autoencoder Lab',
  jax: `jax-js ${dependencies['@jax-js/jax']}`,
  tfjs: `TensorFlow.js ${dependencies['@tensorflow/tfjs-core']}`,
};

/** @param {number[]} values */
function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * @param {{ id: string, job: Job, threads: number, results: Result[] }} contest
 * @param {{ ceiling: number, inkShare: number }} measured
 */
export function summarise({ id, job, threads, results }, { ceiling, inkShare }) {
  const libraries = results.map((result) => {
    const imagesASecond = median(result.rounds);
    const spread = (Math.max(...result.rounds) - Math.min(...result.rounds)) / imagesASecond;
    return { ...result, title: TITLES[result.library], imagesASecond, spread };
  });
  const ours = libraries.find(({ library }) => library === 'ours');
  const peers = libraries.filter((library) => library !== ours).map((peer) => peer.imagesASecond);
  /** @param {number} density */
  const gflops = (density) => ours && (ours.imagesASecond * flops(job, density)) / 1e9;
  const [denseGflops, nonZeroGflops] = [1, inkShare * (1 - job.mask)].map(gflops);
  const ratio = ours && peers.length > 0 ? ours.imagesASecond / Math.max(...peers) : undefined;
  const share = ours && nonZeroGflops && nonZeroGflops / (ceiling * ours.setup.threads);
  return { id, ...job, threads, libraries, ratio, denseGflops, nonZeroGflops, share };
}

/** @param {number} fraction */
const percent = (fraction) => `${Math.round(100 * fraction)}%`;
/** @param {number} count */
const threadCount = (count) => (count === 1 ? '1 thread' : `${count} threads`);

/** @param {Row[]} rows with one number of threads */
function table(rows) {
  const titles = rows[0].libraries.map(
    ({ title, setup }) => `${title} (${setup.backend}, ${threadCount(setup.threads)})`,
  );
  const header = ['job', 'batch', ...titles, 'to fastest peer', 'dense GFLOP/s', 'GFLOP/s', 'of ceiling'];
  const body = rows.map((row) => [
    row.name,
    row.batch,
    ...row.libraries.map(({ imagesASecond }) => Math.round(imagesASecond).toLocaleString('en')),
    row.ratio && `${row.ratio.toFixed(2)}×`,
    row.denseGflops?.toFixed(1),
    row.nonZeroGflops?.toFixed(1),
    row.share && percent(row.share),
  ]);
  const rule = header.map((_, column) => (column === 0 ? '---' : '---:'));
  const lines = [header, rule, ...body].map((cells) => `| ${cells.map((cell) => cell ?? '–').join(' | ')} |`);
  return `Images a second, with ${threadCount(rows[0].threads)} allowed:\n\n${lines.join('\n')}`;
}

/** @param {Report} report */
export function markdown({ cpu, cores, browser, seconds, rounds, ceiling, rows }) {
  const threadCounts = [...new Set(rows.map((row) => row.threads))];
  const spread = Math.max(...rows.flatMap((row) => row.libraries.map((library) => library.spread)));
  const notes = [
    `${cpu}, ${cores} cores, ${browser}.`,
    `Medians of ${rounds} rounds of ${seconds} s. The widest range of rounds is ${percent(spread)} of its median.`,
    rows[0].libraries.length > 1 ? 'The losses agree.' : 'With one library, losses were not compared.',
    `The ceiling, wasm multiply-adds on registers only, is ${ceiling.toFixed(1)} GFLOP/s a core.`,
    `GFLOP/s are those of ${TITLES.ours}'s matrix products. "Dense" counts blank and masked pixels, which it skips.`,
    'The last two columns leave those out.',
  ];
  return [
    ...threadCounts.map((count) => table(rows.filter((row) => row.threads === count))),
    notes.join('\n'),
  ].join('\n\n');
}
