// `npm run bench -- [GROUP…]`: checks the flags, builds what the groups need, and runs them in turn.
import { webkit } from '../scripts/browsers.js';
import { buildSite } from '../scripts/build.js';
import { installPackages } from '../scripts/setup.js';
import { fail, fromRoot, main, run } from '../scripts/shell.js';
import { buildWasm } from '../scripts/wasm.js';
import { choose, describeFlags, readFlags } from './flags.js';

/** @import { FlagName, Options } from './flags.js' */
/**
 * @typedef {object} Group
 * @property {string} about
 * @property {() => Promise<{ ROWS?: string[], run: (options: Options) => Promise<unknown> }>} load
 * @property {FlagName[]} [flags] besides those that all groups take
 * @property {boolean} [needsNoPage]
 */

/** @type {Record<string, Group>} */
const GROUPS = {
  peers: {
    about: 'training beside jax-js and TensorFlow.js (the default)',
    load: () => import('./peers.js'),
    flags: ['wide', 'browser', 'only', 'threads', 'seconds', 'rounds', 'json'],
  },
  features: {
    about: 'each feature in the engine alone, at the usual size and at ten times it',
    load: () => import('./features.js'),
    flags: ['seconds', 'rounds'],
    needsNoPage: true,
  },
  node: {
    about: 'the command line and the API, likewise',
    load: () => import('./node.js'),
    flags: ['rounds'],
    needsNoPage: true,
  },
  waits: { about: 'what a visitor waits for', load: () => import('./waits.js'), flags: ['cores'] },
  memory: { about: 'the peak memory of each lesson', load: () => import('./memory.js'), flags: ['cores'] },
  landing: {
    about: 'the first visit, on a slow link',
    load: () => import('./landing.js'),
    flags: ['rounds'],
  },
  loading: { about: 'reading a visitor’s files', load: () => import('./loading.js') },
};

/** @param {(Group & { name: string, ROWS?: string[] })[]} chosen */
const usage = (chosen) =>
  [
    'Usage: npm run bench -- [GROUP...] [options]',
    ...Object.entries(GROUPS).map(([name, { about }]) => `  ${name.padEnd(16)}${about}`),
    `\nOptions of ${chosen.map(({ name }) => name).join(', ')}:`,
    describeFlags(chosen.flatMap(({ flags = [] }) => flags)),
    ...chosen.flatMap(({ name, ROWS }) => (ROWS ? `\nRows of ${name}: ${ROWS}` : [])),
  ].join('\n');

await main(async () => {
  const { words, options, checkFlagsAmong } = readFlags();
  const names = choose(Object.keys(GROUPS), words.length > 0 ? words : ['peers']);
  // The groups import these packages.
  installPackages(fromRoot());
  const groups = await Promise.all(
    names.map(async (name) => ({ name, ...GROUPS[name], ...(await GROUPS[name].load()) })),
  );
  if (options.help) return console.log(usage(groups));
  checkFlagsAmong(groups.flatMap(({ flags = [] }) => flags));
  const known = [...new Set(groups.flatMap(({ ROWS = [] }) => ROWS))];
  if (options.rows && known.length === 0) fail(`--rows is not an option of ${names.join(', ')}.`);
  const rows = options.rows && choose(known, options.rows);

  if (options.browser === 'webkit') {
    // Unlike Safari, WebKitGTK shares memory between threads only when told to.
    process.env.JSC_useSharedArrayBuffer = '1';
    webkit();
    if (!process.env.DISPLAY)
      return run('xvfb-run', ['--auto-servernum', process.execPath, ...process.argv.slice(1)]);
  }
  if (options.builds) (groups.every(({ needsNoPage }) => needsNoPage) ? buildWasm : buildSite)();
  for (const { name, ROWS, run } of groups) {
    const own = rows?.filter((row) => ROWS?.includes(row));
    if (own?.length === 0) continue;
    if (groups.length > 1) console.log(`\n## ${name}\n`);
    await run({ ...options, rows: own });
  }
});
