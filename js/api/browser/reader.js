// The worker that reads files in a user's own page.
import { fetchWhole } from '../../engine/fetching.js';
import { readInWorker } from '../../engine/web-reader.js';

readInWorker(fetchWhole);
