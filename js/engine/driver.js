// Owns a wasm engine, its data, its runs and its models, under the page, the API and the command line alike.
// Only plain data goes in and out, and objects are known by the ids that the caller gives them.
import { DrivenRun, SLICE_MS } from './driven-run.js';
import { at, kindOf, messageOf, typed } from './errors.js';
import { TEST_SHARD } from './shards.js';
import { Turns } from './turns.js';

/** @import { RunNotice, Watching } from './driven-run.js' */
/** @import { Job } from './turns.js' */
/** @import { Correction, Drawing, Model, OwnData } from './wasm/simd/sdae.js' */
/** @import { DataSummary } from './wasm/readers/sdae.js' */
/** @typedef {({ id: number } & RunNotice) | { id?: number, crash: string }} Notice */
/**
 * What a run starts from: a recipe, perhaps with a model whose pre-training it takes over; a checkpoint or a
 * model file; or a classifier to correct.
 * @typedef {{ recipe: string, from?: Uint8Array } | { file: Uint8Array } | { model: Uint8Array, corrections: Correction[] }} Source
 */

/** @param {any} target @param {string} method @param {unknown[]} args */
const invoke = (target, method, args) => target[method](...args);

/** @typedef {{ advance(milliseconds: number): boolean, result(): unknown, free(): void }} LongWork */
/** @param {any} value @returns {value is LongWork} */
const isLongWork = (value) => typeof value?.advance === 'function' && typeof value.result === 'function';

/** Frees `object` afterwards. @template {{ free(): void }} O @template T @param {O} object @param {(object: O) => T} work */
function borrowing(object, work) {
  try {
    const value = work(object);
    object.free();
    return value;
  } catch (error) {
    // After a trap, freeing would only hide it behind another error.
    if (kindOf(error)) object.free();
    throw error;
  }
}

export class Driver {
  /** @type {Map<number, DrivenRun | Model | OwnData>} */
  #objects = new Map();
  /** @type {Error | undefined} */
  #crash;
  #lastChore = 0;
  #loaded;
  #engine;
  #mnist;
  #notify;
  #turns;

  /**
   * @param {Awaited<ReturnType<typeof import('./load.js').loadEngine>>} loaded
   * @param {(notice: Notice) => void} notify
   * @param {ConstructorParameters<typeof Turns>[0]} later
   */
  constructor(loaded, notify, later) {
    const { engine } = loaded;
    this.#loaded = loaded;
    this.#engine = engine;
    this.#notify = notify;
    this.#turns = new Turns(later);
    this.#mnist = { train: new engine.Dataset(), test: new engine.Dataset() };
  }

  /**
   * The one way in. A refusal has a `kind`. After any other error the engine's memory cannot be trusted, so all
   * work stops, and the owner is told to replace it.
   * @param {string} method @param {unknown[]} args
   */
  async call(method, args) {
    if (this.#crash) throw this.#crash;
    try {
      const answer = invoke(this, method, args);
      return answer instanceof Promise ? await answer : answer;
    } catch (error) {
      const id =
        this.#objects.has(/** @type {number} */ (args[0])) || method.startsWith('open') ? args[0] : undefined;
      throw kindOf(error) ? error : this.#crashed(error, /** @type {number | undefined} */ (id));
    }
  }

  /** @param {unknown} cause @param {number} [id] what it was working on */
  #crashed(cause, id) {
    if (this.#crash) return this.#crash;
    this.#crash = typed('crash', messageOf(cause));
    this.#turns.clear();
    this.#notify({ id, crash: this.#crash.message });
    return this.#crash;
  }

  /** @param {number} id @param {Job['slice']} slice @returns {Job['slice']} */
  #guarded(id, slice) {
    return () => {
      try {
        return slice();
      } catch (error) {
        this.#crashed(error, id);
        return 'over';
      }
    };
  }

  /** @param {number} id @returns {any} */
  #find(id) {
    const object = this.#objects.get(id);
    if (!object) throw typed('input', 'This has been discarded.');
    return object;
  }

  /** @param {number} id @returns {DrivenRun} */
  #run(id) {
    return this.#find(id);
  }

  build() {
    return this.#loaded.build;
  }

  /** Allows this many threads, and says how many the build has. @param {number} count */
  useThreads(count) {
    return this.#loaded.useThreads(count);
  }

  /** Calls one of the engine's free functions. @param {string} name @param {unknown[]} args */
  compute(name, args) {
    return invoke(this.#engine, name, args);
  }

  /** Training shards must come in order. @param {string} shard @param {Uint8Array} images @param {Uint8Array} labels */
  addShard(shard, images, labels) {
    const { train, test } = this.#mnist;
    (shard === TEST_SHARD ? test : train).add(images, labels);
    for (const object of shard === TEST_SHARD ? this.#objects.values() : []) {
      if (!(object instanceof DrivenRun)) continue;
      object.run.supplyTest(test);
      object.report();
    }
    this.#turns.wake();
  }

  /** @param {number} index */
  testExample(index) {
    return this.#mnist.test.example(index);
  }

  /** @param {number} id @param {DataSummary} summary @param {Uint8Array} bytes as the file readers packed them */
  openData(id, { fingerprint, classes, ink }, bytes) {
    this.#objects.set(id, this.#engine.OwnData.unpack(fingerprint, classes, bytes, ink));
  }

  /** @param {number} id @param {string} recipe @returns {{ recipe: string, changes: string[] }} */
  fit(id, recipe) {
    return this.#find(id).fit(recipe);
  }

  /** @param {number} id @param {Source} source @param {Watching & { data?: number }} options `data` stands in for MNIST */
  openRun(id, source, { data, ...watching }) {
    const { Model, Run } = this.#engine;
    /** @param {import('./wasm/simd/sdae.js').Dataset} images */
    function open(images) {
      if ('file' in source) return Run.resume(source.file, images);
      if ('model' in source)
        return borrowing(Model.load(source.model), (model) =>
          Run.correcting(model, images, source.corrections),
        );
      const { recipe, from } = source;
      return from
        ? borrowing(Model.load(from), (model) => Run.afterPretraining(recipe, images, model))
        : new Run(recipe, images);
    }
    const run = data === undefined ? open(this.#mnist.train) : borrowing(this.#find(data).train(), open);
    run.supplyTest(this.#mnist.test);
    const driven = new DrivenRun(run, watching, {
      notify: (notice) => this.#notify({ id, ...notice }),
      inTurns: (slice) => this.#inTurns(id, slice),
    });
    this.#objects.set(id, driven);
    return driven.describe();
  }

  /** @param {number} id @param {Job['slice']} slice @returns {Promise<void>} */
  #inTurns(id, slice) {
    return new Promise((resolve) => {
      const chore = () => {
        const outcome = slice();
        if (outcome !== 'over') return outcome;
        this.#turns.wake();
        resolve();
        return outcome;
      };
      this.#turns.set(--this.#lastChore, { slice: this.#guarded(id, chore) });
    });
  }

  /** @param {number} id @param {Uint8Array} file @returns {string} its recipe */
  openModel(id, file) {
    const model = this.#engine.Model.load(file);
    this.#objects.set(id, model);
    return model.outline().recipe;
  }

  /**
   * @param {number} id
   * @param {number} updates how many more: 0 pauses, and Infinity trains to the end
   * @param {{ isPatient?: boolean, threads?: number }} [options] runs side by side may each have their own `threads`
   */
  steer(id, updates, { isPatient, threads } = {}) {
    const run = this.#run(id);
    const slice = () => {
      if (threads) this.#engine.useThreads(threads);
      return run.slice();
    };
    run.steer(updates);
    if (updates === 0) this.#turns.delete(id);
    else this.#turns.set(id, { isPatient, slice: this.#guarded(id, slice) });
  }

  /** @param {number} id */
  checkpoint(id) {
    return this.#run(id).checkpoint();
  }

  /**
   * Calls a method of an object. A run also has those of its model as it stands. Long work is done in turns.
   * @param {number} id @param {string} method @param {unknown[]} args
   */
  ask(id, method, args) {
    const start = performance.now();
    const object = this.#find(id);
    const owner = object instanceof DrivenRun ? object.run : object;
    const value =
      method in owner
        ? invoke(owner, method, args)
        : borrowing(owner.model(), (model) => invoke(model, method, args));
    const milliseconds = performance.now() - start;
    return isLongWork(value) ? this.#finish(id, value, milliseconds) : { value, milliseconds };
  }

  /** @param {number} id @param {LongWork} work @param {number} milliseconds spent on it so far */
  async #finish(id, work, milliseconds) {
    /** @type {any} */
    let value;
    await this.#inTurns(id, () => {
      const start = performance.now();
      const hasMore = work.advance(SLICE_MS);
      if (!hasMore) value = borrowing(work, () => work.result());
      milliseconds += performance.now() - start;
      return hasMore ? 'more' : 'over';
    });
    return { value, milliseconds };
  }

  /** @param {number} id @param {Uint8Array[]} images @param {number} first the number of the first, for errors */
  classifyImages(id, images, first) {
    /** @type {Model} */
    const model = this.#find(id);
    return images.map((pixels, index) => at(`image ${first + index}`, () => model.classify(pixels)));
  }

  /** @param {number} id @param {Drawing[]} drawings @param {number} first the number of the first, for errors */
  readDrawings(id, drawings, first) {
    /** @type {Model} */
    const model = this.#find(id);
    // A model that cannot read would otherwise make every drawing look blank.
    if (!model.readImage(new Uint8Array(28 * 28).fill(255)))
      throw typed('input', 'the model is not a trained classifier of digits');
    return drawings.map((strokes, index) => {
      const reading = at(`drawing ${first + index}`, () => model.read(strokes));
      return reading
        ? { digit: reading.digit, sure: reading.sure, probability: reading.probabilities[reading.digit] }
        : null;
    });
  }

  /** @param {number} id */
  close(id) {
    this.#turns.delete(id);
    this.#objects.get(id)?.free();
    this.#objects.delete(id);
  }
}
