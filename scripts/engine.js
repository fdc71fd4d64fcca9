// The wasm engine itself, on this thread, for the scripts and tests that need more of it than the API gives.
import { readFile } from 'node:fs/promises';
import { readShipped } from '../js/api/node/platform.js';
import { loadEngine } from '../js/engine/load.js';
import { shardFiles } from '../js/engine/shards.js';

export const { engine } = await loadEngine((url) => readFile(url));

/** The caller frees the result. @param {string[]} shards */
export async function readDataset(shards) {
  const dataset = new engine.Dataset();
  for (const shard of shards) {
    const [images, labels] = await Promise.all(shardFiles(shard).map(readShipped));
    dataset.add(images, labels);
  }
  return dataset;
}
