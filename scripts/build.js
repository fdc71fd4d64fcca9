// `npm run build`: writes the static site to dist/.
import { isEntry, main, runPackage } from './shell.js';
import { buildWasm } from './wasm.js';

/** Sets up, then builds the wasm and the page. */
export function buildSite() {
  buildWasm();
  runPackage('vite/bin/vite.js', ['build', '--logLevel', 'warn']);
}

if (isEntry(import.meta)) await main(buildSite);
