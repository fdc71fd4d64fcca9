// Turns the contests' timings into figures, and figures into Markdown.
import { readFileSync } from 'node:fs';
import { median, percent, table, threadCount, times, whole } from './figures.js';
import { flops, JOBS, nameOf } from './jobs.js';

/** @import { Entrant, Name } from './measure.js' */
/**
 * @typedef {ReturnType<typeof summarise>} Row
 * @typedef {object} Report
 * @property {string} machine
 * @property {number} seconds in a round
 * @property {number} rounds
 * @property {number} ceiling GFLOP/s of one core, or 0 in a browser without relaxed SIMD
 * @property {Row[]} rows
 */

const { dependencies } = JSON.parse(readFileSync(new URL('package.json', import.meta.url), 'utf8'));

/** @type {Record<Name, string>} */
export const TITLES = {
  page: 'the page',
  ours: 'the engine alone',
  jax: `jax-js ${dependencies['@jax-js/jax']}`,
  tfjs: `TensorFlow.js ${dependencies['@tensorflow/tfjs-core']}`,
};

/** @param {number | undefined} a @param {number | undefined} b */
const over = (a, b) => (a && b ? a / b : undefined);

/** @param {{ id: string, entrants: Entrant[] }} contest @param {number} threads @param {number} ceiling */
export function summarise({ id, entrants }, threads, ceiling) {
  const job = JOBS[id];
  const results = entrants.map(({ library, threads, setup, losses, rounds }) => {
    const imagesASecond = median(rounds);
    const spread = (Math.max(...rounds) - Math.min(...rounds)) / imagesASecond;
    return { library, threads, setup, losses, rounds, imagesASecond, spread };
  });
  /** @param {Name} library */
  const speed = (library, count = threads) =>
    results.find((result) => result.library === library && result.threads === count)?.imagesASecond ?? 0;
  const ours = speed('page') ? 'page' : 'ours';
  const inkShare = entrants.find((entrant) => entrant.inkShare)?.inkShare;
  const gflops = inkShare && (speed(ours) * flops(job, inkShare)) / 1e9;
  return {
    id,
    ...job,
    threads,
    libraries: results.filter((result) => result.threads === threads),
    ratio: over(speed(ours), Math.max(speed('jax'), speed('tfjs'))),
    pageToEngine: over(speed('page'), speed('ours')),
    toOneThread:
      results.some((result) => result.library === ours && result.setup.threads > 1) && threads > 1
        ? over(speed(ours), speed(ours, 1))
        : undefined,
    gflops,
    share: over(gflops, ceiling * threads),
  };
}

/** @param {Row} row */
const cells = (row) => ({
  job: nameOf(row),
  batch: row.batch,
  ...Object.fromEntries(
    row.libraries.map(({ library, setup, imagesASecond }) => [
      `${TITLES[library]} (${setup.backend}, ${threadCount(setup.threads)})`,
      whole(imagesASecond),
    ]),
  ),
  'to fastest peer': row.ratio && times(row.ratio),
  'live views cost': row.pageToEngine && percent(1 - row.pageToEngine),
  'to one thread': row.toOneThread && times(row.toOneThread),
  'GFLOP/s': row.gflops?.toFixed(1),
  'of ceiling': row.share && percent(row.share),
});

/** Names the rows whose ratio is under 1. @param {string} title @param {Row[]} rows @param {'ratio' | 'toOneThread'} ratio */
function losers(title, rows, ratio) {
  const slower = rows.filter((row) => (row[ratio] ?? 1) < 1);
  const names = slower.map(({ id, threads }) => `${id} on ${threadCount(threads)}`);
  return rows.some((row) => row[ratio]) && `${title}: ${names.join(', ') || 'no row'}.`;
}

/** @param {Report} report */
export function markdown({ machine, seconds, rounds, ceiling, rows }) {
  const tables = [...new Set(rows.map((row) => row.threads))].map(
    (count) =>
      `Images a second, with ${threadCount(count)} allowed:\n\n${table(rows.filter((row) => row.threads === count).map(cells))}`,
  );
  const spread = Math.max(...rows.flatMap((row) => row.libraries.map((library) => library.spread)));
  const { libraries } = rows[0];
  const notes = [
    `${machine}.`,
    `Medians of ${rounds} rounds of ${seconds} s. The widest range of rounds is ${percent(spread)} of its median.`,
    libraries.filter(({ losses }) => losses).length > 1
      ? 'The losses agree.'
      : 'No two libraries’ losses were compared.',
    `Ratios and GFLOP/s are those of ${TITLES[libraries[0].library === 'page' ? 'page' : 'ours']}.`,
    'GFLOP/s count matrix products, without the blank and masked pixels that the engine skips.',
    ceiling && `The ceiling, wasm multiply-adds on registers only, is ${ceiling.toFixed(1)} GFLOP/s a core.`,
    losers('Slower than the fastest peer', rows, 'ratio'),
    losers('Slower than on one thread', rows, 'toOneThread'),
  ];
  return [...tables, notes.filter(Boolean).join('\n')].join('\n\n');
}
