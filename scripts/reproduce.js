// Runs presets to the end and records them in www/results/reproduction.json, from which the page and
// docs/results.md take their figures. Usage: npm run reproduce [preset ...]

import { reproduce } from './results.js';
import { fail, main } from './shell.js';
import { buildWasm } from './wasm.js';

/** The seeds on which each preset is reported. */
const SEEDS = {
  'thesis-logistic': [1],
  'thesis-network': [1],
  'thesis-stacked': [1],
  'thesis-control': [1],
  classic: [1, 2, 3],
  quick: [1, 2, 3],
  fast: [1, 2, 3],
  best: [1, 2, 3],
  diffusion: [1, 2, 3],
  vae: [1, 2, 3],
  'vae-reference': [1, 2, 3],
  inpainting: [1, 2, 3],
};

await main(async () => {
  const asked = process.argv.slice(2);
  const unknown = asked.find((name) => !(name in SEEDS));
  if (unknown) fail(`There is no result for "${unknown}". Choose from: ${Object.keys(SEEDS).join(', ')}.`);
  buildWasm();
  for (const [name, seeds] of Object.entries(SEEDS)) {
    if (asked.length === 0 || asked.includes(name)) await reproduce(name, seeds);
  }
});
