// Judges generated digits with the pad's reader.
import { readShipped } from '../js/api/node/platform.js';
import { TEST_SHARD, trainingShards } from '../js/engine/shards.js';
import { engine, readDataset } from './engine.js';

/** Image i is meant to be digit i mod 10. @param {Uint8Array} pixels of them all */
export async function judgeSamples(pixels) {
  const reader = engine.Model.load(await readShipped('reader.safetensors'));
  const [test, training] = [await readDataset([TEST_SHARD]), await readDataset(trainingShards(10_000))];
  try {
    const { distance, agreement, novelty } = reader.judge(pixels, test, training);
    return {
      distance: Number(distance.toFixed(2)),
      agreement: Number(agreement.toFixed(1)),
      novelty: Number(novelty.toFixed(2)),
    };
  } finally {
    for (const object of [reader, test, training]) object.free();
  }
}
