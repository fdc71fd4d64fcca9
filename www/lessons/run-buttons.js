import { html } from 'lit/html.js';
import { compute } from '../runs/pool.js';
import { address } from '../widgets/address.js';
import { showDialog } from '../widgets/dialog.js';
import { quietButton } from '../widgets/inputs.js';

/** @import { LessonState } from './state.js' */

/** @param {LessonState} state */
function openInLab(state) {
  const links = state.specs().map(({ name, recipe }) => ({ name, href: address('lab', { recipe }) }));
  if (links.length === 1) location.hash = links[0].href;
  else
    showDialog(
      'Which run?',
      links.map(({ name, href }) => html`<a class="button" href=${href}>${name}</a>`),
    );
}

/** A new seed, and a way into the Lab. @param {LessonState} state */
export const runButtons = (state) => [
  quietButton(`Seed ${state.settings.seed} ↻`, async () => state.set({ seed: await compute('newSeed') })),
  quietButton('Open in Lab', () => openInLab(state)),
];
