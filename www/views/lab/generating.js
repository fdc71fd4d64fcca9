// The Lab's pictures of a model that generates.
import { termsCard } from '../../widgets/curves.js';
import { quietButton } from '../../widgets/inputs.js';
import { bySize, card, keyFigures } from '../../widgets/layout.js';
import { datedScore } from '../../widgets/scores.js';
import { tileGrid } from '../../widgets/tiles.js';

/** @import { LessonState } from '../../lessons/state.js' */
/** @import { Run } from '../../runs/run.js' */

/** The share of the training time that samples may take. */
const SHARE = 0.02;

/** @param {LessonState} state @param {Run} run */
export function generatingCards(state, run) {
  const { diffusion, variational } = run.recipe?.finetune ?? {};
  if (!(diffusion || variational) || run.stage?.kind !== 'finetune') return [];
  const [across, seed] = [bySize(10, 20), state.display.draw ?? 1];
  const tiles = run.peek('sample', [{ count: 40, seed }], 'samples', SHARE)?.images;
  const samples = card('Samples', tileGrid('Samples', { tiles, across, down: 40 / across }, 'samples'), {
    tools: quietButton('Draw again', () => state.show({ draw: seed + 1 })),
  });
  const terms = keyFigures([
    ['−ELBO on the test set', datedScore(run, 'negative_elbo')],
    ['Rebuilding', datedScore(run, 'rebuilding')],
    ['KL', datedScore(run, 'kl')],
  ]);
  return [samples, variational ? termsCard(run, { reconstruction: 'Rebuilding', kl: 'β × KL' }, terms) : ''];
}
