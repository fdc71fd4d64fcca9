// The driver's worker in the page.
import { serveInWorker } from '../../js/engine/web-worker.js';
import { readWasm } from '../hosting/read-wasm.js';

serveInWorker(readWasm);
