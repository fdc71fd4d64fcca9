// Fashion-MNIST, which the site has and fetches only when it is chosen.
import { typed } from '../../js/engine/errors.js';
import { bytes } from '../data/fashion/set.json';
import { readFiles } from './downloads.js';
import { readSet } from './reading.js';

/** @type {Record<string, string>} */
const URLS = import.meta.glob('../data/fashion/*.gz', { query: '?url', import: 'default', eager: true });
const ASSETS = Object.entries(bytes).map(([name, size]) => ({
  name,
  url: URLS[`../data/fashion/${name}`],
  bytes: size,
}));

/** @param {string} fingerprint what the files must give */
export const fetchFashion = (fingerprint) =>
  readFiles(ASSETS, async (contents) => {
    const files = ASSETS.map(({ name }, index) => ({ name, source: new Blob([contents[index]]) }));
    const set = await readSet(files, {});
    if (set.summary.fingerprint !== fingerprint) throw typed('data', 'they hold other images');
    return set;
  });
