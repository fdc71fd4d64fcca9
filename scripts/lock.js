// Lets one process at a time do something.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';

/** @param {string} file @returns {boolean} whether this process now holds it */
function take(file) {
  try {
    writeFileSync(file, `${process.pid}`, { flag: 'wx' });
    return true;
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EEXIST') throw error;
  }
  try {
    // Signal 0 only asks whether the holder is alive.
    process.kill(Number(readFileSync(file, 'utf8')) || Number.NaN, 0);
    return false;
  } catch {
    rmSync(file, { force: true });
    return take(file);
  }
}

/** @param {string} file @param {() => Promise<void>} work */
export async function withLock(file, work) {
  mkdirSync(dirname(file), { recursive: true });
  if (!take(file)) {
    console.error(`Waiting for another build to end. If there is none, delete ${file}.`);
    while (!take(file)) await setTimeout(500);
  }
  await work().finally(() => rmSync(file, { force: true }));
}
