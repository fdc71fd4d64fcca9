import { Worker } from 'node:worker_threads';

/** @type {import('../../engine/load.js').StartHelper} */
export const startHelper = (invitation) =>
  new Promise((resolve, reject) => {
    // The program's own flags, such as --input-type, may not suit a worker.
    const worker = new Worker(new URL('./helper.js', import.meta.url), {
      workerData: invitation,
      execArgv: [],
    });
    worker.on('error', reject);
    worker.once('message', (isReady) => {
      // A helper never ends, and must not keep the program alive.
      worker.unref();
      resolve(isReady);
    });
  });
