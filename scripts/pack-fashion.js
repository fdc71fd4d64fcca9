// Writes www/data/fashion from the original Fashion-MNIST. Usage: node scripts/pack-fashion.js [FOLDER]
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { dataFiles, dialReader } from '../js/api/node/platform.js';
import { readFiles } from '../js/engine/reading.js';
import { fromRoot, main } from './shell.js';

const ITEMS = 10_000;
const NAMES = ['train', 't10k'].flatMap((set) => [
  `${set}-images-idx3-ubyte.gz`,
  `${set}-labels-idx1-ubyte.gz`,
]);
const CLASSES = [
  'T-shirt/top',
  'Trouser',
  'Pullover',
  'Dress',
  'Coat',
  'Sandal',
  'Shirt',
  'Sneaker',
  'Bag',
  'Ankle boot',
];

/** @param {Buffer} idx */
function firstItems(idx) {
  const header = 4 + 4 * idx.readUInt8(3);
  const first = idx.subarray(0, header + ((idx.length - header) / idx.readUInt32BE(4)) * ITEMS);
  first.writeUInt32BE(ITEMS, 4);
  return first;
}

await main(async () => {
  const [from, to] = [process.argv[2] ?? '/usr/share/datasets/fashion-mnist', fromRoot('www/data/fashion')];
  mkdirSync(to, { recursive: true });
  /** @type {Record<string, number>} */
  const bytes = {};
  for (const name of NAMES) {
    const packed = gzipSync(firstItems(gunzipSync(readFileSync(join(from, name)))), { level: 9 });
    writeFileSync(join(to, `fashion-${name}`), packed);
    bytes[`fashion-${name}`] = packed.length;
  }
  const { summary } = await readFiles(dialReader, await dataFiles([to]), {}, 'read');
  const set = { fingerprint: summary.fingerprint, classNames: CLASSES, bytes };
  writeFileSync(join(to, 'set.json'), `${JSON.stringify(set, null, 2)}\n`);
});
