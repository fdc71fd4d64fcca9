// A small notation for MathML. Tokens stand between spaces; a_b, a^b and a//b are a subscript, a superscript
// and a fraction; a middle dot joins tokens inside a fraction; and x~ and x* wear a tilde and a hat.
import { html, mathml } from 'lit/html.js';

/** By token, the part of the machine that gives a symbol its colour, and its name. @typedef {Record<string, [part: string, name: string]>} Symbols */

/** @param {string} token @param {Symbols} symbols @returns {import('lit').TemplateResult} */
function node(token, symbols) {
  if (Object.hasOwn(symbols, token))
    return mathml`<mrow class="part ${symbols[token][0]}">${node(token, {})}</mrow>`;
  const inner = (/** @type {string} */ part) => node(part, symbols);
  const split = (/** @type {string} */ mark) => token.split(mark).map(inner);
  if (token.includes('//')) return mathml`<mfrac>${split('//')}</mfrac>`;
  if (token.includes('·')) return mathml`<mrow>${split('·')}</mrow>`;
  if (token.includes('^')) return mathml`<msup>${split('^')}</msup>`;
  if (token.includes('_')) return mathml`<msub>${split('_')}</msub>`;
  if (/^\p{L}[+−]\d$/u.test(token)) return mathml`<mrow>${split('')}</mrow>`;
  if (token.endsWith('~')) return mathml`<mover accent="true">${inner(token.slice(0, -1))}<mo>˜</mo></mover>`;
  if (token.endsWith('*')) return mathml`<mover accent="true">${inner(token.slice(0, -1))}<mo>ˆ</mo></mover>`;
  if (/^\p{N}/u.test(token)) return mathml`<mn>${token}</mn>`;
  if (/^\p{L}{2}/u.test(token)) return mathml`<mo lspace="0.1em" rspace="0.2em">${token}</mo>`;
  if (/^[\p{L}∂∇]/u.test(token)) return mathml`<mi>${token}</mi>`;
  if (/^[()‖′]$/.test(token)) return mathml`<mo stretchy="false" lspace="0" rspace="0">${token}</mo>`;
  return mathml`<mo largeop="false">${token}</mo>`;
}

/** @param {string[]} lines @param {Symbols} [symbols] */
export const formula = (lines, symbols = {}) =>
  html`<div class="formula">
    ${lines.map((line) => html`<math display="block">${line.split(' ').map((token) => node(token, symbols))}</math>`)}
    <p class="symbols">${Object.entries(symbols).map(([token, [, name]]) => html`<span><math>${node(token, symbols)}</math> ${name}</span>`)}</p>
  </div>`;
