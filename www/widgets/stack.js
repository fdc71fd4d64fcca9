// A stack of layers: which of them is learning, and what each has learnt.

import { html } from 'lit/html.js';
import { liveFilters, WEIGHT_KEY } from './filters.js';
import { percent } from './format.js';
import { hourglass } from './hourglass.js';
import { bySize, card, panels } from './layout.js';

/** @import { Run } from '../runs/run.js' */

/** One level from a diffusion model's range. */
const DIFFUSING = /** @type {const} */ ({ kind: 'gaussian', level: 1 });

/** @param {Run} run @param {import('../../js/engine/wasm/simd/sdae.js').Stage | undefined} stage */
function commentary({ recipe }, stage) {
  if (stage?.kind === 'head') return 'The decoders are dropped, and the labels arrive. Only the head learns.';
  if (stage?.kind !== 'pretrain') return 'The error flows back through every layer, and all of them learn.';
  const level = recipe?.layers?.[stage.frozen].corruption?.level;
  const input = stage.frozen === 0 ? 'the pixels' : `the codes of layer ${stage.frozen}, which is frozen,`;
  return `No labels: layer ${stage.frozen + 1} learns to rebuild ${input} ${level ? `under ${percent(level, 0)} noise` : 'as they are'}.`;
}

/** The hourglass of one of a run's stages. @param {Run} run @param {number} [index] by default the one that it is in */
export function stageHourglass(run, index = run.progress?.stage ?? 0) {
  const [{ recipe }, stage] = [run, run.outline?.stages[index]];
  const depth = stage?.kind === 'pretrain' ? stage.frozen + 1 : undefined;
  const noise =
    depth === 1
      ? recipe?.layers?.[0].corruption
      : stage?.kind === 'finetune'
        ? (recipe?.finetune?.corruption ?? (recipe?.finetune?.diffusion && DIFFUSING))
        : undefined;
  /** A decoder's weights are its encoder's, in reverse. @param {number} band */
  const roleOf = (band) =>
    (depth ? Math.min(band, 2 * depth - 1 - band) : band) < (stage?.frozen ?? 0) ? 'frozen' : 'training';
  const hasLostDecoder = stage?.kind === 'head' && Boolean(recipe?.pretrain);
  const feed = { depth, corruption: noise?.level ? noise : undefined };
  return hourglass(run, { feed, roleOf, remark: commentary(run, stage), hasLostDecoder });
}

/** Each layer's filters, or the head's if there is no other layer. @param {Run} run @param {number} depth layers in the recipe */
export function layerFilters(run, depth) {
  const across = depth === 0 ? 5 : bySize(4, 6);
  const items = Array.from({ length: Math.max(1, depth) }, (_, l) => {
    const units = run.recipe?.layers?.[l]?.units ?? 10;
    const title = depth === 0 ? 'Head' : `Layer ${l + 1}`;
    return {
      title,
      ...liveFilters(run, {
        depth: l + 1,
        count: 36,
        across,
        down: Math.min(across, Math.ceil(units / across)),
        label: title,
      }),
    };
  });
  const projected = depth > 1 ? 'An upper unit is drawn as the weighted sum of the pictures below it.' : '';
  return card('What each layer looks for', panels(items), { caption: html`${WEIGHT_KEY} ${projected}` });
}
