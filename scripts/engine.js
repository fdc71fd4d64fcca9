// The wasm engine and MNIST, read from the package's own files.
import { existsSync, readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { readShards } from '../js/api/datasets.js';
import { withoutHash } from '../js/api/shipped.js';
import { loadEngine } from '../js/engine/load.js';
import { presetNames, readPreset } from '../js/api/node/presets.js';
import { startHelper } from '../js/api/node/start-helper.js';

const ASSETS = new URL('../dist/assets/', import.meta.url);

/** A checkout has the source file, and an installed package only the site's copy. @param {string} name */
async function readShipped(name) {
  const source = new URL(`../www/${name.endsWith('.gz') ? 'data' : 'models'}/${name}`, import.meta.url);
  if (existsSync(source)) return readFile(source);
  return readFile(new URL(readdirSync(ASSETS).find((asset) => withoutHash(asset) === name) ?? name, ASSETS));
}

/** @type {import('../js/api/service.js').Host} */
export const host = {
  ...(await loadEngine((url) => readFile(url), startHelper)),
  cores: availableParallelism(),
  readShipped,
  presets: () => Object.fromEntries(presetNames().map((name) => [name, readPreset(name)])),
  breathe: () => setImmediate(),
};

export const { engine } = host;

/** The caller frees the result. @param {string[]} shards */
export const readDataset = (shards) => readShards(host, shards);
