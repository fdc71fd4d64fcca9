// The worker that reads files in Node.
import { accessSync, closeSync, constants, openSync, readSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { parentPort } from 'node:worker_threads';
import { inMemory, serveReading } from '../../engine/serve-reading.js';
import { reasonFor } from './files.js';

/** @param {string} path @param {number} start @param {number} end */
function readPiece(path, start, end) {
  const [file, piece] = [openSync(path, 'r'), new Uint8Array(end - start)];
  try {
    return piece.subarray(0, readSync(file, piece, 0, piece.length, start));
  } finally {
    closeSync(file);
  }
}

/** @param {string | Uint8Array} source @returns {import('../../engine/serve-reading.js').OpenFile} */
function open(source) {
  if (typeof source !== 'string') return inMemory(source);
  try {
    accessSync(source, constants.R_OK);
    return { size: statSync(source).size, read: (start, end) => readPiece(source, start, end) };
  } catch (cause) {
    throw new Error(reasonFor(cause));
  }
}

serveReading(/** @type {any} */ (parentPort), (url) => readFile(url), open);
