// One feature at one size. Wasm memory never shrinks, so in a worker of its own its size is that feature's peak.
import { expose } from 'comlink';
import { loadEngine } from '../../js/engine/load.js';
import { startHelper } from '../../js/engine/start-helper.js';
import { FEATURES } from '../feature-rows.js';
import { IMAGES } from '../jobs.js';
import { read, readShard } from './files.js';

/** @type {Awaited<ReturnType<typeof loadEngine>>} */
let loaded;
/** @type {import('../feature-rows.js').Work} */
let work;

const api = {
  /** Milliseconds to fetch, compile and start the engine and its threads. @param {number} threads */
  async start(threads) {
    const start = performance.now();
    loaded = await loadEngine(read, startHelper);
    await loaded.useThreads(threads);
    return performance.now() - start;
  },

  /** Gives the bytes of memory with the images alone. @param {string} id @param {number} scale */
  async prepare(id, scale) {
    const { engine } = loaded;
    const shards = { train: await readShard('train'), test: await readShard('test') };
    /** @param {number} count */
    function dataset(count, shard = shards.train) {
      const images = new engine.Dataset();
      while (images.length < count * IMAGES) images.add(...shard);
      return images;
    }
    const train = dataset(FEATURES[id].grows === 'data' && scale > 1 ? 6 : 1);
    const test = dataset(1, shards.test);
    const bytes = await api.bytes();
    /** @param {import('../../js/engine/wasm/simd/sdae.js').Recipe} recipe */
    function newRun(recipe) {
      const run = new engine.Run(JSON.stringify(recipe), train);
      run.supplyTest(test);
      return run;
    }
    work = FEATURES[id].prepare({
      engine,
      scale,
      dataset,
      newRun,
      resume: (file) => engine.Run.resume(file, train),
    });
    return bytes;
  },

  /** The mean milliseconds of the work, repeated for at least this long. @param {number} threads @param {number} seconds */
  async time(threads, seconds) {
    await loaded.useThreads(threads);
    const end = performance.now() + 1000 * seconds;
    let [total, count] = [0, 0];
    for (; count === 0 || performance.now() < end; count++) total += work();
    return total / count;
  },

  bytes: async () => (await loaded.engine.default()).memory.buffer.byteLength,
};

/** @typedef {typeof api} Api */
expose(api);
