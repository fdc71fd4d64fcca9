// Times training in a browser, beside jax-js and TensorFlow.js.
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fail } from '../scripts/shell.js';
import { hasFashion } from './fashion.js';
import { JOBS, TARGETS, WIDE } from './jobs.js';
import { measure } from './measure.js';
import { markdown, TITLES } from './report.js';

/** @import { Name } from './measure.js' */

export const ROWS = Object.keys(JOBS);

const PLANS = {
  targets: { rows: Object.keys(TARGETS), libraries: Object.keys(TITLES), seconds: 1, rounds: 5 },
  wide: { rows: Object.keys(WIDE), libraries: ['ours', 'jax', 'tfjs'], seconds: 0.4, rounds: 3 },
  otherBrowser: {
    rows: ['tied-20', 'finetune-1', 'finetune-128'],
    libraries: ['ours'],
    seconds: 1,
    rounds: 3,
  },
};

/** Leaves out the rows whose images are not installed. @param {string[]} rows */
function possible(rows) {
  const kept = rows.filter((id) => hasFashion || !JOBS[id].images);
  const advice = 'The rows on Fashion-MNIST need Debian’s package dataset-fashion-mnist.';
  if (kept.length === 0) fail(advice);
  if (kept.length < rows.length) console.error(`${advice} They are left out.`);
  return kept;
}

/** @param {import('./flags.js').Options} options */
export async function run({ browser, wide, json, threads = [1, 'all'], ...options }) {
  const plan = PLANS[wide ? 'wide' : browser === 'chromium' ? 'targets' : 'otherBrowser'];
  const { only = plan.libraries, seconds = plan.seconds, rounds = plan.rounds } = options;
  const [rows, libraries] = [possible(options.rows ?? plan.rows), /** @type {Name[]} */ (only)];
  if (libraries.includes('page') && (browser !== 'chromium' || rows.some((id) => JOBS[id].images))) {
    fail('The page is timed only in Chromium, on MNIST. Leave it out with --only.');
  }
  const report = await measure({ browser, rows, libraries, threads, seconds, rounds });
  console.log(markdown(report));
  // npm runs scripts in the project's root, and keeps the user's folder in INIT_CWD.
  if (json) writeFileSync(resolve(process.env.INIT_CWD ?? '.', json), `${JSON.stringify(report, null, 2)}\n`);
}
