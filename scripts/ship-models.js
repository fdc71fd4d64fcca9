// Trains the models that the page ships, into www/models/.
// Usage: node scripts/ship-models.js [reader] [plain] [denoiser]
import { mkdirSync, writeFileSync } from 'node:fs';
import { train } from '../js/api/index.js';
import { readPreset } from '../js/api/node/presets.js';
import { varyTop } from '../www/lessons/experiments/vary.js';
import { engine } from './engine.js';
import { fail, fromRoot, main } from './shell.js';

/** @type {Record<string, number>} */
const MASKED_PERCENT = { plain: 0, denoiser: 20 };

/** @param {string} name */
function filters(name) {
  const corruption = { kind: /** @type {const} */ ('mask'), level: MASKED_PERCENT[name] / 100 };
  return JSON.stringify(varyTop(JSON.parse(readPreset('filters')), { corruption }));
}

/** @type {Record<string, string>} */
const RECIPES = { reader: readPreset('reader'), plain: filters('plain'), denoiser: filters('denoiser') };

await main(async () => {
  const names = process.argv[2] ? process.argv.slice(2) : Object.keys(RECIPES);
  const unknown = names.find((name) => !Object.hasOwn(RECIPES, name));
  if (unknown) fail(`There is no model "${unknown}". Choose from: ${Object.keys(RECIPES).join(', ')}.`);
  mkdirSync(fromRoot('www/models'), { recursive: true });
  for (const name of names) {
    const trained = await train(RECIPES[name]);
    const { recipe, ...figures } = trained.result;
    console.log(name, JSON.stringify(figures));
    // The pad needs only the classifier to open, so the stack is a download of its own.
    const model = engine.Model.load(await trained.model.save());
    const files = recipe.finetune
      ? { [name]: model.classifierAlone(), [`${name}-stack`]: model.stackAlone() }
      : { [name]: model };
    for (const [file, part] of Object.entries(files)) {
      writeFileSync(fromRoot('www/models', `${file}.safetensors`), part.save(true));
    }
  }
});
