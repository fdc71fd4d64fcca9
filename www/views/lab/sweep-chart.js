// A sweep's result against the swept value, with the spread over its seeds.
import { html, nothing } from 'lit/html.js';
import { answerFor } from '../../runs/answers.js';
import { savedRuns } from '../../runs/saved-runs.js';
import { significant } from '../../widgets/format.js';
import { quietButton } from '../../widgets/inputs.js';
import { card, note, seriesColor } from '../../widgets/layout.js';
import { legend, plot } from '../../widgets/plot.js';
import { asText } from './fields.js';
import { amountOf, headingOf, MEASURES } from './measures.js';
import { NO_SWEEP } from './sweep.js';
import { pixelProbe, pointsOf, probeLabels, verdictOf } from './verdict.js';

/** @import { LessonState } from '../../lessons/state.js' */
/** @import { Mark } from '../../widgets/marks.js' */
/** @import { Axis, Sweep } from './sweep.js' */

/** Values that span this factor are spaced by their logarithms. */
const LOG_FROM = 8;
/** Between series that would otherwise hide each other, in pixels. */
const DODGE = 9;

/** Numbers stand where they fall, and words evenly. @param {Axis} axis */
function scaleOf({ name, values }) {
  const isNumeric = values.length > 1 && values.every((value) => Number.isFinite(Number(value)));
  const places = values.map((value, index) => (isNumeric ? Number(value) : index));
  const [low, high] = [Math.min(...places), Math.max(...places)];
  const isLog = isNumeric && low > 0 && high / low >= LOG_FROM;
  const margin = isLog ? (high / low) ** 0.04 : isNumeric ? 0.04 * (high - low) : 0.5;
  /** @type {import('../../widgets/axis.js').Axis} */
  const x = {
    label: name,
    isLog,
    domain: isLog ? [low / margin, high * margin] : [low - margin, high + margin],
    ticks: values.map((value, index) => [places[index], value]),
  };
  return {
    x,
    isNumeric,
    ends: [low, high],
    placeOf: (/** @type {string} */ value) => places[values.indexOf(value)],
  };
}

/** @param {Sweep} sweep @param {import('./verdict.js').Point[]} points */
function method({ measure, seeds, cells }, points) {
  const { corruption } = JSON.parse(cells[0].runs[0].recipe).measure ?? {};
  const labels = probeLabels(points).join(' or ') || 'a few';
  return [
    seeds > 1
      ? `Dots are means of ${seeds} seeds, and bars reach from the lowest to the highest.`
      : 'One seed: add more to see the spread.',
    measure === 'probe' && `The probe is a softmax on the top layer’s code, taught with ${labels} labels.`,
    measure === 'damaged' &&
      `The damage is ${asText(corruption?.kind ?? 'mask')} at level ${corruption?.level}, unless it is what is swept.`,
    cells.length * seeds > 1 && 'Test errors are not shown, so that they cannot sway the choice.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** @param {LessonState} state @param {Sweep} sweep @param {unknown} tools */
export function sweepCard(state, sweep, tools) {
  const { experiment, runs } = state;
  const [first, second] = sweep.axes;
  const { x, isNumeric, ends, placeOf } = scaleOf(first);
  const points = pointsOf(sweep, runs);
  const heading = headingOf(MEASURES[sweep.measure], 'validation');
  const series = second?.values ?? [undefined];
  /** @type {Mark[]} */
  const marks = series.map((value, index) => ({
    kind: 'spreads',
    name: second
      ? `${second.name} = ${value}`
      : sweep.seeds > 1
        ? `Mean of ${sweep.seeds} seeds`
        : 'One seed',
    color: seriesColor(index),
    isJoined: isNumeric,
    offset: isNumeric ? 0 : DODGE * (index - (series.length - 1) / 2),
    points: points
      .filter(({ values }) => values[1] === value)
      .map(({ values, mean, seeds }) => [
        placeOf(values[0]),
        ...[mean, seeds[0].score, seeds[seeds.length - 1].score].map(amountOf),
      ])
      .sort(([a], [b]) => a - b),
  }));
  const pixels = pixelProbe(sweep, points);
  if (pixels)
    marks.push({
      kind: 'line',
      name: 'Probe on the pixels',
      color: '--muted',
      isDashed: true,
      points: ends.map((end) => [end, amountOf(pixels)]),
    });

  const verdict =
    experiment.isOver && !experiment.canRetry
      ? answerFor(experiment, () => verdictOf(sweep, runs), `${sweep.measure} ${sweep.cells[0].name}`)
      : undefined;
  // Without storage it could not be opened, and the sweep would be lost.
  const recipe = savedRuns.list.find(({ key }) => key === verdict?.winner?.keeper?.key)?.recipe;
  const title = `${heading.replace(' (%)', '')} against ${first.name}`;
  const y = { label: heading, format: significant, from: points.length > 1 ? undefined : 0 };
  return card(
    title,
    [
      plot({
        x,
        y,
        marks,
        shape: 'tall',
        empty: experiment.hasStarted ? 'No value has finished yet' : undefined,
      }),
      legend(marks),
      html`<p data-testid="sweep-verdict" role="status">${verdict?.text}
        ${recipe ? quietButton('Open the winner', () => state.open({ ...NO_SWEEP, recipe })) : nothing}</p>`,
      note(method(sweep, points)),
    ],
    { tools },
  );
}
