// `npm run bench`: times training in a browser, beside jax-js and TensorFlow.js.
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { webkit } from '../scripts/browsers.js';
import { buildSite } from '../scripts/build.js';
import { installPackages } from '../scripts/setup.js';
import { fail, fromRoot, main, run } from '../scripts/shell.js';
import { hasFashion } from './fashion.js';
import { choose, readFlags, readRounds } from './flags.js';
import { JOBS, TARGETS, WIDE } from './jobs.js';
import { markdown, TITLES } from './report.js';

/** @import { Name } from './measure.js' */

const BROWSERS = ['chromium', 'firefox', 'webkit'];
const USAGE = `Usage: npm run bench -- [options]
  --wide          shapes that were not tuned, without the page, in 3 rounds of 0.4 s
  --browser NAME  one of ${BROWSERS}; the last two time the engine alone on three rows, unless told otherwise
  --rows LIST     some of ${Object.keys(JOBS)}
  --only LIST     some of ${Object.keys(TITLES)}
  --threads LIST  some of one,all
  --seconds N     the length of a round (default 1)
  --rounds N      timed rounds, after one to warm up (default 5)
  --json FILE     also write the figures, rounds and losses as JSON
  --no-build      use the engine and the page as they were last built`;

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

await main(async () => {
  const flags = readFlags(USAGE, {
    wide: { type: 'boolean' },
    browser: { type: 'string' },
    only: { type: 'string' },
    threads: { type: 'string' },
    json: { type: 'string' },
  });
  if (flags.help) return console.log(USAGE);
  const [browser, second] = choose(BROWSERS, flags.browser, ['chromium']);
  if (second) fail('--browser takes one name.');
  const plan = PLANS[flags.wide ? 'wide' : browser === 'chromium' ? 'targets' : 'otherBrowser'];
  const rows = possible(choose(Object.keys(JOBS), flags.rows, plan.rows));
  const libraries = /** @type {Name[]} */ (choose(Object.keys(TITLES), flags.only, plan.libraries));
  if (libraries.includes('page') && (browser !== 'chromium' || rows.some((id) => JOBS[id].images))) {
    fail('The page is timed only in Chromium, on MNIST. Leave it out with --only.');
  }
  const options = {
    browser,
    rows,
    libraries,
    threads: choose(['one', 'all'], flags.threads),
    ...readRounds(flags, plan),
  };
  // Unlike Safari, WebKitGTK shares memory between threads only when told to.
  if (browser === 'webkit') process.env.JSC_useSharedArrayBuffer = '1';
  if (browser === 'webkit' && !process.env.DISPLAY) {
    webkit();
    return run('xvfb-run', ['--auto-servernum', process.execPath, ...process.argv.slice(1)]);
  }

  if (!flags['no-build']) buildSite();
  installPackages(fromRoot('benches'));
  // Imported late, because it needs the packages that the build installs.
  const { measure } = await import('./measure.js');
  const report = await measure(options);
  console.log(markdown(report));
  if (flags.json) {
    // npm runs scripts in the project's root, and keeps the user's folder in INIT_CWD.
    writeFileSync(resolve(process.env.INIT_CWD ?? '.', flags.json), `${JSON.stringify(report, null, 2)}\n`);
  }
});
