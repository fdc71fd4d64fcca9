// The wasm engine and MNIST, read from the package's own files.
import { readFile } from 'node:fs/promises';
import { loadEngine } from '../www/engine/load.js';
import { shardFiles } from '../www/engine/shards.js';

export const { engine, build } = await loadEngine((url) => readFile(url));

/** The caller frees the result. @param {string[]} shards */
export async function readDataset(shards) {
  const dataset = new engine.Dataset();
  for (const shard of shards) {
    const [images, labels] = await Promise.all(
      shardFiles(shard).map((file) => readFile(new URL(`../www/data/${file}`, import.meta.url))),
    );
    dataset.add(images, labels);
  }
  return dataset;
}
