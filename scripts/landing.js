// Trains the landing view's pair and saves their first filters, which the page shows until it is asked to train.
// Usage: node scripts/landing.js
import { writeFileSync } from 'node:fs';
import { readPreset } from '../node/presets.js';
import { train } from '../node/train.js';
import { varyTop } from '../www/lessons/vary.js';
import { fromRoot } from './shell.js';

for (const level of [0, 20]) {
  const recipe = varyTop(JSON.parse(readPreset('filters')), {
    corruption: { kind: 'mask', level: level / 100 },
  });
  const { model } = await train(JSON.stringify(recipe));
  for (const scaling of /** @type {const} */ (['min-max', 'unit-norm'])) {
    writeFileSync(
      fromRoot(`www/results/filters-${level}-${scaling}.bin`),
      model.filters(1, 100, scaling).tiles.pixels,
    );
  }
  console.log(`${level}%: smoothness ${model.smoothness().toFixed(3)}`);
}
