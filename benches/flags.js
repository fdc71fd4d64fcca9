// The benchmarks' command-line flags.
import { parseArgs } from 'node:util';
import { fail } from '../scripts/shell.js';
import { TITLES } from './report.js';

/** @typedef {keyof typeof FLAGS} FlagName */
/** @typedef {ReturnType<typeof readFlags>['options']} Options */

const BROWSERS = ['chromium', 'firefox', 'webkit'];
const FLAGS = /** @type {const} */ ({
  rows: { type: 'string', value: 'LIST', help: 'only these rows' },
  wide: {
    type: 'boolean',
    value: '',
    help: 'shapes that were not tuned, without the page, in 3 rounds of 0.4 s',
  },
  browser: {
    type: 'string',
    value: 'NAME',
    help: `one of ${BROWSERS}; the last two time the engine alone on three rows, unless told otherwise`,
  },
  only: { type: 'string', value: 'LIST', help: `some of ${Object.keys(TITLES)}` },
  threads: { type: 'string', value: 'LIST', help: 'one, all, or numbers of threads (default one,all)' },
  cores: { type: 'string', value: 'LIST', help: 'numbers of cores for the browser to claim, such as 2,8,16' },
  seconds: { type: 'string', value: 'N', help: 'the least length of a round' },
  rounds: { type: 'string', value: 'N', help: 'how many rounds are timed' },
  json: { type: 'string', value: 'FILE', help: 'also write the figures, rounds and losses as JSON' },
  'no-build': { type: 'boolean', value: '', help: 'use the engine and the page as they were last built' },
  help: { type: 'boolean', value: '', help: 'list the options and rows of the groups that are named' },
});
/** Every group takes these. */
const COMMON = ['rows', 'no-build', 'help'];

/** @param {FlagName[]} own */
export const describeFlags = (own) =>
  Object.entries(FLAGS)
    .filter(([name]) => [...COMMON, ...own].includes(name))
    .map(([name, { value, help }]) => `  ${`--${name} ${value}`.padEnd(16)}${help}`)
    .join('\n');

/** Those of `known` that are `chosen`, in their own order. @param {string[]} known @param {string[]} chosen */
export function choose(known, chosen) {
  for (const name of chosen) {
    if (!known.includes(name)) fail(`There is no "${name}". Choose from: ${known.join(', ')}.`);
  }
  return known.filter((name) => chosen.includes(name));
}

/** @param {FlagName} flag @param {string} text */
const count = (flag, text) =>
  /^[1-9]\d*$/.test(text) ? Number(text) : fail(`--${flag} needs a whole number above 0, not "${text}".`);

function parse() {
  try {
    return parseArgs({ options: FLAGS, allowPositionals: true });
  } catch (error) {
    return fail(`${/** @type {Error} */ (error).message}\n\`npm run bench -- --help\` lists the options.`);
  }
}

/** A flag that was not given is undefined, and each group has its own default. */
export function readFlags() {
  const { values, positionals } = parse();
  const seconds = values.seconds === undefined ? undefined : Number(values.seconds);
  if (seconds !== undefined && !(Number.isFinite(seconds) && seconds > 0))
    fail('--seconds must be a number above 0.');
  return {
    words: positionals,
    options: {
      help: values.help,
      builds: !values['no-build'],
      rows: values.rows?.split(','),
      wide: values.wide,
      browser: choose(BROWSERS, [values.browser ?? 'chromium'])[0],
      only: values.only === undefined ? undefined : choose(Object.keys(TITLES), values.only.split(',')),
      threads: values.threads
        ?.split(',')
        .map((word) => (word === 'all' ? word : word === 'one' ? 1 : count('threads', word))),
      cores: values.cores?.split(',').map((word) => count('cores', word)),
      seconds,
      rounds: values.rounds === undefined ? undefined : count('rounds', values.rounds),
      json: values.json,
    },
    /** @param {FlagName[]} own */
    checkFlagsAmong(own) {
      const stray = Object.keys(values).find((name) => ![...COMMON, ...own].includes(name));
      if (stray) fail(`--${stray} is not an option of ${positionals.join(', ') || 'peers'}.`);
    },
  };
}
