// Pictures and the site's Fashion-MNIST, through the command line and the API.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { loadModel, train } from '../../js/api/index.js';
import { dataFiles, dialReader } from '../../js/api/node/platform.js';
import { readFiles } from '../../js/engine/reading.js';
import { fromRoot } from '../../scripts/shell.js';
import fashion from '../../www/data/fashion/set.json' with { type: 'json' };
import { cli, file, folder, json, read } from '../support/command.js';
import { writePictures } from '../support/pictures.js';

const RECIPE = { layers: [{ units: 4 }], pretrain: { epochs: 1 }, measure: { times: 1 } };
const pictures = writePictures(join(folder, 'shapes'));

test('a folder of pictures is the same data by its path as in Files, and a model takes it at its own size', async () => {
  const paths = readdirSync(pictures, { recursive: true }).filter((path) => path.endsWith('.png'));
  const data = paths.map((path) => new File([readFileSync(join(pictures, path))], path));
  symlinkSync('..', join(pictures, 'ring/up'));
  const flags = ['--data', 'shapes', '--side', '14', '--out', 'model'];
  const { data: fitted } = json('train', file('recipe.json', RECIPE), ...flags).recipe;
  assert.match(fitted.fingerprint, /^14x14-3-/);
  assert.deepEqual(fitted.class_names, ['ring', 'stick', 'swan']);
  for (const given of [data, paths.map((path) => join(pictures, path))]) {
    const { model } = await train(RECIPE, { data: given, read: { side: 14 } });
    assert.equal(model.recipe.data.fingerprint, fitted.fingerprint);
  }
  assert.match(cli('restore', 'model', 'shapes', '--out', 'restored.npy').stderr, /Wrote 90 images/);
  const codes = await (await loadModel(read('model'))).encode({ data: [join(folder, 'restored.npy')] });
  assert.equal(codes.length, 90);
});

test('a JPEG always gives the same pixels, since fingerprints depend on them', async () => {
  const files = await dataFiles([fromRoot('tests/fixtures/colours.jpg')]);
  const { tiles } = await readFiles(dialReader, files, { pictureSide: 4 }, 'readWhole', { set: 'own' });
  assert.deepEqual(
    [...tiles.pixels],
    [90, 95, 99, 102, 59, 79, 96, 114, 118, 138, 155, 173, 118, 122, 125, 129],
  );
});

test('Fashion-MNIST has the fingerprint that the page knows it by', async () => {
  const { summary } = await readFiles(
    dialReader,
    await dataFiles([fromRoot('www/data/fashion')]),
    {},
    'read',
  );
  assert.deepEqual([summary.fingerprint, summary.train, summary.test], [fashion.fingerprint, 10_000, 10_000]);
});
