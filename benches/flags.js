// The command-line flags that the benchmarks share.
import { parseArgs } from 'node:util';
import { fail } from '../scripts/shell.js';

/**
 * @template {Record<string, { type: 'string' | 'boolean' }>} T
 * @param {string} usage
 * @param {T} own the flags besides --rows, --seconds, --rounds, --no-build and --help
 */
export function readFlags(usage, own) {
  const [text, flag] = /** @type {const} */ ([{ type: 'string' }, { type: 'boolean' }]);
  const options = { ...own, rows: text, seconds: text, rounds: text, 'no-build': flag, help: flag };
  try {
    return parseArgs({ options }).values;
  } catch (error) {
    return fail(`${/** @type {Error} */ (error).message}\n${usage}`);
  }
}

/** @param {{ seconds?: string, rounds?: string }} flags @param {{ seconds: number, rounds: number }} defaults */
export function readRounds(flags, defaults) {
  const [seconds, rounds] = [flags.seconds ?? defaults.seconds, flags.rounds ?? defaults.rounds].map(Number);
  if (!(Number.isFinite(seconds) && seconds > 0)) fail('--seconds must be a number above 0.');
  if (!(Number.isInteger(rounds) && rounds > 0)) fail('--rounds must be a whole number above 0.');
  return { seconds, rounds };
}

/** Those of `known` that a list names. @param {string[]} known @param {string | undefined} list */
export function choose(known, list, otherwise = known) {
  const chosen = list?.split(',') ?? otherwise;
  for (const name of chosen) {
    if (!known.includes(name)) fail(`There is no "${name}". Choose from: ${known.join(', ')}.`);
  }
  return known.filter((name) => chosen.includes(name));
}
