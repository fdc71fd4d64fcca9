// Chooses each arm's fine-tuning rate for the pre-training lesson, on validation digits, into www/results/rates.json.
// Usage: node scripts/tune-rates.js
import { writeFileSync } from 'node:fs';
import { readPreset } from '../node/presets.js';
import { train } from '../node/train.js';
import { ARMS, armRecipe, LABELS, TASKS } from '../www/lessons/pretraining-arms.js';
import { vary } from '../www/lessons/vary.js';
import { fromRoot } from './shell.js';

const RATES = [0.03, 0.1, 0.3, 1, 3, 10];
const START = 3;
const base = vary(JSON.parse(readPreset('few-labels')), { data: { validation: 10_000 } });

/** Walks along RATES while the error falls. @param {(rate: number) => Promise<number>} errorAt */
async function bestRate(errorAt) {
  let [best, least] = [START, await errorAt(RATES[START])];
  for (const direction of [1, -1]) {
    for (let index = START + direction; index in RATES && index === best + direction; index += direction) {
      const error = await errorAt(RATES[index]);
      if (error < least) [best, least] = [index, error];
    }
  }
  return { rate: RATES[best], error: least };
}

/** @type {Record<string, Record<number, Record<string, number>>>} */
const rates = {};
for (const task of /** @type {(keyof typeof TASKS)[]} */ (Object.keys(TASKS))) {
  rates[task] = Object.fromEntries(LABELS.map((labels) => [labels, {}]));
  for (const arm of ARMS) {
    const whole = armRecipe(base, { arm, task, labels: LABELS[0], rate: 1 });
    const alone = vary(whole, { finetune: undefined, data: { labels: undefined } });
    const from = whole.pretrain && (await train(JSON.stringify(alone))).model;
    for (const labels of LABELS) {
      const { rate, error } = await bestRate(async (rate) => {
        const { progress, model } = await train(
          JSON.stringify(armRecipe(base, { arm, task, labels, rate })),
          { from },
        );
        model.free();
        return progress.result?.validation?.error ?? 1;
      });
      rates[task][labels][arm] = rate;
      console.log(
        `${task}, ${arm}, ${labels} labels: rate ${rate}, validation error ${(100 * error).toFixed(2)}%`,
      );
    }
  }
}
writeFileSync(fromRoot('www/results/rates.json'), `${JSON.stringify(rates)}\n`);
