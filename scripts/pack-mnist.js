// Splits the four original MNIST files into the gzipped IDX shards in www/data.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { fail, fromRoot, main, which } from './shell.js';

const SHARD_ITEMS = 10_000;
/** Every first visit waits for this one. */
const LANDING_FILE = 'train-0-images.idx.gz';
const SHA256 = {
  'train-images-idx3-ubyte': 'ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db',
  'train-labels-idx1-ubyte': '65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5',
  't10k-images-idx3-ubyte': '0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7',
  't10k-labels-idx1-ubyte': 'ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2',
};

/**
 * An IDX file is four magic bytes, the last of which counts the dimensions, then one big-endian u32 for
 * each dimension, then the items.
 * @param {Buffer} idx
 */
function split(idx) {
  const header = Buffer.from(idx.subarray(0, 4 + 4 * idx.readUInt8(3)));
  const items = idx.subarray(header.length);
  const length = idx.readUInt32BE(4) / SHARD_ITEMS;
  const bytes = items.length / length;
  header.writeUInt32BE(SHARD_ITEMS, 4);
  return Array.from({ length }, (_, i) =>
    Buffer.concat([header, items.subarray(i * bytes, (i + 1) * bytes)]),
  );
}

/** Zopfli is slow, but its gzip is 5% smaller. It reads only from a file. @param {Buffer} bytes */
function zopfli(bytes) {
  const draft = fromRoot('www/data/draft.idx');
  writeFileSync(draft, bytes);
  try {
    return execFileSync('zopfli', ['--i5', '-c', draft], { maxBuffer: bytes.length });
  } finally {
    rmSync(draft);
  }
}

await main(() => {
  if (!which('zopfli')) fail('zopfli is missing: install it (on Debian: `sudo apt install zopfli`).');
  const folder = process.argv[2] ?? fail('Usage: node scripts/pack-mnist.js FOLDER_WITH_THE_MNIST_FILES');
  const originals = Object.entries(SHA256).map(([name, sum]) => {
    const idx = readFileSync(join(folder, name));
    if (createHash('sha256').update(idx).digest('hex') !== sum) fail(`${name} has the wrong SHA-256 sum.`);
    return { name, idx };
  });

  /** @type {Record<string, number>} */
  const sizes = {};
  for (const { name, idx } of originals) {
    const [set, part] = name.split('-');
    for (const [i, shard] of split(idx).entries()) {
      const file = `${set === 'train' ? `train-${i}` : 'test'}-${part}.idx.gz`;
      const packed = file === LANDING_FILE ? zopfli(shard) : gzipSync(shard, { level: 9 });
      writeFileSync(fromRoot('www/data', file), packed);
      sizes[file] = packed.length;
    }
  }
  writeFileSync(fromRoot('www/data/sizes.json'), `${JSON.stringify(sizes, null, 2)}\n`);
});
