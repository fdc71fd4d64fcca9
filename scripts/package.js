// Builds what the npm package holds: the site, the wasm and the API's types. npm runs it before packing.
import { mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { buildSite } from './build.js';
import { fromRoot, isEntry, main, runPackage } from './shell.js';

const WASM_TYPES = ['simd', 'readers'].map((build) => `js/engine/wasm/${build}/sdae.d.ts`);

/** Writes types/, from the API's JSDoc and the wasm modules' own declarations. */
export function writeTypes() {
  rmSync(fromRoot('types'), { recursive: true, force: true });
  runPackage('typescript/bin/tsc', ['-p', 'js/api/tsconfig.types.json']);
  // They name things that a user's `lib` setting may lack.
  const references = ['esnext.disposable', 'dom'].map((lib) => `/// <reference lib="${lib}" />\n`);
  for (const path of WASM_TYPES) {
    const copy = fromRoot('types', path);
    mkdirSync(dirname(copy), { recursive: true });
    writeFileSync(copy, references.join('') + readFileSync(fromRoot(path), 'utf8'));
  }
}

/**
 * npm runs `prepare` both when it installs a checkout's own packages, which needs no build, and when another
 * project installs this one from git or a folder, which does. They differ in where npm was started.
 */
function isOwnInstall() {
  const [start, root] = [process.env.INIT_CWD ?? '.', fromRoot()].map((path) => realpathSync(path) + sep);
  return start.startsWith(root);
}

if (isEntry(import.meta) && !(process.argv.includes('--if-dependency') && isOwnInstall())) {
  await main(() => {
    buildSite();
    writeTypes();
  });
}
