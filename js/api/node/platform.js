// `#platform` in Node, where one worker holds every run and model.
import { existsSync, readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { withoutHash } from '../../engine/assets.js';
import { presetNames, readPreset } from './presets.js';

export { dataFiles } from './files.js';

const ASSETS = new URL('../../../dist/assets/', import.meta.url);

export const cores = availableParallelism();
/** @type {boolean} */
export const hasWorkerForEachRun = false;

/** @param {URL} script @returns {import('../../engine/connection.js').Dial} */
const dialing = (script) => (receive, fail) => {
  // The program's own flags, such as --input-type, may not suit a worker.
  const worker = new Worker(script, { execArgv: [] });
  worker
    .on('message', receive)
    .on('error', fail)
    .on('exit', () => fail('its worker ended'));
  return {
    post: (message) => worker.postMessage(message),
    end: () => void worker.terminate(),
    hold: (isNeeded) => (isNeeded ? worker.ref() : worker.unref()),
  };
};

export const dial = dialing(new URL('./worker.js', import.meta.url));
export const dialReader = dialing(new URL('./reader.js', import.meta.url));

/**
 * A file of MNIST, or a model. A checkout has the source file, and an installed package only the site's copy.
 * @param {string} name @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
export async function readShipped(name) {
  const source = new URL(`../../../www/${name.endsWith('.gz') ? 'data' : 'models'}/${name}`, import.meta.url);
  if (existsSync(source)) return readFile(source);
  return readFile(new URL(readdirSync(ASSETS).find((asset) => withoutHash(asset) === name) ?? name, ASSETS));
}

/** JSON, by name. @returns {Promise<Record<string, string>>} */
export const presets = async () => Object.fromEntries(presetNames().map((name) => [name, readPreset(name)]));
