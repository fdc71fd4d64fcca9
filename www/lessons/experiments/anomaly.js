import oddOneOut from '../../presets/odd-one-out.json' with { type: 'json' };
import { fixed, numbers } from '../../widgets/format.js';
import { asRecipe, needsLabels } from './experiment.js';
import { vary } from './vary.js';

const CLASSES = [...Array(10).keys()];

/** @type {import('./experiment.js').Design} */
export default {
  declines: needsLabels,
  controls: {
    without: {
      kind: 'choice',
      label: 'Never shown',
      options: numbers(CLASSES),
      initial: 0,
      reworded: ({ classes, names }) => ({
        label: 'Class never shown',
        options: CLASSES.slice(0, classes).map((label) => [label, names?.[label] ?? `${label}`]),
      }),
    },
  },
  runs: ({ without }, { classes }) => [
    {
      name: `Without ${without % classes}`,
      recipe: vary(asRecipe(oddOneOut), { data: { leave_out: [without % classes] } }),
    },
  ],
  statesTrivial: true,

  async conclude({ arms: [{ run }], made, data }) {
    const { auc = Number.NaN, isOdd = new Uint8Array() } = (await run.ask('anomalies')) ?? {};
    const odd = isOdd.reduce((sum, one) => sum + one, 0);
    const name =
      (data.names ?? run.recipe?.data?.class_names)?.[made.without % data.classes] ??
      made.without % data.classes;
    if (!(auc >= 0))
      return `The test set lacks one of the two kinds of ${data.item}, so nothing can be concluded.`;
    // Twice the spread that the area has by chance (Mann and Whitney).
    const luck = 2 * Math.sqrt((isOdd.length + 1) / (12 * odd * (isOdd.length - odd)));
    const verdict =
      Math.abs(auc - 0.5) < luck
        ? 'That is no better than chance'
        : auc < 0.5
          ? 'It fails: that is worse than chance'
          : auc > 0.85
            ? 'It notices them well'
            : 'It notices them only weakly';
    return `An unseen “${name}” had a larger error than a familiar ${data.item} ${fixed(100 * auc, 0)}% of the time. A coin would give 50%. ${verdict}.`;
  },
};
