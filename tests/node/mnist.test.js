import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';

const folder = new URL('../../www/data/', import.meta.url);
const read = (name) => readFileSync(new URL(name, folder));
const train = [0, 1, 2, 3, 4, 5].map((i) => `train-${i}`);

for (const [original, shards, part, headerBytes] of [
  ['train-images-idx3-ubyte', train, 'images', 16],
  ['train-labels-idx1-ubyte', train, 'labels', 8],
  ['t10k-images-idx3-ubyte', ['test'], 'images', 16],
  ['t10k-labels-idx1-ubyte', ['test'], 'labels', 8],
]) {
  test(`the shards join into ${original}, by its documented sum`, () => {
    const files = shards.map((shard) => gunzipSync(read(`${shard}-${part}.idx.gz`)));
    const header = Buffer.from(files[0].subarray(0, headerBytes));
    assert.equal(header.readUInt32BE(4), 10_000);
    for (const file of files) assert.deepEqual(file.subarray(0, headerBytes), header);

    header.writeUInt32BE(10_000 * files.length, 4);
    const joined = Buffer.concat([header, ...files.map((file) => file.subarray(headerBytes))]);
    const [, sum] = String(read('README.md')).match(`(\\w{64})  ${original}`);
    assert.equal(createHash('sha256').update(joined).digest('hex'), sum);
  });
}

test('sizes.json holds the size of every shard', () => {
  const shards = readdirSync(folder).filter((name) => name.endsWith('.gz'));
  const sizes = Object.fromEntries(shards.map((name) => [name, read(name).length]));
  assert.deepEqual(JSON.parse(read('sizes.json')), sizes);
});
