// The masthead's menu of chapters.
import { html, nothing, render } from 'lit/html.js';
import { CHAPTERS } from '../lessons/contents.js';
import { address } from '../widgets/address.js';
import { LESSONS, TOOLS } from './routes.js';

/** @import { Route } from './routes.js' */

const nav = /** @type {HTMLElement} */ (document.querySelector('.masthead nav'));

const closeMenu = () => nav.querySelector('details')?.removeAttribute('open');
addEventListener(
  'click',
  ({ target }) => /** @type {Element} */ (target).closest('.masthead summary') || closeMenu(),
);
document.addEventListener('keydown', ({ key }) => key === 'Escape' && closeMenu());

/** @param {Route | undefined} active @param {() => void} present */
export function drawNavigation(active, present) {
  /** @param {{ id: string, title: string }} view @param {number} [number] */
  const link = ({ id, title }, number) =>
    html`<a href=${address(id)} aria-current=${id === active?.id ? 'page' : nothing}>${number ? html`<span>${number}</span>` : nothing}${title}</a>`;
  const chapters = CHAPTERS.map(
    ({ title, lessons }) =>
      html`<section><h2>${title}</h2>${lessons.map((lesson) => link(lesson, LESSONS.findIndex(({ id }) => id === lesson.id) + 1))}</section>`,
  );
  render(
    html`<details><summary>Lessons</summary><div class="menu">${chapters}</div></details>
      ${TOOLS.map((tool) => link(tool))}
      ${active && !TOOLS.includes(active) ? html`<button class="quiet" @click=${present}>Present</button>` : nothing}`,
    nav,
  );
}
