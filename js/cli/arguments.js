// What the commands share in reading their arguments.
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const [TEXT, TEXTS, FLAG] = /** @type {const} */ ([
  { type: 'string' },
  { type: 'string', multiple: true },
  { type: 'boolean' },
]);

/** @param {string} name @param {string | undefined} text @param {number} least @param {number} most */
export function wholeNumber(name, text, least, most) {
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new Error(`--${name} must be a whole number from ${least} to ${most}, not "${text}"`);
}

/** @param {string[]} positionals @param {string} what */
export function onlyOne(positionals, what) {
  if (positionals.length !== 1) throw new Error(`give one ${what}; see sdae-lab --help`);
  return positionals[0];
}

/** Everything but --help needs what `npm run build` makes. @param {string} path */
export function built(path) {
  const found = fileURLToPath(new URL(`../../${path}`, import.meta.url));
  if (!existsSync(found)) throw new Error('this checkout has not been built: run `npm run build`');
  return found;
}
