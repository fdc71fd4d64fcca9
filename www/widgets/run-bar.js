// Train, pause, step and reset, with progress and anything that went wrong.
import { html, nothing, svg } from 'lit/html.js';
import { changed } from '../runs/changes.js';
import { downloadProgress } from '../runs/downloads.js';
import { Queue } from '../runs/queue.js';
import { savedRuns } from '../runs/saved-runs.js';
import { stageName } from './curves.js';
import { counted, duration, fixed, whole } from './format.js';
import { quietButton } from './inputs.js';

/** @import { Experiment } from '../runs/experiment.js' */
/**
 * @typedef {object} Driver
 * @property {Experiment} experiment
 * @property {boolean} isStale the settings have changed since the experiment was made
 * @property {() => void} train
 * @property {() => void} step
 * @property {() => void} reset
 */

const ICONS = {
  train: 'M3 1.5v13l11-6.5z',
  pause: 'M3 2h3.5v12H3zm6.5 0H13v12H9.5z',
  step: 'M2 2v12l8-6zm9 0h3v12h-3z',
  reset: 'M2 2h3v12H2zm12 0v12L6 8z',
};
const WORDS = {
  loading: 'Loading',
  ready: 'Ready',
  training: 'Training',
  paused: 'Paused',
  done: 'Done',
  failed: 'Stopped',
};

/** @param {keyof typeof ICONS} name @param {string} label @param {boolean} isEnabled @param {() => void} act */
const button = (name, label, isEnabled, act) =>
  // Not `disabled`, which would drop the keyboard's focus just after a press.
  html`<button class=${name === 'train' ? 'primary' : ''} data-testid=${name} aria-disabled=${isEnabled ? 'false' : 'true'} @click=${() => isEnabled && act()}>
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">${svg`<path d=${ICONS[name]} />`}</svg>${label}
  </button>`;

/** @template T @param {T[]} items @param {(item: T) => number} value */
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);

/** Where the slowest run has got to. @param {Experiment} experiment */
function position(experiment) {
  const { runs, state } = experiment;
  if (experiment instanceof Queue)
    return `${runs.filter((run) => run.isOver && !run.error).length} of ${runs.length} runs finished`;
  const examples = sum(runs, (run) => run.progress?.examples ?? 0);
  if (state === 'done' && examples === 0) return 'opened from a file, and measured here';
  const early = runs.find(({ progress }) => progress?.has_stopped_early)?.progress;
  if (state === 'done' && early && runs.length === 1)
    return `stopped early, at epoch ${whole(early.epoch)}, and kept epoch ${whole(early.result?.epoch ?? 0)}`;
  if (state === 'done') return `${whole(examples)} examples${early ? '; some runs stopped early' : ''}`;
  const { progress, stage, outline } = runs.find((run) => !run.isOver) ?? runs[0];
  if (!progress?.updates || !stage || !outline) return '';
  if (progress.state === 'waiting') return 'waiting for the test images';
  const part = outline.stages.length > 1 ? `${stageName(stage, outline)}, ` : '';
  const update = state === 'paused' ? `, update ${whole(progress.updates)}` : '';
  return `${part}epoch ${fixed(progress.epoch, 1)} of ${whole(stage.epochs)}${update}`;
}

/** The mean speed so far, and what gives it. Runs in one worker take turns. @param {Experiment} experiment */
function speedText({ runs }) {
  const started = runs.filter((run) => run.host && run.progress?.examples && run.seconds > 0);
  const onImages = started.filter((run) => run.outline?.images);
  const shown = onImages.length > 0 ? onImages : started;
  if (shown.length === 0) return runs.some((run) => run.hasStarted && !run.host) ? '' : 'Not measured yet';
  const workers = [...new Set(shown.map((run) => run.host))].map((host) =>
    shown.filter((run) => run.host === host),
  );
  const seconds = Math.max(...workers.map((own) => sum(own, (run) => run.seconds)));
  const rate = sum(shown, (run) => run.progress?.examples ?? 0) / seconds;
  // A worker is given the cores of another that has finished.
  const threads = Math.min(
    sum(workers, (own) => Math.max(...own.map((run) => run.threads))),
    navigator.hardwareConcurrency,
  );
  return `${whole(rate)} ${onImages.length > 0 ? 'images' : 'points'}/s · ${counted(threads, 'thread')} · ${shown[0].host?.build} build`;
}

/** @param {Experiment} experiment */
export const speed = (experiment) => html`<p class="speed" data-testid="speed">${speedText(experiment)}</p>`;

/** @param {Driver} driver @param {{ left: number } | undefined} estimate @param {unknown} more */
function status({ experiment, isStale }, estimate, more) {
  const state = isStale ? 'ready' : experiment.state;
  const isWaiting = state === 'loading' || experiment.runs.some((run) => run.progress?.state === 'waiting');
  const download = isWaiting ? downloadProgress() : undefined;
  const megabytes =
    download && `${fixed(download.received / 1e6, 1)} of ${fixed(download.total / 1e6, 1)} MB`;
  const isReopened = experiment.runs.some((run) => run.isReopened) && !experiment.isBusy;
  const origin = experiment.runs.some((run) => run.isRecovered)
    ? ' · recovered from a crash'
    : isReopened
      ? ' · reopened'
      : '';
  const detail = isStale
    ? 'settings changed: these results are stale'
    : (megabytes ??
      (state === 'ready' ? 'press Train to run it on this device' : position(experiment) + origin));
  const fraction = download ? download.received / download.total : isStale ? 0 : experiment.fraction;
  return html`<div class="status" data-testid="status" data-state=${state}>
    <p>
      <b role="status">${WORDS[state]}</b><span class="detail">${detail}</span>
      <span>${estimate ? `${duration(estimate.left)} left` : ''}</span>
    </p>
    <progress aria-label="Progress" .value=${fraction}></progress>
    ${more}
  </div>`;
}

function storageNote() {
  function dismiss() {
    savedRuns.problem = undefined;
    changed();
  }
  if (!savedRuns.problem) return nothing;
  return html`<p class="note" role="status" data-testid="storage">${savedRuns.problem} ${quietButton('Dismiss', dismiss)}</p>`;
}

/** @param {Driver} driver @param {{ left: number } | undefined} estimate @param {unknown} [more] under the status */
export function runBar(driver, estimate, more) {
  const { experiment, isStale } = driver;
  const { isBusy, isOver, hasStarted, failures } = experiment;
  const label = isStale || !hasStarted || isBusy ? 'Train' : isOver ? 'Again' : 'Resume';
  const retry = experiment.canRetry
    ? html`<button @click=${() => experiment.retry()}>Retry</button>`
    : nothing;
  return html`<div class="run-bar">
      <div class="row">
        ${button('train', label, !isBusy, () => driver.train())}
        ${button('pause', 'Pause', isBusy, () => experiment.all('pause'))}
        ${button('step', 'Step', isStale || !isOver, () => driver.step())}
        ${button('reset', 'Reset', true, () => driver.reset())}
      </div>
      ${status(driver, estimate, more)}
    </div>
    ${storageNote()}
    ${isStale ? nothing : failures.map((failure) => html`<p class="notice" role="alert" data-testid="failure">${failure}${retry}</p>`)}`;
}
