// The page's address, which anyone can edit.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { fingerprintIn, pointedAt, subjectOf, unpointed } from '../../js/engine/fingerprint.js';
import { ROUTES, readAddress } from '../../www/app/routes.js';
import { readSettings, writeSettings } from '../../www/lessons/settings.js';
import { address } from '../../www/widgets/address.js';

const FINGERPRINT = '28x28-10-48000-0123456789abcdef';
const options = (...values) => values.map((value) => [value, `${value}`]);
const LESSON = {
  controls: {
    levels: { kind: 'several', options: options(0, 20, 50), initial: [0, 20] },
    rate: { kind: 'slider', options: options(0.001, 0.1, 100), initial: 0.1 },
    recipe: { kind: 'text', initial: '{}' },
  },
};
const text = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.string({ unit: fc.constantFrom(...'#?&=%+/, 0.e-') }),
);
const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 500 });

test('any settings come back from their address', () => {
  const settings = fc.record({
    levels: fc.subarray([0, 20, 50], { minLength: 1 }),
    rate: fc.constantFrom(0.001, 0.1, 100),
    recipe: text,
    seed: fc.integer({ min: 0, max: 2 ** 32 - 1 }),
    size: fc.double({ min: 1e-9, max: 1, noNaN: true }),
    data: fc.constantFrom('', FINGERPRINT),
  });
  holds(fc.constantFrom(...ROUTES), settings, (route, given) => {
    const read = readAddress(
      new URL(address(route.id, writeSettings(LESSON, given)), 'http://localhost').hash,
    );
    assert.equal(read.route, route);
    assert.deepEqual(readSettings(LESSON, read.query), { ...given });
  });
});

test('any address gives settings that the controls can show', () => {
  const name = fc.constantFrom('levels', 'rate', 'recipe', 'seed', 'size', 'data', '__proto__');
  const value = fc.oneof(
    text,
    fc.double().map(String),
    fc.constantFrom('20,7', FINGERPRINT, `${FINGERPRINT}0`),
  );
  holds(text, fc.array(fc.tuple(name, value)), (path, pairs) => {
    const { query } = readAddress(`#/${path}?${pairs.map((pair) => pair.join('=')).join('&')}`);
    const { levels, rate, seed, size, data } = readSettings(LESSON, query);
    assert.ok(levels.length > 0 && levels.every((level) => [0, 20, 50].includes(level)));
    assert.ok([0.001, 0.1, 100].includes(rate) && seed >>> 0 === seed && size > 0 && size <= 1);
    assert.ok(['', FINGERPRINT].includes(data));
  });
});

test('pointing a recipe at data can be undone, and leaves other text for the engine to refuse', () => {
  assert.deepEqual(subjectOf(FINGERPRINT), {
    fingerprint: FINGERPRINT,
    side: 28,
    classes: 10,
    images: 48000,
    item: 'image',
  });
  holds(
    fc.oneof(
      text,
      fc.json(),
      fc.json().map((data) => `{"data":${data}}`),
    ),
    (recipe) => {
      const pointed = pointedAt(recipe, FINGERPRINT);
      assert.equal(fingerprintIn(pointed), pointed === recipe ? '' : FINGERPRINT);
      assert.equal(fingerprintIn(unpointed(pointed)), '');
    },
  );
});
