// Owns a wasm engine, its data and some runs, and does with them what the page asks.
import { expose } from 'comlink';
import { readWasm } from '../hosting/read-wasm.js';
import { loadEngine } from '../../js/engine/load.js';
import { TEST_SHARD } from '../../js/engine/shards.js';
import { startHelper } from '../../js/engine/start-helper.js';
import { held, takeCheckpoint } from './worker-checkpoint.js';
import { importFiles, withOwnData } from './worker-data.js';
import { jobs, wake } from '../../js/engine/turns.js';

/** @import { OwnSet } from './own-data.js' */
/** @import { Dataset, History, ImportOptions, Model, Report, Run } from '../../js/engine/wasm/simd/sdae.js' */
/** @import { Job } from '../../js/engine/turns.js' */
/** @typedef {Report & { history: History, isWorking: boolean }} RunReport */
/** @typedef {{ report: [id: number, report: RunReport] } | { trap: [id: number, message: string] }} Notice */

/** Short enough that a pause or the drawing pad never waits noticeably. */
const SLICE_MS = 8;
const REPORT_MS = 200;

const started = loadEngine(readWasm, startHelper).then(({ engine, ...rest }) => ({
  engine,
  ...rest,
  train: new engine.Dataset(),
  test: new engine.Dataset(),
}));

/** @type {Map<number, Run>} */
const runs = new Map();
/** @type {Map<number, Model>} */
const models = new Map();
/** @type {(notice: Notice) => void} */
let notify = () => {};

/** @template T @param {Map<number, T>} objects @param {number} id */
function find(objects, id) {
  const object = objects.get(id);
  if (!object) throw new Error('This run has been discarded.');
  return object;
}

/** @param {number} id @param {boolean} isWorking towards its end @returns {RunReport} */
function describe(id, isWorking) {
  const run = find(runs, id);
  return { ...run.report(), history: run.history(), isWorking };
}

/** After a trap the engine's memory cannot be trusted, so the page is told to replace this worker.
 * @template T @param {number} id @param {() => T} work */
function guarded(id, work) {
  try {
    return work();
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) {
      jobs.clear();
      notify({ trap: [id, error.message] });
    }
    throw error;
  }
}

/** Slices of one run, which report now and then. @param {number} id @param {number | undefined} until @returns {Job['slice']} */
function slices(id, until) {
  let last = { time: performance.now(), stage: -1 };
  return () =>
    guarded(id, () => {
      if (held.has(id)) return 'waiting';
      const run = find(runs, id);
      const goesOn = run.advance(SLICE_MS, until);
      const { state, stage } = run.report().progress;
      const outcome = goesOn ? 'more' : state === 'waiting' ? 'waiting' : 'over';
      if (!goesOn || stage !== last.stage || performance.now() - last.time > REPORT_MS) {
        last = { time: performance.now(), stage };
        notify({ report: [id, describe(id, outcome !== 'over' && until === undefined)] });
      }
      return outcome;
    });
}

/** @param {any} target @param {string} method @param {unknown[]} args */
const invoke = (target, method, args) => target[method](...args);

const api = {
  /** @param {typeof notify} listener */
  async start(listener) {
    notify = listener;
    return (await started).build;
  },

  /** Allows this many threads, as far as the build has them. @param {number} count */
  async useThreads(count) {
    await (await started).useThreads(count);
  },

  /** Calls one of the engine's free functions. @param {string} name @param {unknown[]} args */
  compute: async (name, args) => invoke((await started).engine, name, args),

  /** Training shards must come in order. @param {string} shard @param {Uint8Array} images @param {Uint8Array} labels */
  async addShard(shard, images, labels) {
    const { train, test } = await started;
    (shard === TEST_SHARD ? test : train).add(images, labels);
    for (const [id, run] of shard === TEST_SHARD ? runs : []) {
      run.supplyTest(test);
      notify({ report: [id, describe(id, jobs.has(id) && jobs.get(id)?.until === undefined)] });
    }
    wake();
  },

  /** @param {File[]} files @param {ImportOptions} options @param {string} [wanted] */
  importFiles: async (files, options, wanted) => importFiles((await started).engine, files, options, wanted),

  /** Checks a recipe, after fitting it to the visitor's data if it is for that. @param {string} text @param {OwnSet} [set] */
  async outline(text, set) {
    const { engine } = await started;
    const [recipe, changes] = set
      ? await withOwnData(engine, set, (own) => /** @type {const} */ ([own.fit(text), own.changes(text)]))
      : [text, []];
    return { outline: engine.outline(recipe), recipe, changes };
  },

  /** @param {number} index */
  testExample: async (index) => (await started).test.example(index),

  /**
   * @param {number} id
   * @param {string | Blob | { model: Uint8Array, corrections: any[] }} source a recipe, a checkpoint or model
   *   file, or a classifier to correct
   * @param {OwnSet} [set] in place of MNIST
   */
  async openRun(id, source, set) {
    const { engine, train: mnist, test } = await started;
    const start = source instanceof Blob ? new Uint8Array(await source.arrayBuffer()) : source;
    /** @param {Dataset} train */
    function open(train) {
      if (typeof start === 'string') return new engine.Run(start, train);
      if (start instanceof Uint8Array) return engine.Run.resume(start, train);
      const model = engine.Model.load(start.model);
      try {
        return engine.Run.correcting(model, train, start.corrections);
      } finally {
        model.free();
      }
    }
    const own = set && (await withOwnData(engine, set, (data) => data.train()));
    try {
      runs.set(
        id,
        guarded(id, () => open(own ?? mnist)),
      );
    } finally {
      own?.free();
    }
    find(runs, id).supplyTest(test);
    return describe(id, false);
  },

  /** @param {number} id @param {Uint8Array} file */
  async openModel(id, file) {
    const { engine } = await started;
    models.set(
      id,
      guarded(id, () => engine.Model.load(file)),
    );
  },

  /**
   * @param {number} id
   * @param {number} [updates] how many more; 0 pauses, and by default it trains to the end
   * @param {boolean} [isPatient]
   */
  steer(id, updates, isPatient) {
    const until = updates && updates + (jobs.get(id)?.until ?? find(runs, id).report().progress.updates);
    if (updates === 0) jobs.delete(id);
    else jobs.set(id, { until, isPatient, slice: slices(id, until) });
    notify({ report: [id, describe(id, updates === undefined)] });
    wake();
  },

  /** Calls a method of a run, or of its model as it stands. @param {number} id @param {string} method @param {unknown[]} args */
  ask(id, method, args) {
    const start = performance.now();
    const value = guarded(id, () => {
      const owner = runs.get(id) ?? find(models, id);
      if (method in owner) return invoke(owner, method, args);
      const model = find(runs, id).model();
      try {
        return invoke(model, method, args);
      } finally {
        model.free();
      }
    });
    return { value, milliseconds: performance.now() - start };
  },

  /** @param {number} id */
  checkpoint: (id) => takeCheckpoint(id, find(runs, id), (work) => guarded(id, work)),

  /** @param {number} id */
  close(id) {
    jobs.delete(id);
    for (const objects of [runs, models]) {
      objects.get(id)?.free();
      objects.delete(id);
    }
  },
};

/** @typedef {typeof api} WorkerApi */
expose(api);
