// A Web Worker that is one of an engine's threads.
import { help } from './helper-loop.js';

self.onmessage = ({ data }) => help(data, () => postMessage(true)).catch(() => postMessage(false));
