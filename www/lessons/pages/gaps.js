import { html } from 'lit/html.js';
import { lossCard } from '../../widgets/curves.js';
import { eraser } from '../../widgets/eraser.js';
import { fixed } from '../../widgets/format.js';
import { flowOf, hourglass } from '../../widgets/hourglass.js';
import { choice, quietButton } from '../../widgets/inputs.js';
import { bySize, captioned, card, fitted, mainFigure, pane } from '../../widgets/layout.js';
import { shownExamples } from '../../widgets/restorations.js';
import { oneTile, strips } from '../../widgets/tiles.js';
import design, { HOLE_NAMES, holeOf } from '../experiments/gaps.js';
import { anotherButton, specimenOf } from '../specimens.js';

/** @import { Lesson, LessonState } from '../state.js' */

const SHOWN = 6;

/** The hole that was chosen, or what the visitor has rubbed out since. @param {LessonState} state @returns {Uint8Array} */
const erasedOf = ({ display, data }) =>
  display.erased?.length === data.side ** 2 ? display.erased : holeOf(display.hole || 'Band', data.side);

/** @param {LessonState} state */
function figure(state) {
  const { runs, display, data } = state;
  const [specimen, erased] = [specimenOf(state), erasedOf(state)];
  const flows = runs.map((run) => flowOf(run, { specimen, feed: { erased } }));
  const pictures = captioned([
    [
      html`<b>What they are shown</b><br />Rub to erase more`,
      eraser(specimen?.tiles, erased, (erased) => state.show({ erased, hole: '' })),
    ],
    ...runs.map(
      (run, arm) =>
        /** @type {[unknown, unknown]} */ ([
          html`<b>${run.name} in training</b><br />Error in the hole: ${fixed(flows[arm]?.holeError, 1)}`,
          oneTile(`${run.name}: the repair`, flows[arm]?.restored),
        ]),
    ),
  ]);
  const holes = choice(
    'Hole',
    HOLE_NAMES.map((name) => [name, name]),
    display.hole,
    (hole) => state.show({ hole, erased: undefined }),
    true,
  );
  const none = quietButton('No hole', () => state.show({ hole: '', erased: new Uint8Array(data.side ** 2) }));
  return mainFigure('Rub out any part', [pane(1, '', fitted(2.6, pictures))], {
    tools: [holes, none, anotherButton(state)],
  });
}

/** @param {LessonState} state */
function moreCard({ runs, display, data }) {
  const hole = holeOf(display.hole || 'Band', data.side);
  const tiles = runs[0].peek('examples', [[...Array(2 * SHOWN).keys()].map((index) => index + 1)]);
  const damaged = tiles && Uint8Array.from(tiles.pixels, (ink, at) => (hole[at % hole.length] ? 0 : ink));
  const rows = runs.map(
    (run) => /** @type {const} */ ([run.name, damaged && run.peek('rebuild', [damaged], 'more')]),
  );
  return card(
    `More ${shownExamples(runs[0])}`,
    strips([['Whole', tiles], ['Shown', tiles, hole], ...rows], bySize(SHOWN, 2 * SHOWN)),
  );
}

/** @type {Lesson} */
export default {
  ...design,
  text: ({ item }) => [
    `Cover part of a ${item === 'digit' ? 'digit' : 'picture'}, and you still know what is there. A denoising autoencoder that has only met scattered blank pixels does not: it could always fill them from their neighbours.`,
    'Hide whole patches in training, and that shortcut is gone. These two networks are the same, and lose the same share of their input. Only the shape of the damage differs.',
  ],
  guess: 'Will a model that repairs half of all pixels manage a band of under a third?',
  machine: (state) =>
    hourglass(state.runs[1], {
      specimen: specimenOf(state),
      feed: { erased: erasedOf(state) },
      focus: 'noise',
      remark: 'The damage comes in whole patches.',
    }),
  formula: ['J = mean L ( x , g ( f ( m ⊙ x ) ) )'],
  symbols: {
    x: ['input', 'the input'],
    m: ['noise', 'a mask of 0s and 1s'],
    '⊙': ['input', 'times, pixel by pixel'],
    f: ['encoder', 'the encoder'],
    g: ['decoder', 'the decoder'],
    L: ['loss', 'the loss of one image'],
    J: ['loss', 'its mean'],
  },
  why: 'A model learns the cheapest trick that its training allows. In the middle of a hole, only knowing the whole shape helps.',
  today:
    'Masked autoencoders hide three quarters of a photograph’s patches, and are a standard way to pre-train vision transformers. The same task is the “remove object” button of a photo editor.',
  sources: [
    'Pathak and others, Context Encoders: Feature Learning by Inpainting (2016).',
    'He and others, Masked Autoencoders Are Scalable Vision Learners (2021).',
  ],
  display: { hole: 'Band' },
  figure,
  details: (state) => [
    moreCard(state),
    lossCard(state.runs, 'Patches are the harder task, so the higher loss does not mean the worse model.'),
  ],
};
