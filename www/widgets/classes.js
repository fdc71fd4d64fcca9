// What a run's classes are called.
import { subjectOf } from '../../js/engine/fingerprint.js';
import { classNamesOf } from '../runs/own-data.js';

/** @import { Run } from '../runs/run.js' */
/**
 * @typedef {object} Class
 * @property {number} label
 * @property {string} name
 * @property {string} mark a character or two, for where a name has no room
 * @property {string} key the mark and the name, if they differ
 */

const MAX_MARK = 3;

/** @param {Run} run */
export const itemOf = (run) => subjectOf(run.recipe?.data?.fingerprint).item;

/** In the order of the classifier's outputs. @param {Run} run @returns {Class[]} */
export function classesOf({ recipe, outline }) {
  const { classes, class_names: inFiles = [], fingerprint } = recipe?.data ?? {};
  const names = classNamesOf(fingerprint) ?? inFiles;
  const areMarks = names.every(({ length }) => length <= MAX_MARK);
  return (classes ?? [...Array(outline?.classes ?? 10).keys()]).map((label) => {
    const name = names[label] ?? `${label}`;
    return areMarks
      ? { label, name, mark: name, key: name }
      : { label, name, mark: `${label}`, key: `${label} ${name}` };
  });
}

/** @param {Class[]} classes */
export const isShort = (classes) => classes.every(({ name, mark }) => name === mark);
