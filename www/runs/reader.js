// The worker that reads files in the page.
import { readInWorker } from '../../js/engine/web-reader.js';
import { readWasm } from '../hosting/read-wasm.js';

readInWorker(readWasm);
