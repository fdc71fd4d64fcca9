// The driver's worker in Node.
import { readFile } from 'node:fs/promises';
import { parentPort } from 'node:worker_threads';
import { serve } from '../../engine/serve.js';
import { startHelper } from './start-helper.js';

serve(/** @type {any} */ (parentPort), [(url) => readFile(url), startHelper], setImmediate);
