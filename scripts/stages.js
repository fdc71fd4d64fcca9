// Builds what a page needs first, and the rest once it is being served.
import { READERS } from './cargo.js';
import { installRust, installRustSource } from './setup.js';
import { fromRoot, runAside } from './shell.js';
import { ALL_BUILDS, isFresh } from './wasm.js';

/** @param {string[]} builds @param {boolean} [canWait] so that training in the page comes first */
const build = (builds, canWait) =>
  runAside(process.execPath, [fromRoot('scripts/wasm.js'), ...builds], { canWait });

/** Every browser can run this engine. Resolves to whether any build is still to be made. */
export async function buildFirst() {
  installRust();
  const first = installRustSource() ? 'simd-threads' : 'simd';
  if (!isFresh(first)) console.error('Building the engine. From nothing, this takes a minute or two.');
  await build([first]);
  return !ALL_BUILDS.every(isFresh);
}

/** @param {() => Promise<unknown>} [publish] called after each stage */
export async function buildRest(publish) {
  console.error('Your data and the faster engine are being built meanwhile.');
  await build([READERS, 'relaxed-threads'], true);
  await publish?.();
  console.error('Your data and the faster engine are ready: reload the page to use them.');
  await build(ALL_BUILDS, true);
  await publish?.();
  console.error('Everything is built.');
}
