/** MNIST is stored as shards of this many images, each a file of images and a file of labels. */
const SHARD_IMAGES = 10_000;

export const TEST_SHARD = 'test';

/** The shards that hold the first `count` training images. @param {number} count */
export const trainingShards = (count) =>
  Array.from({ length: Math.ceil(count / SHARD_IMAGES) }, (_, index) => `train-${index}`);

/** @param {string} shard */
export const shardFiles = (shard) => [`${shard}-images.idx.gz`, `${shard}-labels.idx.gz`];
