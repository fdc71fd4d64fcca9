// Charts of what runs have reported.
import { taskOf } from '../runs/run.js';
import { significant } from './format.js';
import { seriesColor } from './layout.js';
import { chartCard } from './plot.js';

/** @import { Run } from '../runs/run.js' */
/** @import { Mark } from './marks.js' */
/** @import { Outline, Stage } from '../../js/engine/wasm/simd/sdae.js' */
/** @typedef {Pick<Run, 'name' | 'history' | 'outline'>} Record */

/** @param {Stage} stage @param {Outline} outline */
export function stageName({ kind, frozen }, { stages }) {
  if (kind === 'head') return 'Head';
  if (stages.length === 1) return 'Training';
  return kind === 'pretrain' ? `Layer ${frozen + 1}` : 'Fine-tuning';
}

/**
 * Lays the epochs of the chosen stages end to end.
 * @param {Outline | undefined} outline
 * @param {(stage: Stage) => boolean} isChosen
 */
function timeline(outline, isChosen) {
  const lengths = outline?.stages.map((stage) => (isChosen(stage) ? stage.epochs : 0)) ?? [];
  return (/** @type {{ stage: number, epoch: number }} */ { stage, epoch }) =>
    lengths.slice(0, stage).reduce((sum, length) => sum + length, epoch);
}

const EPOCHS = { label: 'Epoch', from: 0 };

/** The training loss of each run in its last stage. @param {Record[]} runs @param {unknown} [caption] */
export function lossCard(runs, caption) {
  /** @type {Mark[]} */
  const marks = runs.map(({ name, history, outline }, index) => ({
    kind: 'line',
    name,
    color: seriesColor(index),
    points: history.losses
      .filter(({ stage }) => stage + 1 === outline?.stages.length)
      .map(({ epoch, loss }) => [epoch, loss]),
  }));
  const { layers, finetune, head } = JSON.parse(runs[0]?.outline?.recipe ?? '{}');
  const loss = taskOf(runs[0]) === 'classify' ? (finetune ?? head).loss : layers?.[0].loss;
  const label = loss === 'cross-entropy' ? 'Cross-entropy' : 'Mean loss';
  return chartCard(
    'Training loss',
    { x: { ...EPOCHS, label: 'Epoch: one pass over the data' }, y: { label }, marks },
    caption,
  );
}

/** The training loss of one run, stage after stage. @param {Record} run */
export function stagesCard({ history, outline }) {
  const when = timeline(outline, () => true);
  /** @type {Mark[]} */
  const marks = (outline?.stages ?? []).map((stage, index) => ({
    kind: 'line',
    name: outline && stageName(stage, outline),
    color: seriesColor(index),
    points: history.losses.filter((point) => point.stage === index).map((point) => [when(point), point.loss]),
  }));
  const caption =
    marks.length > 1 ? 'Each stage has its own loss, so compare along a line, not between lines.' : '';
  return chartCard('Training loss', { x: EPOCHS, y: { label: 'Mean loss', isLog: true }, marks }, caption);
}

/** Held-out error of runs that share a task: on the test set, and dashed on a validation set.
 * @param {Record[]} runs @param {{ title?: string, caption?: unknown, parts?: ('test' | 'validation')[] }} [options] */
export function errorCard(runs, { title = 'Test error', caption, parts = ['test', 'validation'] } = {}) {
  const task = taskOf(runs.find(({ outline }) => outline));
  const isRate = task !== 'reconstruct';
  const marks = runs.flatMap(({ name, history, outline }, index) => {
    const when = timeline(outline, (stage) => stage.task === task);
    // Each stage is of another model, so no line joins one to the next.
    const stages = [...new Set(history.measurements.map(({ stage }) => stage))];
    /** @param {'test' | 'validation'} part @param {number} [stage] @returns {Mark} */
    const line = (part, stage) => ({
      kind: 'line',
      name: part === parts[0] ? name : `${name}, validation`,
      color: seriesColor(index),
      isDashed: part !== parts[0],
      size: history.measurements.length < 40 ? 3 : 0,
      points: history.measurements.flatMap((at) =>
        at[part] && at.stage === stage ? [[when(at), at[part].error * (isRate ? 100 : 1)]] : [],
      ),
    });
    const lines = parts.flatMap((part) => stages.map((stage) => line(part, stage)));
    return [line(parts[0]), ...lines.filter(({ points }) => points.length > 0)];
  });
  const y = { label: isRate ? 'Error (%)' : 'Squared error', from: 0, format: significant };
  const x = {
    ...EPOCHS,
    label:
      isRate && runs.some(({ outline }) => outline?.stages[0].kind === 'pretrain')
        ? 'Epoch, after pre-training'
        : 'Epoch',
  };
  return chartCard(title, { x, y, marks, empty: 'No measurement yet' }, caption);
}

/** The parts of a run's loss, which sum to it. @param {Record} run @param {{ [term: string]: string }} names @param {unknown} [caption] */
export function termsCard({ history }, names, caption) {
  /** @type {Mark[]} */
  const marks = Object.entries(names).map(([term, name], index) => ({
    kind: 'line',
    name,
    color: seriesColor(index),
    points: history.losses.flatMap(({ epoch, terms }) =>
      terms?.[term] === undefined ? [] : [[epoch, terms[term]]],
    ),
  }));
  return chartCard(
    'The terms of the loss',
    { x: EPOCHS, y: { label: 'Nats an image', from: 0 }, marks },
    caption,
  );
}
