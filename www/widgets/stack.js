// A stack of layers: which of them is learning, and what each has learnt.

import { html } from 'lit/html.js';
import { taskOf } from '../runs/run.js';
import { liveFilters, WEIGHT_KEY } from './filters.js';
import { percent, whole } from './format.js';
import { bySize, card, panels } from './layout.js';

/** @import { Run } from '../runs/run.js' */

const UNIT_NAMES = { sigmoid: 'sigmoid', tanh: 'tanh', relu: 'ReLU', linear: 'linear' };

/** What layer `l` is doing. The head is one past the last layer. @param {Run} run @param {number} l */
function role({ stage, state, hasStarted, progress }, l) {
  if (!stage || !hasStarted) return 'waiting';
  if (state === 'done') return progress?.updates ? 'trained' : 'as saved';
  if (l < stage.frozen) return 'frozen';
  return l === stage.frozen || stage.kind !== 'pretrain' ? 'training' : 'waiting';
}

/** @param {Run} run */
function commentary({ stage, state, hasStarted, recipe, progress }) {
  if (!stage || !hasStarted) return 'Every layer starts from random weights.';
  if (state === 'done' && !progress?.updates)
    return 'The weights are as they were saved, which may have been part-way. Only an exported run can go on training.';
  if (state === 'done') return 'Every stage is done.';
  if (stage.kind === 'head') return 'The labels arrive. Only the head learns, on frozen features.';
  if (stage.kind === 'finetune') return 'The error now flows back through every layer.';
  const level = recipe?.layers?.[stage.frozen].corruption?.level;
  const input = stage.frozen === 0 ? 'the pixels' : `the codes of layer ${stage.frozen}`;
  return `No labels: layer ${stage.frozen + 1} learns to rebuild ${input}${level ? ` under ${percent(level, 0)} noise` : ''}.`;
}

/** @param {Run} run */
export function stackDiagram(run) {
  const { outline, recipe } = run;
  const layers = recipe?.layers ?? [];
  const boxes = [
    ['Input', outline ? `${whole(outline.width)} values` : '…', 'input'],
    ...layers.map(({ units, activation = 'sigmoid' }, l) => [
      `Layer ${l + 1}`,
      `${whole(units)} ${UNIT_NAMES[activation]}`,
      role(run, l),
    ]),
  ];
  if (outline && taskOf(run) === 'classify')
    boxes.push(['Head', `${outline.classes} classes`, role(run, layers.length)]);
  return html`<div class="diagram-room"><ol class="diagram" aria-label="The layers">
      ${boxes.map(([name, size, role]) => html`<li data-role=${role}><b>${name}</b><span>${size}</span><em>${role === 'input' ? 'given' : role}</em></li>`)}
    </ol></div>
    <p class="note">${commentary(run)}</p>`;
}

/** Each layer's filters, or the head's if there is no other layer. @param {Run} run @param {number} depth layers in the recipe */
export function layerFilters(run, depth) {
  const across = depth === 0 ? 5 : bySize(4, depth > 2 ? 6 : 8);
  const items = Array.from({ length: Math.max(1, depth) }, (_, l) => {
    const title = depth === 0 ? 'Head' : `Layer ${l + 1}`;
    return {
      title,
      ...liveFilters(run, { depth: l + 1, across, down: depth === 0 ? 2 : across, label: title }),
    };
  });
  const projected = depth > 1 ? 'An upper unit is drawn as the weighted sum of the pictures below it.' : '';
  return card('What each layer looks for', panels(items), { caption: html`${WEIGHT_KEY} ${projected}` });
}
