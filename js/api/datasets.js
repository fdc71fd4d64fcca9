// Loads what a run trains and is tested on.
import { shardFiles, TEST_SHARD, trainingShards } from '../engine/shards.js';

/** @import { Dataset, ImportOptions } from '../engine/wasm/simd/sdae.js' */
/** @import { DataFile, Host } from './service.js' */

/** The caller frees the result. @param {Host} host @param {string[]} shards */
export async function readShards({ engine, readShipped }, shards) {
  const files = await Promise.all(shards.map((shard) => Promise.all(shardFiles(shard).map(readShipped))));
  const dataset = new engine.Dataset();
  for (const [images, labels] of files) dataset.add(images, labels);
  return dataset;
}

/**
 * The training and test sets of MNIST, as far as a recipe needs them.
 * @param {Host} host
 * @param {number} images
 * @returns {Promise<Dataset[]>}
 */
export const readMnist = (host, images) =>
  Promise.all([trainingShards(images), images > 0 ? [TEST_SHARD] : []].map((some) => readShards(host, some)));

/**
 * The caller frees the result.
 * @param {Host} host
 * @param {DataFile[]} files
 * @param {ImportOptions | undefined} options
 * @param {{ wanted?: string, asFirstRelease?: boolean }} reading `wanted` is the fingerprint that a run names
 */
export async function readOwn({ engine }, files, options, { wanted, asFirstRelease }) {
  // The importer has this limit too, but can only apply it to a file that has been read into memory.
  const huge = files.find(({ content }) => content.size > 1e9);
  if (huge) throw new Error(`${huge.name} passes the limit of 1 GB: gzip it, or use fewer rows`);
  const importer = new engine.Importer();
  try {
    for (const { name, content } of files) importer.add(name, new Uint8Array(await content.arrayBuffer()));
    const own = asFirstRelease ? importer.readAsFirstRelease(options) : importer.read(options, wanted);
    if (!own) throw new Error('the first release could not read these files');
    return own;
  } finally {
    importer.free();
  }
}
