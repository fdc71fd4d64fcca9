// Chooses the rates of the lessons' arms on validation digits, into www/results/rates.json.
// Usage: node scripts/tune-rates.js [lesson ...]
import { readFileSync, writeFileSync } from 'node:fs';
import { MNIST } from '../js/engine/fingerprint.js';
import { valueAt, withValue } from '../js/engine/recipes.js';
import { vary } from '../www/lessons/experiments/vary.js';
import { trainOnSharedStack } from './shared-stacks.js';
import { fromRoot } from './shell.js';

/** @import { Recipe } from '../js/engine/wasm/simd/sdae.js' */
/** @import { Design, Settings } from '../www/lessons/experiments/experiment.js' */

const FILE = fromRoot('www/results/rates.json');
const LESSONS = ['bottleneck', 'stack', 'table', 'pretraining'];

/** Every combination of a lesson's controls. @param {Design} design */
const everySetting = ({ controls }) =>
  Object.entries(controls).reduce(
    (all, [name, control]) =>
      all.flatMap((settings) =>
        ('options' in control ? control.options : [[control.initial]]).map(([value]) => ({
          ...settings,
          [name]: value,
        })),
      ),
    /** @type {Settings[]} */ ([{}]),
  );

/** @param {Recipe} recipe */
const validationError = async (recipe) => (await trainOnSharedStack(recipe))?.validation?.error ?? Infinity;

/** Doubles or halves each field in turn while the error falls. @param {Recipe} start @param {string[]} fields */
async function tune(start, fields) {
  const later = fields[0].startsWith('head.') ? { finetune: undefined } : {};
  let best = vary(start, { ...later, data: { validation: 10_000 }, measure: { times: 1 } });
  let least = await validationError(best);
  for (const field of fields) {
    const first = valueAt(best, field);
    for (const factor of [2, 0.5]) {
      for (let value = first * factor; valueAt(best, field) === value / factor; value *= factor) {
        const recipe = withValue(best, field, value);
        const error = await validationError(recipe);
        if (error < least) [best, least] = [recipe, error];
      }
    }
  }
  return { values: Object.fromEntries(fields.map((field) => [field, valueAt(best, field)])), error: least };
}

for (const lesson of process.argv[2] ? process.argv.slice(2) : LESSONS) {
  /** @type {Design} */
  const design = (await import(`../www/lessons/experiments/${lesson}.js`)).default;
  const chosen = new Map();
  for (const { recipe, tuned } of everySetting(design).flatMap((settings) => design.runs(settings, MNIST))) {
    if (!tuned || chosen.has(tuned.key)) continue;
    const { values, error } = await tune(/** @type {Recipe} */ (recipe), tuned.fields);
    chosen.set(tuned.key, values);
    console.log(`${tuned.key}: ${JSON.stringify(values)}, validation error ${error.toPrecision(4)}`);
  }
  const others = Object.entries(JSON.parse(readFileSync(FILE, 'utf8'))).filter(
    ([key]) => !key.startsWith(`${lesson} `),
  );
  const lines = [...others, ...chosen].map(([key, values]) => `"${key}": ${JSON.stringify(values)}`).sort();
  writeFileSync(FILE, `{\n${lines.join(',\n')}\n}\n`);
}
