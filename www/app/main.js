// Follows the address, and redraws the current lesson whenever anything changes.
import { keyed } from 'lit/directives/keyed.js';
import { html, nothing, render } from 'lit/html.js';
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
import { LESSONS, ROUTES, readAddress } from './routes.js';

/** @import { Route } from './routes.js' */

/** A view that works, and has downloaded nothing for this long, is not waiting for the network. */
const LULL_MS = 3000;

const main = /** @type {HTMLElement} */ (document.querySelector('main'));
const nav = /** @type {HTMLElement} */ (document.querySelector('.masthead nav'));

/** @type {{ route: Route, state: LessonState } | undefined} */
let current;
let isEmbedded = false;
/** The page's own bare links return to a lesson as it was left. Any other address is obeyed. @type {string | undefined} */
let turningTo;
/** The page's own links keep to the data in use. */
let dataInUse = '';
let shownAddress = '';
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
  const wanted = address(route.id, isEmbedded ? { ...state.query, embed: '1' } : state.query);
  const { isUndoable } = state;
  state.isUndoable = false;
  // While another view is loading, the address is already that view's.
  if (readAddress().route !== route || wanted === (shownAddress || location.hash)) return;
  clearTimeout(addressTimer);
  const previous = shownAddress;
  shownAddress = wanted;
  if (isUndoable) {
    if (previous) history.replaceState(null, '', previous);
    return history.pushState(null, '', wanted);
  }
  // Safari refuses more than a hundred changes in a short time, which a dragged slider could make.
  // Back changes the address a moment before it says so.
  const { hash } = location;
  addressTimer = setTimeout(() => hash === location.hash && history.replaceState(null, '', wanted), 120);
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

/** @param {Route | undefined} active */
function drawNavigation(active) {
  const link = (/** @type {Route} */ route) =>
    html`<a href=${address(route.id)} aria-current=${route === active ? 'page' : nothing}><span>${LESSONS.indexOf(route) + 1 || ''}</span>${route.title}</a>`;
  render(ROUTES.map(link), nav);
  const here = /** @type {HTMLElement | null} */ (nav.querySelector('[aria-current]'));
  if (here) nav.scrollLeft = here.offsetLeft + (here.offsetWidth - nav.clientWidth) / 2;
}

async function navigate() {
  const { route, query } = readAddress();
  const [left, isTurning] = [current, location.hash === turningTo];
  turningTo = undefined;
  clearTimeout(addressTimer);
  shownAddress = '';
  isEmbedded = query.has('embed') || new URLSearchParams(location.search).has('embed');
  document.body.classList.toggle('embedded', isEmbedded);
  document.querySelector('dialog')?.close();
  drawNavigation(route);
  if (left && left.route !== route && !left.state.lesson.keepsRunning) left.state.experiment.all('pause');

  main.setAttribute('aria-busy', 'true');
  const lesson = await route?.load().catch(() => undefined);
  if (readAddress().route !== route) return;
  main.removeAttribute('aria-busy');
  if (!route || !lesson) {
    current = undefined;
    const reload = html`This lesson did not load. <button @click=${() => location.reload()}>Retry</button>`;
    return showProblem(route ? reload : 'There is no such lesson. Choose one from the list above.');
  }
  const isBare = isTurning && query.size === 0;
  if (isTurning && !query.has('data')) query.set('data', dataInUse);
  const known = visited.get(route.id);
  const state = known ?? new LessonState(route, lesson.default, query);
  if (known && !isBare) state.set(readSettings(state.lesson, query));
  else if (known && state.choice(state.settings).chosen.fingerprint !== dataInUse) state.useData(dataInUse);
  // The data that it lacked may have been loaded meanwhile.
  if (state.runs.some((run) => kindOf(run.error) === 'missing-data')) state.experiment.retry();
  visited.set(route.id, state);
  current = { route, state };
  document.title = `${route.title} · Autoencoder Lab`;
  draw();
  if (left && left.route !== route) {
    scrollTo(0, 0);
    main.querySelector('h1')?.focus({ preventScroll: true });
  }
}

/** A presenter's clicker sends these two keys. @param {KeyboardEvent} event */
function turnPage(event) {
  const by = { PageDown: 1, PageUp: -1 }[event.key];
  const isTyping =
    event.target instanceof Element && event.target.closest('textarea, select, dialog, input[type=text]');
  const { route } = readAddress();
  if (!by || !route || isTyping || isEmbedded || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  const next = ROUTES[ROUTES.indexOf(route) + by];
  if (!next) return;
  turningTo = address(next.id);
  location.hash = turningTo;
}

main.replaceChildren();
if (typeof WebAssembly === 'object' && (await simd())) {
  onChange(draw);
  onChange(watchForLull);
  onRestyle(() => {
    drawNavigation(current?.route);
    changed();
  });
  addEventListener('hashchange', navigate);
  addEventListener('keydown', turnPage);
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
