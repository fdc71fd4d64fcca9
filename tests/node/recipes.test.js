import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { presetNames, readPreset } from '../../js/api/node/presets.js';
import { engine } from '../../scripts/engine.js';
import { generativeTable, resultsTable } from '../../scripts/results-table.js';
import { groupsOf } from '../../www/views/lab/fields.js';
import { readValues } from '../../www/views/lab/values.js';

const text = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const filled = (recipe) => JSON.parse(engine.outline(recipe).recipe);

test('the reference has every field of a recipe', () => {
  const fields = groupsOf(1).flatMap((group) => Object.keys(group.fields));
  assert.ok(fields.includes('top_k.start'));
  const reference = text('docs/recipes.md');
  assert.deepEqual(
    fields.filter((path) => !new RegExp(`[\`.]${path.split('.').at(-1)}\``).test(reference)),
    [],
  );
});

test('every preset is valid and listed in the reference', () => {
  for (const name of presetNames()) {
    assert.ok(engine.outline(readPreset(name)).stages.length > 0, name);
    assert.ok(text('docs/recipes.md').includes(`\`${name}\``), name);
  }
});

test('the recorded results are those of the presets as they stand, and the docs quote them', () => {
  const results = JSON.parse(text('www/results/reproduction.json'));
  assert.equal(Object.keys(results).length, 12);
  for (const [name, { recipe }] of Object.entries(results))
    assert.deepEqual(recipe, filled(readPreset(name)), name);
  for (const table of [resultsTable, generativeTable])
    assert.ok(text('docs/results.md').includes(table(results)));
});

test('the values of a sweep are read as typed, and a comma that may be inside a number is asked about', () => {
  for (const text of ['0, 0.1, 0.3', '0,0.1,0.3', '0 0.1; 0.3', ' 0, 0.1,0.3, 0.3'])
    assert.deepEqual(readValues(text), { list: ['0', '0.1', '0.3'] });
  assert.deepEqual(readValues('10,20,50').list, ['10', '20', '50']);
  for (const text of ['0,1; 0,3', '0,1 0,3', '0,1, 0,3', '0,5', '0,1,0,3', '1,000', '500, 1,000'])
    assert.match(readValues(text).doubt ?? text, /comma/);
});
