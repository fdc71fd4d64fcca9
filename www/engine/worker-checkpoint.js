// In the worker: writes a run's checkpoint a part at a time, while training goes on.

/** @param {import('./wasm/simd/sdae.js').Run} run */
export async function takeCheckpoint(run) {
  let start = performance.now();
  const [parts, { progress }] = [run.checkpointParts(), run.report()];
  if (!parts) return undefined;
  const blobs = [];
  let milliseconds = 0;
  try {
    for (let bytes = parts.nextPart(); bytes; bytes = parts.nextPart()) {
      blobs.push(new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (bytes)]));
      // Frees the copy now: the collector would let tens of megabytes pile up.
      structuredClone(null, { transfer: [/** @type {ArrayBuffer} */ (bytes.buffer)] });
      milliseconds += performance.now() - start;
      await new Promise((resolve) => setTimeout(resolve));
      start = performance.now();
    }
  } finally {
    parts.free();
  }
  return { file: new Blob(blobs), progress, milliseconds };
}
