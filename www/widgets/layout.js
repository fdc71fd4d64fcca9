// The boxes that figures stand in.
import { styleMap } from 'lit/directives/style-map.js';
import { html, nothing } from 'lit/html.js';
import { saveData, savePng, saveSvg } from './save.js';

/** The colour of the series or run at `index`, as a CSS variable. @param {number} index */
export const seriesColor = (index) => `--series-${index % 10}`;

/** @param {string} color a CSS variable @param {boolean} [isDashed] */
export const swatch = (color, isDashed) =>
  html`<span class="swatch ${isDashed ? 'dashed' : ''}" style=${styleMap({ '--color': `var(${color})` })}></span>`;

/** @param {unknown} text */
export const note = (text) => html`<p class="note">${text}</p>`;

/**
 * @param {string} title
 * @param {unknown} content
 * @param {{ caption?: unknown, tools?: unknown, isPicture?: boolean, isMain?: boolean }} [options]
 */
export function card(title, content, { caption, tools, isPicture = true, isMain } = {}) {
  /** @param {string} kind @param {typeof savePng} save */
  const exporter = (kind, save) =>
    html`<button class="quiet ${kind.toLowerCase()}" aria-label="${kind} of ${title}"
      @click=${(/** @type {Event} */ { target }) => save(title, /** @type {Element} */ (/** @type {Element} */ (target).closest('figure')))}>${kind}</button>`;
  return html`<figure class="card ${isMain ? 'main' : ''}" data-testid=${isMain ? 'figure' : nothing}>
    <header>
      <h2>${title}</h2>
      ${isPicture ? html`<span class="tag"><span>precomputed</span><span>other settings</span></span>` : nothing}
      ${tools} ${exporter('CSV', saveData)} ${exporter('SVG', saveSvg)} ${isPicture ? exporter('PNG', savePng) : nothing}
    </header>
    ${content} ${caption ? html`<figcaption class="note">${caption}</figcaption>` : nothing}
  </figure>`;
}

/** A lesson's one large figure, which takes the room that the screen has. @param {string} title @param {unknown[]} panes @param {{ caption?: unknown, tools?: unknown }} [options] */
export const mainFigure = (title, panes, options) =>
  card(title, html`<div class="panes">${panes}</div>`, { ...options, isMain: true });

/** A column of a main figure. @param {number} share of the width @param {unknown} heading @param {...unknown} content */
export const pane = (share, heading, ...content) =>
  html`<div class="pane" style=${styleMap({ '--share': share })}>${heading ? html`<h3>${heading}</h3>` : nothing}${content}</div>`;

/** Makes a picture as large as its pane allows. @param {number} ratio its width over its height @param {unknown} content */
export const fitted = (ratio, content) =>
  html`<div class="fit" style=${styleMap({ '--ratio': ratio })}><div>${content}</div></div>`;

/** Small pictures in a row, each over its name. @param {[name: unknown, picture: unknown][]} items */
export const captioned = (items) =>
  html`<div class="captioned">${items.map(([name, picture]) => html`<div>${picture}<span>${name}</span></div>`)}</div>`;

/** @param {unknown[]} cards */
export const columns = (...cards) => html`<div class="columns">${cards}</div>`;

/**
 * Panels side by side.
 * @param {{ title: unknown, color?: string, content: unknown, caption?: unknown }[]} items
 * @param {{ across?: number, isWide?: boolean }} [options] wide panels stand one under another on a phone
 */
export const panels = (items, { across = items.length > 4 ? 3 : items.length, isWide } = {}) =>
  html`<div class="panels ${isWide ? 'wide' : ''} ${items.length === 1 ? 'single' : ''}" style=${styleMap({ '--across': across })}>
    ${items.map(
      ({ title, color, content, caption }) =>
        html`<div class="panel">
          <h3>${color ? swatch(color) : nothing}${title}</h3>
          <div>${content}</div>
          ${note(caption)}
        </div>`,
    )}
  </div>`;

/** Large numbers. @param {[label: string, value: unknown, testId?: string][]} items */
export const keyFigures = (items) =>
  html`<dl class="figures">
    ${items.map(
      ([label, value, testId]) =>
        html`<div><dt>${label}</dt><dd class="figure-value" data-testid=${testId ?? nothing}>${value}</dd></div>`,
    )}
  </dl>`;

/** The first cell of each row is its heading. @param {string[]} headings @param {unknown[][]} rows */
export const table = (headings, rows) =>
  html`<div class="scrolls" tabindex="0" role="group" aria-label=${headings.join(', ')}>
    <table>
      <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
      <tbody>
        ${rows.map(([first, ...cells]) => html`<tr><th scope="row">${first}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}
      </tbody>
    </table>
  </div>`;

const phone = matchMedia('(max-width: 600px)');

/** @template T @param {T} onPhone @param {T} otherwise */
export const bySize = (onPhone, otherwise) => (phone.matches ? onPhone : otherwise);

/** Calls back when figures must be laid out or coloured anew. @param {() => void} listener */
export function onRestyle(listener) {
  for (const query of [phone, matchMedia('(prefers-color-scheme: dark)')])
    query.addEventListener('change', listener);
}
