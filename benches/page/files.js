/** @param {URL} url */
export const read = async (url) => new Uint8Array(await (await fetch(url)).arrayBuffer());

/** Of 10,000 images each, and their labels. */
const SHARDS = {
  train: [
    new URL('../../www/data/train-0-images.idx.gz', import.meta.url),
    new URL('../../www/data/train-0-labels.idx.gz', import.meta.url),
  ],
  test: [
    new URL('../../www/data/test-images.idx.gz', import.meta.url),
    new URL('../../www/data/test-labels.idx.gz', import.meta.url),
  ],
  fashion: ['images', 'labels'].map((kind) => new URL(`/fashion-${kind}.gz`, location.href)),
};

/** @typedef {[images: Uint8Array<ArrayBuffer>, labels: Uint8Array<ArrayBuffer>]} Shard */

/** @param {keyof typeof SHARDS} name @returns {Promise<Shard>} */
export const readShard = (name) => Promise.all([read(SHARDS[name][0]), read(SHARDS[name][1])]);
