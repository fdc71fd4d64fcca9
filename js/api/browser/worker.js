// The driver's worker in a user's own page.
import { fetchWhole } from '../../engine/fetching.js';
import { serveInWorker } from '../../engine/web-worker.js';

serveInWorker(fetchWhole);
