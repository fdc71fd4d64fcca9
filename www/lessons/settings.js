// A lesson's settings, to and from the address. Nothing here touches the page.
import { subjectOf } from '../../js/engine/fingerprint.js';

/** @import { Control, Settings } from './experiments/experiment.js' */
/** @import { Lesson } from './state.js' */
/** @typedef {Pick<Lesson, 'controls' | 'hasOwnSeed'>} Form */

/** Settings that every lesson has. `size` shortens the training on a slow device, and `data` is a fingerprint. */
const COMMON = { seed: 1, size: 1, data: '' };

/** @param {Form} lesson @returns {Settings} */
function defaults({ controls }) {
  const own = Object.entries(controls).map(([name, { initial }]) => [name, initial]);
  return { ...Object.fromEntries(own), ...COMMON };
}

/** The value that `text` in an address stands for, if any. @param {Control} control @param {string} text */
function parse(control, text) {
  if (control.kind === 'text') return text;
  const named = control.kind === 'several' ? text.split(',') : [text];
  const values = control.options.map(([value]) => value).filter((value) => named.includes(`${value}`));
  return control.kind === 'several' && values.length > 0 ? values : values[0];
}

/** @param {Form} lesson @param {URLSearchParams} query */
export function readSettings(lesson, query) {
  const settings = defaults(lesson);
  for (const [name, control] of Object.entries(lesson.controls)) {
    const text = query.get(name);
    if (text !== null) settings[name] = parse(control, text) ?? control.initial;
  }
  settings.data = subjectOf(query.get('data')).fingerprint;
  if (lesson.hasOwnSeed) return settings;
  const [seed, size] = [Number(query.get('seed') || Number.NaN), Number(query.get('size'))];
  if (Number.isInteger(seed) && seed >= 0 && seed < 2 ** 32) settings.seed = Math.abs(seed);
  if (size > 0 && size < 1) settings.size = size;
  return settings;
}

/** The settings that differ from the defaults, as text. @param {Form} lesson @param {Settings} settings */
export function writeSettings(lesson, settings) {
  const usual = defaults(lesson);
  const texts = Object.entries(settings).map(([name, value]) => [name, `${value}`]);
  return Object.fromEntries(texts.filter(([name, text]) => text !== `${usual[name]}`));
}
