import { fixed, numbers } from '../../widgets/format.js';
import { evenly } from '../../widgets/plane.js';

/** @import { Recipe } from '../../../js/engine/wasm/simd/sdae.js' */

export const PEAKS = [[-1], [0], [1]];
export const MAX_POINTS = 200;
/** Points are repeated up to this many examples, each copy with its own noise, so that batches are full. */
const EXAMPLES = 600;

/** Points as the address holds them: hundredths, as in `-20.35_0.41`. @param {number[][]} points */
export const writePoints = (points) =>
  points.map((point) => point.map((value) => Math.round(100 * value)).join('.')).join('_');
/** @param {string} text */
export const readPoints = (text) =>
  [...text.matchAll(/(-?\d{1,3})\.(-?\d{1,3})/g)]
    .slice(0, MAX_POINTS)
    .map(([, x, y]) => [Number(x) / 100, Number(y) / 100]);
export const RING = writePoints(
  evenly(0.6, 2 * Math.PI - 0.6, 50).map((angle) => [0.9 * Math.cos(angle), 0.9 * Math.sin(angle)]),
);

/** @param {number[][]} points @param {Record<string, any>} settings @returns {Recipe} */
const recipe = (points, { sigma, method }) => ({
  data: {
    set: 'points',
    points: Array(Math.ceil(EXAMPLES / points.length))
      .fill(points)
      .flat(),
  },
  layers: [
    {
      units: 128,
      activation: 'tanh',
      tied: false,
      ...(method === 'noise' ? { corruption: { kind: 'gaussian', level: sigma } } : { jacobian: sigma }),
    },
  ],
  init: { scale: 8 },
  pretrain: { epochs: 1500, batch: 100, optimizer: 'adam', rate: 0.02, schedule: 'linear' },
});

/** @param {number} cosine */
const fit = (cosine) =>
  cosine > 0.9 ? 'follows' : cosine > 0.5 ? 'only roughly follows' : 'does not follow';

/** @type {import('./experiment.js').Design} */
export default {
  declines: () => 'This lesson is about points in a plane, not images.',
  controls: {
    sigma: {
      kind: 'slider',
      label: 'Noise σ',
      options: numbers([0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6]),
      initial: 0.3,
    },
    method: {
      kind: 'choice',
      label: 'Report on',
      options: [
        ['noise', 'Noise'],
        ['jacobian', 'Penalty'],
      ],
      initial: 'noise',
    },
    points: { kind: 'text', initial: RING },
  },
  runs: ({ points, sigma, method }) =>
    [method, method === 'noise' ? 'jacobian' : 'noise'].flatMap((method) =>
      [
        { name: 'Line', points: PEAKS },
        { name: 'Plane', points: readPoints(points) },
      ]
        .filter(({ points }) => points.length > 0)
        .map(({ name, points }) => ({
          name: `${name}, ${method === 'noise' ? 'noise' : 'penalty'}`,
          recipe: recipe(points, { sigma, method }),
        })),
    ),

  async conclude({ arms, made: { sigma, method } }) {
    const found = await Promise.all(
      arms.slice(0, arms.length / 2).map(({ run }) => run.ask('fieldAgreement', sigma)),
    );
    const [near, between] = /** @type {const} */ (['near', 'between']).map((where) =>
      Math.min(1, ...found.flatMap((cosines) => cosines[where] ?? [])),
    );
    const limit =
      method === 'noise'
        ? 'It is taught only where the noise takes its data.'
        : 'The penalty acts only at the data, and matches noise only for small σ.';
    const verdict =
      fit(near) === 'follows' && fit(between) === 'follows'
        ? 'points uphill on the blurred density, as the theory says.'
        : `${fit(near)} the ideal one near the data, ${fit(near) === fit(between) ? 'and' : 'but'} ${fit(between)} it between the points. ${limit}`;
    return `At σ = ${sigma} the field learnt with ${method === 'noise' ? 'noise' : 'the penalty'} ${verdict} Its cosine with the ideal, where 1 is a perfect match, is at least ${fixed(near)} near the data and ${fixed(between)} between.`;
  },
};
