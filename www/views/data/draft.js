// Files that are being looked at, and have not been chosen for training yet.
import { readAddress } from '../../app/routes.js';
import { changed } from '../../runs/changes.js';
import { Host } from '../../runs/host.js';
import { ownData } from '../../runs/own-data.js';

/** @import { OwnSet } from '../../runs/own-data.js' */
/** @import { ImportOptions, Question } from '../../../js/engine/wasm/simd/sdae.js' */
/**
 * @typedef {object} Draft
 * @property {File[]} files
 * @property {ImportOptions} options
 * @property {Question[]} questions those asked so far, which stay so that an answer can be changed
 * @property {Host} [reader] while it is being read
 * @property {OwnSet} [set]
 * @property {string} [problem]
 */

/** @type {Draft | undefined} */
export let draft;

/** @param {File[]} files */
function nameOf(files) {
  const [largest] = [...files].sort((a, b) => b.size - a.size);
  return largest.webkitRelativePath.split('/')[0] || largest.name;
}

/** The fingerprint in the address, unless that data is here already and the files are meant as new. */
function wanted() {
  const fingerprint = readAddress().query.get('data');
  return fingerprint && !ownData.sets.has(fingerprint) ? fingerprint : undefined;
}

export function dropDraft() {
  draft?.reader?.end();
  draft = undefined;
  changed();
}

/** A worker of its own keeps training and the page responsive, and gives its memory back when it ends.
 * @param {Draft} next */
async function read(next) {
  dropDraft();
  const reader = new Host();
  draft = Object.assign(next, { reader, problem: undefined });
  try {
    const found = await reader.call('importFiles', next.files, next.options, wanted());
    next.set = 'question' in found ? undefined : { name: nameOf(next.files), ...found };
    if ('question' in found) {
      next.questions = [
        ...next.questions.filter(({ option }) => option !== found.question.option),
        found.question,
      ];
    }
  } catch (error) {
    [next.set, next.problem] = [undefined, /** @type {Error} */ (error).message];
  }
  reader.end();
  next.reader = undefined;
  changed();
}

/** IDX images and their labels may be chosen one after the other. @param {File[]} chosen */
export function readFiles(chosen) {
  const isOnlyLabels = (/** @type {File[]} */ files) =>
    files.every(({ name }) => /labels.*(idx|ubyte)|idx1/i.test(name));
  const earlier = draft && isOnlyLabels(draft.files) !== isOnlyLabels(chosen) ? draft.files : [];
  const files = [...earlier.filter(({ name }) => !chosen.some((file) => file.name === name)), ...chosen];
  if (chosen.length > 0) read({ files, options: {}, questions: [] });
}

/** @param {ImportOptions} changes */
export const reread = (changes) => draft && read({ ...draft, options: { ...draft.options, ...changes } });
