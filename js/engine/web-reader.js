import { inMemory, serveReading } from './serve-reading.js';

/** Smaller files are fetched whole, many at once, which is several times faster. */
const LARGE_BYTES = 1 << 20;

/** @param {Blob} file @returns {Promise<import('./serve-reading.js').OpenFile>} */
async function open(file) {
  if (file.size < LARGE_BYTES) return inMemory(new Uint8Array(await file.arrayBuffer()));
  const reader = new FileReaderSync();
  return {
    size: file.size,
    read: (start, end) => new Uint8Array(reader.readAsArrayBuffer(file.slice(start, end))),
  };
}

/** Makes this Web Worker a reader of files. @param {(url: URL) => Promise<BufferSource>} read fetches the wasm */
export const readInWorker = (read) => serveReading(self, read, open);
