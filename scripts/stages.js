// Builds what a page needs first, and the rest once it is being served.
import { hasThreads, READERS } from './cargo.js';
import { installRust, installRustSource } from './setup.js';
import { fromRoot, runAside } from './shell.js';
import { ALL_BUILDS, isFresh } from './wasm.js';

/** @type {Record<string, string>} */
const PURPOSES = {
  [READERS]: 'the file readers',
  'relaxed-threads': 'a faster engine',
  simd: 'the engine for browsers without threads',
  relaxed: 'a faster one without threads',
};

/** @param {string[]} builds @param {boolean} [canWait] so that training in the page comes first */
const build = (builds, canWait) =>
  runAside(process.execPath, [fromRoot('scripts/wasm.js'), ...builds], { canWait });

/** Builds the engine that most browsers run, and resolves to the builds that are still to be made. */
export async function buildFirst() {
  installRust();
  const possible = installRustSource() ? ALL_BUILDS : ALL_BUILDS.filter((name) => !hasThreads(name));
  const first = possible.includes('simd-threads') ? 'simd-threads' : 'simd';
  if (!isFresh(first)) console.error('Building the engine. From nothing, this takes a minute or two.');
  await build([first]);
  return possible.filter((name) => !isFresh(name));
}

/** @param {string[]} builds @param {() => Promise<unknown>} [publish] called after each stage */
export async function buildRest(builds, publish) {
  const sooner = builds.filter((name) => name === READERS || hasThreads(name));
  const stages = [sooner, builds.filter((name) => !sooner.includes(name))].filter(({ length }) => length > 0);
  for (const stage of stages) {
    console.error(`Meanwhile, building: ${stage.map((name) => PURPOSES[name]).join('; ')}.`);
    await build(stage, true);
    await publish?.();
    console.error(
      `${stage === stages.at(-1) ? 'Everything is' : 'Those are'} built. Reload the page to use them.`,
    );
  }
}
