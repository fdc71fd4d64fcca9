// Follows the address, and redraws the current lesson whenever anything changes.
import { keyed } from 'lit/directives/keyed.js';
import { html, render } from 'lit/html.js';
import { simd } from 'wasm-feature-detect';
import { changed, onChange } from '../runs/changes.js';
import '../runs/cores.js';
import { kindOf } from '../../js/engine/errors.js';
import { readSettings } from '../lessons/settings.js';
import { LessonState, saveRuns, visited } from '../lessons/state.js';
import { downloadProgress } from '../runs/downloads.js';
import { address } from '../widgets/address.js';
import { onRestyle } from '../widgets/layout.js';
import { frame } from './frame.js';
import { drawNavigation } from './navigation.js';
import { showSlide, startAt, takeStep } from './presenter.js';
import { ROUTES, readAddress, TOOLS } from './routes.js';

/** @import { Route } from './routes.js' */

/** A view that works, and has downloaded nothing for this long, is not waiting for the network. */
const LULL_MS = 3000;

/** Marks an entry of the history, so that going back to it can be told from typing its address. */
const SEEN = 'seen';

const main = /** @type {HTMLElement} */ (document.querySelector('main'));

/** @type {{ route: Route, state: LessonState } | undefined} */
let current;
/** How the page is shown, which its own links keep. @type {'embed' | 'present' | undefined} */
let mode;
/** The page's own bare links return to a lesson as it was left. Any other address is obeyed. @type {string | undefined} */
let turningTo;
/** The page's own links, and Back to another view, keep to the data in use. */
let dataInUse = '';
let shownAddress = '';
let isGoingBack = false;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let addressTimer;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let lullTimer;

/** @param {unknown} text */
const showProblem = (text) =>
  render(
    html`<h1>Autoencoder Lab</h1><p class="notice" role="alert" data-testid="status" data-state="failed">${text}</p>`,
    main,
  );

function draw() {
  if (!current) return;
  const { route, state } = current;
  dataInUse = state.choice(state.settings).chosen.fingerprint;
  state.lesson.react?.(state);
  render(keyed(route, frame(route, state)), main);
  document.body.dataset.mode = mode ?? '';
  if (mode === 'present') showSlide(main);
  const wanted = address(route.id, mode ? { ...state.query, [mode]: '1' } : state.query);
  const { isUndoable } = state;
  state.isUndoable = false;
  // While another view is loading, the address is already that view's.
  if (readAddress().route !== route || wanted === (shownAddress || location.hash)) return;
  clearTimeout(addressTimer);
  const previous = shownAddress;
  shownAddress = wanted;
  if (isUndoable) {
    if (previous) history.replaceState(SEEN, '', previous);
    return history.pushState(SEEN, '', wanted);
  }
  // Safari refuses more than a hundred changes in a short time, which a dragged slider could make.
  // Back changes the address a moment before it says so.
  const { hash } = location;
  addressTimer = setTimeout(() => hash === location.hash && history.replaceState(SEEN, '', wanted), 120);
}

/** Tells hosting/offline.js, which then fetches the rest of the site. */
function watchForLull() {
  if (current && current.state.experiment.state !== 'loading' && !downloadProgress()) {
    lullTimer ??= setTimeout(() => dispatchEvent(new Event('lull')), LULL_MS);
  } else {
    clearTimeout(lullTimer);
    lullTimer = undefined;
  }
}

/** @param {typeof mode} next */
function switchTo(next) {
  mode = next;
  startAt(0);
  scrollTo(0, 0);
  changed();
}

async function navigate() {
  const { route, query } = readAddress();
  const [left, isTurning] = [current, location.hash === turningTo];
  const isReturning = history.state === SEEN && left !== undefined && left.route !== route;
  history.replaceState(SEEN, '');
  turningTo = undefined;
  clearTimeout(addressTimer);
  shownAddress = '';
  const isAsked = (/** @type {string} */ name) =>
    query.has(name) || new URLSearchParams(location.search).has(name);
  if (!isTurning) mode = /** @type {const} */ (['embed', 'present']).find(isAsked);
  if (mode === 'present' && route && TOOLS.includes(route)) mode = undefined;
  document.querySelector('dialog')?.close();
  drawNavigation(route, () => switchTo('present'));
  if (left && left.route !== route && !left.state.lesson.keepsRunning) left.state.experiment.all('pause');

  main.setAttribute('aria-busy', 'true');
  const lesson = await route?.load().catch(() => undefined);
  if (readAddress().route !== route) return;
  main.removeAttribute('aria-busy');
  if (!route || !lesson) {
    current = undefined;
    const reload = html`This lesson did not load. <button @click=${() => location.reload()}>Retry</button>`;
    return showProblem(route ? reload : 'There is no such lesson. Choose one from the menu above.');
  }
  const isBare = isTurning && query.size === 0;
  if ((isTurning || isReturning) && !query.has('data')) query.set('data', dataInUse);
  const known = visited.get(route.id);
  const state = known ?? new LessonState(route, lesson.default, query);
  if (known && !isBare) state.set(readSettings(state.lesson, query));
  else if (known && state.choice(state.settings).chosen.fingerprint !== dataInUse) state.useData(dataInUse);
  // The data that it lacked may have been loaded meanwhile.
  if (state.experiment.runs.some((run) => kindOf(run.error) === 'missing-data')) state.experiment.retry();
  visited.set(route.id, state);
  current = { route, state };
  document.title = route.id ? `${route.title} · Autoencoder Lab` : 'Autoencoder Lab';
  if (left?.route !== route) startAt(isGoingBack ? Infinity : 0);
  isGoingBack = false;
  draw();
  if (left && left.route !== route) {
    scrollTo(0, 0);
    main.querySelector('h1')?.focus({ preventScroll: true });
  }
}

/** A clicker sends the page keys, or the arrows. @param {KeyboardEvent} event */
function present(event) {
  const target = /** @type {Element} */ (event.target);
  if (
    mode !== 'present' ||
    !current ||
    target.closest('dialog') ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey
  )
    return;
  if (event.key === 'Escape') return switchTo(undefined);
  /** @type {Record<string, number>} */
  const arrows = target.closest('input, data-plot') ? {} : { ArrowRight: 1, ArrowLeft: -1 };
  const by = { PageDown: 1, PageUp: -1, ...arrows }[event.key];
  if (!by) return;
  event.preventDefault();
  const next = ROUTES[ROUTES.indexOf(current.route) + by];
  if (takeStep(main, current.state, by)) return changed();
  startAt(by > 0 ? Infinity : 0);
  if (!next || TOOLS.includes(next)) return;
  [turningTo, isGoingBack] = [address(next.id), by < 0];
  location.hash = turningTo;
}

main.replaceChildren();
if (typeof WebAssembly === 'object' && (await simd())) {
  onChange(draw);
  onChange(watchForLull);
  onRestyle(changed);
  addEventListener('hashchange', navigate);
  addEventListener('keydown', present);
  // A hidden tab may be closed without another word.
  document.addEventListener('visibilitychange', () => document.hidden && saveRuns());
  addEventListener('click', ({ target }) => {
    turningTo = /** @type {Element} */ (target).closest('a')?.hash;
  });
  navigate();
} else {
  showProblem(
    'This page needs WebAssembly with SIMD, which this browser lacks or has switched off. Open it in a current Chrome, Edge, Firefox or Safari, outside lockdown mode.',
  );
}
