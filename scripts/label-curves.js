// Measures the Pre-training lesson's arms at every number of labels, into www/results/label-curves.json.
// Usage: node scripts/label-curves.js
import { writeFileSync } from 'node:fs';
import { MNIST } from '../js/engine/fingerprint.js';
import { specsOf } from '../www/lessons/experiments/experiment.js';
import design, { ARMS, byArm, LABELS } from '../www/lessons/experiments/pretraining.js';
import { trainOnSharedStack } from './shared-stacks.js';
import { fromRoot } from './shell.js';

/** By task and arm, `[labels, test error]`. @type {Record<string, Record<string, number[][]>>} */
const curves = {};
for (const task of ['all', 'transfer']) {
  curves[task] = Object.fromEntries(ARMS.map((arm) => [arm, []]));
  for (const labels of LABELS) {
    for (const [arm, [{ recipe }]] of byArm(
      specsOf(design, { task, labels, seed: 1, size: 1 }, MNIST),
    ).entries()) {
      const error = (await trainOnSharedStack(JSON.parse(recipe)))?.test?.error ?? Number.NaN;
      curves[task][ARMS[arm]].push([labels, Number(error.toPrecision(4))]);
    }
  }
}
writeFileSync(fromRoot('www/results/label-curves.json'), `${JSON.stringify(curves)}\n`);
