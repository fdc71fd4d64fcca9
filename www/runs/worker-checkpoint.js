// In the worker: writes a run's checkpoint a part at a time, so that the page is still answered promptly.
import { jobs, wake } from '../../js/engine/turns.js';

/** Runs whose checkpoint is being written. They wait, because a step would have to copy all their weights.
 * @type {Set<number>} */
export const held = new Set();
/** Reused, because the collector would let tens of megabytes of parts pile up. */
const room = new Uint8Array(2 ** 20);

/**
 * @param {number} id
 * @param {import('../../js/engine/wasm/simd/sdae.js').Run} run
 * @param {<T>(work: () => T) => T} guarded reports a trap in the engine
 * @returns {Promise<{ file: Blob, progress: import('../../js/engine/wasm/simd/sdae.js').Progress, milliseconds: number } | undefined>}
 */
export async function takeCheckpoint(id, run, guarded) {
  const start = performance.now();
  const [parts, { progress }] = [guarded(() => run.checkpointParts()), run.report()];
  if (!parts) return undefined;
  /** @type {Blob[]} */
  const blobs = [];
  let milliseconds = performance.now() - start;

  /** Whether there was one. */
  const writePart = () => {
    const start = performance.now();
    const bytes = /** @type {Uint8Array<ArrayBuffer> | undefined} */ (parts.nextPart(room));
    if (!bytes) return false;
    blobs.push(new Blob([bytes]));
    milliseconds += performance.now() - start;
    return true;
  };

  held.add(id);
  await new Promise((resolve) => {
    function slice() {
      if (guarded(writePart)) return 'more';
      resolve(undefined);
      return 'over';
    }
    jobs.set(-id, { slice });
    wake();
  });
  parts.free();
  held.delete(id);
  wake();
  return { file: new Blob(blobs), progress, milliseconds };
}
