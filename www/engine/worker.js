// Owns a wasm engine, its data and some runs, and trains them in slices between the page's questions.
import { expose } from 'comlink';
import { loadEngine } from './load.js';
import { TEST_SHARD } from './shards.js';
import { startHelper } from './start-helper.js';
import { takeCheckpoint } from './worker-checkpoint.js';
import { importFiles, withOwnData } from './worker-data.js';

/** @import { OwnSet } from './own-data.js' */
/** @import { Dataset, History, ImportOptions, Model, Report, Run } from './wasm/simd/sdae.js' */
/** @typedef {Report & { history: History, isWorking: boolean, threads: number }} RunReport */
/** @typedef {{ report: [id: number, report: RunReport] } | { trap: [id: number, message: string] }} Notice */

/** Short enough that a pause or the drawing pad never waits noticeably. */
const SLICE_MS = 8;
const REPORT_MS = 200;

const started = loadEngine(async (url) => {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${url.pathname}`);
  return response.arrayBuffer();
}, startHelper).then(({ engine, ...rest }) => ({
  engine,
  ...rest,
  train: new engine.Dataset(),
  test: new engine.Dataset(),
}));

/** @type {Map<number, Run>} */
const runs = new Map();
/** @type {Map<number, Model>} */
const models = new Map();
/**
 * The runs with work to do, in the order of their turns. `until` is a number of updates.
 * @type {Map<number, { until?: number, reportedAt: number, stage?: number, isWaiting?: boolean }>}
 */
const queue = new Map();
/** @type {(notice: Notice) => void} */
let notify = () => {};
/** How many work on a run now. */
let threads = 1;

/** @template T @param {Map<number, T>} objects @param {number} id */
function find(objects, id) {
  const object = objects.get(id);
  if (!object) throw new Error('This run has been discarded.');
  return object;
}

/** @param {number} id @returns {RunReport} */
function describe(id) {
  const run = find(runs, id);
  const isWorking = queue.has(id) && queue.get(id)?.until === undefined;
  return { ...run.report(), history: run.history(), isWorking, threads };
}

/** @param {number} id */
const report = (id) => notify({ report: [id, describe(id)] });

/** After a trap the engine's memory cannot be trusted, so the page is told to replace this worker.
 * @template T @param {number} id @param {() => T} work */
function guarded(id, work) {
  try {
    return work();
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) {
      queue.clear();
      notify({ trap: [id, error.message] });
    }
    throw error;
  }
}

// A message to oneself lets other messages in between slices, and unlike a timer is not slowed in a hidden tab.
const turns = new MessageChannel();
let isScheduled = false;

function schedule() {
  if (!isScheduled) turns.port2.postMessage(null);
  isScheduled = true;
}

turns.port1.onmessage = () => {
  isScheduled = false;
  const next = [...queue].find(([, job]) => !job.isWaiting);
  if (!next) return;
  const [id, job] = next;
  guarded(id, () => {
    const run = find(runs, id);
    const goesOn = run.advance(SLICE_MS, job.until);
    const { state, stage } = run.report().progress;
    job.isWaiting = !goesOn && state === 'waiting';
    queue.delete(id);
    if (goesOn || job.isWaiting) queue.set(id, job);
    if (!goesOn || stage !== job.stage || performance.now() - job.reportedAt > REPORT_MS) {
      [job.reportedAt, job.stage] = [performance.now(), stage];
      report(id);
    }
  });
  schedule();
};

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
    threads = await (await started).useThreads(count);
  },

  /** Calls one of the engine's free functions. @param {string} name @param {unknown[]} args */
  compute: async (name, args) => invoke((await started).engine, name, args),

  /** Training shards must come in order. @param {string} shard @param {Uint8Array} images @param {Uint8Array} labels */
  async addShard(shard, images, labels) {
    const { train, test } = await started;
    (shard === TEST_SHARD ? test : train).add(images, labels);
    for (const run of runs.values()) run.supplyTest(test);
    for (const job of queue.values()) job.isWaiting = false;
    schedule();
  },

  /** @param {File[]} files @param {ImportOptions} options */
  importFiles: async (files, options) => importFiles((await started).engine, files, options),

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
    return describe(id);
  },

  /** @param {number} id @param {Uint8Array} file */
  async openModel(id, file) {
    const { engine } = await started;
    models.set(
      id,
      guarded(id, () => engine.Model.load(file)),
    );
  },

  /** Trains to the end, or for this many more updates; 0 pauses. @param {number} id @param {number} [updates] */
  steer(id, updates) {
    const done = () => queue.get(id)?.until ?? find(runs, id).report().progress.updates;
    if (updates === 0) queue.delete(id);
    else queue.set(id, { until: updates && done() + updates, reportedAt: performance.now() });
    report(id);
    schedule();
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
  checkpoint: (id) => takeCheckpoint(find(runs, id)),

  /** @param {number} id */
  close(id) {
    queue.delete(id);
    for (const objects of [runs, models]) {
      objects.get(id)?.free();
      objects.delete(id);
    }
  },
};

/** @typedef {typeof api} WorkerApi */
expose(api);
