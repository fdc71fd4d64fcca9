// `npm run bench`: times training in Chromium, beside jax-js and TensorFlow.js.
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { installPackages } from '../scripts/setup.js';
import { fail, fromRoot, main } from '../scripts/shell.js';
import { buildWasm } from '../scripts/wasm.js';
import { JOBS } from './jobs.js';
import { markdown, TITLES } from './report.js';

/** @import { LibraryName } from './page/worker.js' */

const USAGE = `Usage: npm run bench -- [options]
  --rows LIST    some of ${Object.keys(JOBS)}
  --only LIST    some of ${Object.keys(TITLES)}
  --seconds N    the length of a round (default 1)
  --rounds N     timed rounds, after one to warm up (default 5)
  --all-cores    add a table in which each library may use every core
  --json FILE    also write the figures, rounds and losses as JSON
  --no-build     use the engine as it was last built`;

function readFlags() {
  try {
    return parseArgs({
      options: {
        rows: { type: 'string' },
        only: { type: 'string' },
        seconds: { type: 'string', default: '1' },
        rounds: { type: 'string', default: '5' },
        'all-cores': { type: 'boolean', default: false },
        json: { type: 'string' },
        'no-build': { type: 'boolean' },
        help: { type: 'boolean' },
      },
    }).values;
  } catch (error) {
    return fail(`${/** @type {Error} */ (error).message}\n${USAGE}`);
  }
}

/** The keys that a list names, or all of them. @param {object} table @param {string} [list] */
function choose(table, list) {
  const known = Object.keys(table);
  const chosen = list?.split(',') ?? known;
  for (const name of chosen) {
    if (!known.includes(name)) fail(`There is no "${name}". Choose from: ${known.join(', ')}.`);
  }
  return known.filter((name) => chosen.includes(name));
}

await main(async () => {
  const flags = readFlags();
  if (flags.help) return console.log(USAGE);
  const rows = choose(JOBS, flags.rows);
  const libraries = /** @type {LibraryName[]} */ (choose(TITLES, flags.only));
  const [seconds, rounds] = [flags.seconds, flags.rounds].map(Number);
  if (!(Number.isFinite(seconds) && seconds > 0)) fail('--seconds must be a number above 0.');
  if (!(Number.isInteger(rounds) && rounds > 0)) fail('--rounds must be a whole number above 0.');

  if (!flags['no-build']) buildWasm();
  installPackages(fromRoot('benches'));
  // Imported late, because it needs the packages that the build installs.
  const { measure } = await import('./measure.js');
  const report = await measure({ rows, libraries, allCores: flags['all-cores'], seconds, rounds });
  console.log(markdown(report));
  if (flags.json) {
    // npm runs scripts in the project's root, and keeps the user's folder in INIT_CWD.
    writeFileSync(resolve(process.env.INIT_CWD ?? '.', flags.json), `${JSON.stringify(report, null, 2)}\n`);
  }
});
