// Trains the models that the page ships, into www/models/. Usage: node scripts/ship-models.js [reader] [plain] [denoiser]
import { mkdirSync, writeFileSync } from 'node:fs';
import { readPreset } from '../node/presets.js';
import { summarise, train } from '../node/train.js';
import { fail, fromRoot, main } from './shell.js';

/** The `filters` preset with this share of its input masked. @param {number} level */
function filters(level) {
  const recipe = JSON.parse(readPreset('filters'));
  recipe.layers[0].corruption.level = level;
  return JSON.stringify(recipe);
}

/** @type {Record<string, string>} */
const RECIPES = { reader: readPreset('reader'), plain: filters(0), denoiser: filters(0.2) };

await main(async () => {
  const names = process.argv[2] ? process.argv.slice(2) : Object.keys(RECIPES);
  const unknown = names.find((name) => !Object.hasOwn(RECIPES, name));
  if (unknown) fail(`There is no model "${unknown}". Choose from: ${Object.keys(RECIPES).join(', ')}.`);
  mkdirSync(fromRoot('www/models'), { recursive: true });
  for (const name of names) {
    const outcome = await train(RECIPES[name]);
    if (outcome.progress.failure) fail(`${name}: ${outcome.progress.failure}`);
    const { recipe, ...figures } = summarise(outcome);
    console.log(name, JSON.stringify(figures));
    // The pad needs only the classifier to open, so the stack is a download of its own.
    const { model } = outcome;
    const files = recipe.finetune
      ? { [name]: model.classifierAlone(), [`${name}-stack`]: model.stackAlone() }
      : { [name]: model };
    for (const [file, part] of Object.entries(files)) {
      writeFileSync(fromRoot('www/models', `${file}.safetensors`), part.save(true));
    }
  }
});
