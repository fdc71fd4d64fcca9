import { html } from 'lit/html.js';
import rates from '../results/rates.json';
import { compare, percent, whole } from '../widgets/format.js';
import { numbers } from '../widgets/inputs.js';
import { card, seriesColor, swatch, table } from '../widgets/layout.js';
import { chartCard } from '../widgets/plot.js';
import { preset } from './presets.js';
import { ARMS, armRecipe, LABELS } from './pretraining-arms.js';
import { needsLabels, upTo } from './wording.js';

/** @import { Lesson, Settings } from '../app/lesson.js' */
/** @import { Run } from '../engine/run.js' */
/** @import { Mark } from '../widgets/marks.js' */

const SEEDS = [1, 2, 3];

/** @param {Settings} settings @param {string} arm @returns {number} */
const rateOf = ({ task, labels }, arm) => /** @type {any} */ (rates)[task][labels][arm];

/** Each arm's finished scores, lowest error first. @param {Run[]} runs */
const scoresByArm = (runs) =>
  ARMS.map((arm) =>
    runs
      .flatMap(({ name, score }) => (name.startsWith(arm) && score ? [score] : []))
      .sort((a, b) => a.error - b.error),
  );

/** Fewer than were asked for, if the data has no more. @param {Run[]} runs @param {Settings} made */
const labelsOf = ([run], made) => whole(run.recipe?.data?.labels ?? made.labels);

/** @template T @param {T[]} sorted @returns {T | undefined} */
const middle = (sorted) => sorted[Math.floor(sorted.length / 2)];

/** @type {Lesson} */
export default {
  question: 'Does pre-training really help?',
  declines: (data, { task }) =>
    needsLabels(data) ??
    (task === 'transfer' && data.classes < 3
      ? 'Learning on some classes and using others needs three or more, so this shows MNIST.'
      : undefined),
  text: (data) => [
    `The same network of three sigmoid layers starts from random weights, from plain autoencoders, or from denoising ones, which see up to ${upTo(10_000, data)} without labels. Then only a few labels are handed out.`,
    `To be fair, every run gets the same number of fine-tuning updates, and each start has its own rate, chosen on ${data.fingerprint ? 'MNIST, so it may not be the best for your images' : 'validation digits'}. Three seeds show how much is luck.`,
    `Expect the gain to shrink as labels grow.${data.fingerprint ? '' : ' The next lesson has the same comparison with 50,000 of them.'}`,
  ],
  formula: ['θ_0 = argmin L ( x , r ( x~ ) )', 'θ ← θ − α ∇ J_labels'],
  controls: {
    labels: {
      kind: 'slider',
      label: 'Labelled digits',
      options: numbers(LABELS, whole),
      initial: 1000,
      reworded: () => ({ label: 'Labelled images', options: numbers(LABELS, whole) }),
    },
    task: {
      kind: 'choice',
      label: 'Digits',
      options: [
        ['all', 'All ten'],
        ['transfer', 'Learn on 5–9, use on 0–4'],
      ],
      initial: 'all',
      reworded: () => ({
        label: 'Classes',
        options: [
          ['all', 'All'],
          ['transfer', 'Learn on half, use on the rest'],
        ],
      }),
    },
  },
  loading: { isPatient: true },
  runs: (settings, { classes }) =>
    ARMS.flatMap((arm) =>
      SEEDS.map((seed) => ({
        name: `${arm}, run ${seed}`,
        recipe: {
          ...armRecipe(preset('few-labels'), {
            arm,
            task: settings.task,
            labels: settings.labels,
            rate: rateOf(settings, arm),
            classes,
          }),
          seed,
        },
      })),
    ),

  figure({ runs, made }) {
    const arms = scoresByArm(runs);
    /** @type {Mark[]} */
    const marks = arms.map((scores, index) => ({
      kind: 'line',
      name: ARMS[index],
      color: seriesColor(index),
      size: 6,
      points: scores.map(({ error }) => [index, 100 * error]),
    }));
    const ticks = ARMS.map((arm, index) => /** @type {[number, string]} */ ([index, arm]));
    const rows = arms.map((scores, index) => [
      html`${swatch(seriesColor(index))}${ARMS[index]}`,
      ...[scores[0], middle(scores), scores.at(-1)].map((score) => percent(score?.error)),
      rateOf(made, ARMS[index]),
    ]);
    return [
      chartCard(
        `Test error with ${labelsOf(runs, made)} labels`,
        {
          x: { label: 'Starting weights', domain: [-0.5, 2.5], ticks },
          y: { label: 'Error (%)' },
          marks,
          empty: 'Each finished run adds a dot',
        },
        'One dot for each seed. Lower is better; the axis does not start at zero.',
      ),
      card('The spread', table(['Start', 'Best', 'Middle', 'Worst', 'Rate (precomputed)'], rows)),
    ];
  },

  conclude({ runs, made }) {
    const [random, plain, denoising] = scoresByArm(runs);
    /** A gap counts only if the seeds do not overlap and the test set can resolve it. @param {typeof random} arm @param {typeof random} rival */
    function against(arm, rival) {
      const same = 'no clear difference';
      const isApart = arm[2].error < rival[0].error || rival[2].error < arm[0].error;
      return isApart
        ? compare(arm[1], rival[1], { lower: 'a clear gain', higher: 'a clear loss', same })
        : same;
    }
    return `With ${labelsOf(runs, made)} labels, a random start misread ${percent(random[1].error)} in the middle of three runs. Plain autoencoders gave ${percent(plain[1].error)}: ${against(plain, random)}. Denoising gave ${percent(denoising[1].error)}: ${against(denoising, random)} against the random start, and ${against(denoising, plain)} against the plain.`;
  },
};
