// What the Lab shows of a single run.
import { html, nothing } from 'lit/html.js';
import { taskOf } from '../../runs/run.js';
import { codeDots, codeMap } from '../../widgets/code-map.js';
import { errorCard, stagesCard } from '../../widgets/curves.js';
import { quietButton } from '../../widgets/inputs.js';
import { bySize, card, columns } from '../../widgets/layout.js';
import { mistakeCards } from '../../widgets/mistakes.js';
import { chartCard, legend } from '../../widgets/plot.js';
import { restorationStrips, shownExamples } from '../../widgets/restorations.js';
import { saveFile } from '../../widgets/save.js';
import { datedScore, scoreFigures } from '../../widgets/scores.js';
import { layerFilters, stageHourglass } from '../../widgets/stack.js';
import { openModelButton } from './files.js';
import { generatingCards } from './generating.js';

/** @import { LessonState } from '../../lessons/state.js' */
/** @import { Run } from '../../runs/run.js' */

/** @param {LessonState} state @param {Run} run */
function summary(state, run) {
  const save = async () =>
    saveFile('model', 'safetensors', /** @type {Uint8Array<ArrayBuffer>} */ (await run.ask('save')));
  const measure = taskOf(run) === 'reconstruct' ? 'Squared error' : 'Error';
  const label =
    run.recipe?.data?.set === 'points'
      ? `${measure} on the training points`
      : `Test ${measure.toLowerCase()}`;
  const figures = scoreFigures(
    run,
    label,
    /** @type {const} */ ([
      ['Validation', 'validation'],
      ['Damaged', 'corrupted'],
      ['Probe on the code', 'probe'],
      ['Probe on the pixels', 'pixel_probe'],
    ])
      .filter(([, part]) => run.progress?.result?.[part])
      .map(([name, part]) => [name, datedScore(run, part)]),
  );
  return card('The model', [stageHourglass(run), figures], {
    tools: [
      openModelButton(state),
      run.isOpen && !run.host?.death ? quietButton('Save model', save) : nothing,
    ],
  });
}

/** The pictures that suit this run. @param {Run} run */
function pictures(run) {
  const { outline, recipe, stage } = run;
  if (!outline?.images || !recipe?.layers || !stage) return nothing;
  const [depth, across] = [recipe.layers.length, bySize(7, 16)];
  const isClassifier = taskOf(run) === 'classify';
  const trained = stage.kind === 'pretrain' ? stage.frozen + 1 : depth;
  const noise = !isClassifier && recipe.finetune ? recipe.finetune.corruption : recipe.layers[0]?.corruption;
  const digits = () =>
    card(
      `Reconstructions of ${shownExamples(run)}`,
      restorationStrips(run.peek('restorations', [trained, across, noise], 'digits'), across, run.hasStarted),
    );
  return [
    layerFilters(run, depth),
    (recipe.pretrain || !isClassifier) && run.peek('hasStack', []) ? digits() : nothing,
    isClassifier ? mistakeCards(run) : codeCard(run),
  ];
}

/** A code of two numbers is drawn over what the decoder makes of each place, and a wider one is projected. @param {Run} run */
function codeCard(run) {
  const { layers = [], finetune } = run.recipe ?? {};
  const units = layers.at(-1)?.units ?? 0;
  if (units < 2 || finetune?.diffusion) return nothing;
  const marks = codeDots(run);
  const caption = `Where the ${shownExamples(run)} land.`;
  if (units === 2)
    return card('The code map', html`<div class="code-map">${codeMap(run)}</div>${legend(marks)}`, {
      caption,
    });
  const [x, y] = ['First', 'Second'].map((order) => ({ label: `${order} principal component` }));
  return chartCard(
    'The code map',
    { x, y, marks, shape: 'tall' },
    `${caption} These are the two directions in which the ${units} codes vary most.`,
  );
}

/** @param {LessonState} state @param {Run} run */
export const runCards = (state, run) => [
  summary(state, run),
  generatingCards(state, run),
  columns(stagesCard(run), errorCard([run])),
  pictures(run),
];
