// A Node worker that is one of an engine's threads.
import { parentPort, workerData } from 'node:worker_threads';
import { help } from '../../engine/helper-loop.js';

await help(workerData, () => parentPort?.postMessage(true));
