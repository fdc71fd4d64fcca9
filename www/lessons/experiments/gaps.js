import inpainting from '../../presets/inpainting.json' with { type: 'json' };
import { numbers, scoreText } from '../../widgets/format.js';
import { asRecipe } from './experiment.js';
import { vary } from './vary.js';

/** Each hides the places, from 0 to 1, for which it is true. @type {Record<string, (x: number, y: number) => boolean>} */
const HOLES = {
  Band: (_, y) => y > 10 / 28 && y < 18 / 28,
  Box: (x, y) => Math.max(Math.abs(x - 0.5), Math.abs(y - 0.5)) < 6 / 28,
  Half: (_, y) => y > 0.5,
};
export const HOLE_NAMES = Object.keys(HOLES);

/** @param {string} name @param {number} side */
export const holeOf = (name, side) =>
  Uint8Array.from({ length: side ** 2 }, (_, at) =>
    Number(HOLES[name](((at % side) + 0.5) / side, (Math.floor(at / side) + 0.5) / side)),
  );

/** @type {import('./experiment.js').Design} */
export default {
  declines: ({ side }) =>
    side < 8 ? 'These images are too small to have patches, so this shows MNIST.' : undefined,
  controls: {
    hidden: {
      kind: 'slider',
      label: 'Share hidden in training',
      options: numbers([10, 25, 50, 75], (share) => `${share}%`),
      initial: 50,
    },
  },
  runs: ({ hidden }) =>
    /** @type {const} */ ([
      ['Pixels hidden', 'mask'],
      ['Patches hidden', 'patches'],
    ]).map(([name, kind]) => ({
      name,
      recipe: vary(asRecipe(inpainting), {
        finetune: { corruption: { kind, level: hidden / 100 }, epochs: 12 },
      }),
    })),
  explainsFailure: true,
  statesTrivial: true,

  async conclude({ arms, data, compare }) {
    const [pixels, patches] = await Promise.all(
      arms.map(({ run }) => run.ask('holeError', holeOf('Band', data.side))),
    );
    const verdict = await compare(patches, pixels, {
      lower: 'better than',
      higher: 'worse than',
      same: 'about as well as',
    });
    const [byPatches, byPixels] = [patches, pixels].map(({ score }) => score.trivial?.is_beaten);
    const beaters = byPatches
      ? byPixels
        ? 'both beat'
        : 'only the patch model beats'
      : byPixels
        ? 'only the pixel model beats'
        : 'neither beats';
    return `In a band across each test ${data.item}, the patch model filled the hole ${verdict} the pixel model: an error of ${scoreText(patches.score)} against ${scoreText(pixels.score)}. Filling in the average ${data.item} gives ${scoreText({ ...pixels.score, error: pixels.score.trivial?.error ?? 0 })}, which ${beaters}.`;
  },
};
