// Takes a run from its recipe or checkpoint to its end.
import { cores } from '#platform';
import { newId } from '../engine/connection.js';
import { blame, kindOf } from '../engine/errors.js';
import { misfit, prepare } from './preparing.js';
import { summarise } from './result.js';

/** @import { Connection } from '../engine/connection.js' */
/** @import { DataFile } from '../engine/reading.js' */
/** @import { ImportOptions } from '../engine/wasm/readers/sdae.js' */
/** @import { Checkpoint, RunReport } from '../engine/driven-run.js' */
/** @import { History, Outline, Recipe } from '../engine/wasm/simd/sdae.js' */
/** @import { Prepared } from './preparing.js' */
/**
 * @typedef {object} Job
 * @property {string} [recipe] JSON; by default the checkpoint's
 * @property {number} [seed]
 * @property {number} [threads]
 * @property {DataFile[]} [files]
 * @property {ImportOptions} [read]
 * @property {Uint8Array} [checkpoint]
 * @property {(recipe: Recipe) => Promise<Uint8Array | undefined>} [findCheckpoint]
 * @property {Uint8Array} [from] a model whose pre-training is taken over
 *
 * @typedef {Pick<import('./types.js').TrainOptions, 'signal' | 'onData' | 'onProgress' | 'onCheckpoint'>} Hooks
 */

const REPORT_MS = 50;

/** @param {Checkpoint} checkpoint */
const bytesOf = async ({ file }) => new Uint8Array(await file.arrayBuffer());

/** @param {Connection} engine @param {number} id @param {Prepared} prepared @param {Job} job @param {boolean} isKept */
async function open(engine, id, prepared, { from }, isKept) {
  const { outline, own, checkpoint: file } = prepared;
  const options = { data: own?.id, reportMs: REPORT_MS, isKept };
  const differs = await misfit(engine, prepared);
  if (differs) throw new Error(`the checkpoint is of another run: ${differs}`);
  if (!file) return engine.call('openRun', id, { recipe: outline.recipe, from }, options);
  return engine.call('openRun', id, { file }, options).catch((error) => {
    if (kindOf(error) === 'missing-data') blame('the checkpoint does not fit the data')(error);
    throw error;
  });
}

/** @param {RunReport} report @param {Outline} outline @returns {import('./types.js').Progress} */
function inPlainTerms({ progress: { stage, epoch, fraction, loss } }, { stages }) {
  const { kind, frozen, epochs } = stages[stage];
  return { stage: kind === 'pretrain' ? `layer ${frozen + 1}` : kind, epoch, epochs, fraction, loss };
}

/**
 * Trains, and gives the last report, or nothing if the signal came first. What a callback throws ends the run.
 * @param {Connection} engine @param {number} id @param {Outline} outline @param {number} threads @param {Hooks} hooks
 * @returns {Promise<RunReport | undefined>}
 */
async function follow(engine, id, outline, threads, { signal, onProgress, onCheckpoint }) {
  if (signal?.aborted) return undefined;
  const over = new AbortController();
  /** @type {Promise<unknown>} */
  let delivered = Promise.resolve();
  try {
    return await new Promise((resolve, reject) => {
      signal?.addEventListener('abort', () => resolve(undefined), { signal: over.signal });
      engine.tenants.set(id, {
        bereave: reject,
        take(notice) {
          if ('checkpoint' in notice) {
            delivered = delivered
              .then(() => bytesOf(notice.checkpoint))
              .then(onCheckpoint)
              .catch(reject);
            return;
          }
          try {
            if (notice.report.progress.updates > 0 && !signal?.aborted)
              onProgress?.(inPlainTerms(notice.report, outline));
            if (['done', 'failed'].includes(notice.report.progress.state)) resolve(notice.report);
          } catch (error) {
            reject(error);
          }
        },
      });
      engine.call('steer', id, Infinity, { threads }).catch(reject);
    });
  } finally {
    over.abort();
    engine.tenants.delete(id);
    await Promise.all([delivered, engine.call('steer', id, 0).catch(() => {})]);
  }
}

/** Trains until the run ends, diverges or is stopped. @param {Connection} engine @param {Job} job @param {Hooks} hooks */
export async function carryOut(engine, job, hooks) {
  const { threads: wanted = cores } = job;
  if (!Number.isInteger(wanted) || wanted < 1)
    throw new Error(`threads must be a whole number from 1, not ${wanted}`);
  // The helper threads start while the data loads. If the engine is gone, the next call says so.
  const starting = engine.call('useThreads', wanted).catch(() => 1);
  const [id, prepared] = [newId(), await prepare(engine, job)];
  const { outline, own } = prepared;
  try {
    await open(engine, id, prepared, job, Boolean(hooks.onCheckpoint));
    if (own) hooks.onData?.(own.summary);
    const threads = await starting;
    const report = await follow(engine, id, outline, threads, hooks);
    if (!report) {
      const checkpoint = await engine.call('checkpoint', id);
      return /** @type {const} */ ({
        isStopped: true,
        checkpoint: checkpoint && (await bytesOf(checkpoint)),
      });
    }
    const ask = async (/** @type {string} */ method) => (await engine.call('ask', id, method, [])).value;
    /** @type {[Uint8Array<ArrayBuffer>, History]} */
    const [file, history] = await Promise.all([ask('save'), ask('history')]);
    const result = summarise(report, JSON.parse(outline.recipe), { build: engine.build, threads });
    return /** @type {const} */ ({
      isStopped: false,
      file,
      history,
      result,
      failure: report.progress.failure,
    });
  } finally {
    for (const object of own ? [id, own.id] : [id]) engine.close(object);
  }
}
