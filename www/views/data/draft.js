// Files that are being looked at, and have not been chosen for training yet.
import { changed, progressed } from '../../runs/changes.js';
import { ownData } from '../../runs/own-data.js';
import { readSet } from '../../runs/reading.js';
import { parseAddress } from '../../widgets/address.js';

/** @import { TypedError } from '../../../js/engine/errors.js' */
/** @import { DataFile } from '../../../js/engine/reading.js' */
/** @import { OwnSet } from '../../runs/own-data.js' */
/** @import { ImportOptions, Question } from '../../../js/engine/wasm/readers/sdae.js' */
/**
 * @typedef {object} Draft
 * @property {DataFile[]} files
 * @property {ImportOptions} options
 * @property {Question[]} questions those asked so far, which stay so that an answer can be changed
 * @property {AbortController} [reader] while it is being read
 * @property {number} [progress] how many files have been
 * @property {OwnSet} [set]
 * @property {string} [problem]
 */

/** They may be chosen one or two at a time. */
const MAX_IDX_FILES = 4;

/** @type {Draft | undefined} */
export let draft;

/** A folder's name, or the largest file's. @param {DataFile[]} files */
function nameOf(files) {
  const tops = new Set(files.map(({ name }) => name.split('/')[0]));
  if (tops.size === 1) return [...tops][0];
  if (tops.size > MAX_IDX_FILES) return 'My images';
  if (files.length > tops.size) return [...tops].join(', ');
  const size = (/** @type {DataFile} */ { source }) => /** @type {Blob} */ (source).size;
  return files.toSorted((a, b) => size(b) - size(a))[0].name;
}

/** The fingerprint in the address, unless that data is here already and the files are meant as new. */
function wanted() {
  const fingerprint = parseAddress().query.get('data');
  return fingerprint && !ownData.sets.has(fingerprint) ? fingerprint : undefined;
}

export function dropDraft() {
  draft?.reader?.abort();
  draft = undefined;
  changed();
}

/** @param {Draft} next @param {Promise<DataFile[]>} [listing] of its files, if they are still being listed */
async function read(next, listing) {
  dropDraft();
  const reader = new AbortController();
  draft = Object.assign(next, { reader, problem: undefined, progress: 0 });
  /** @param {number} files */
  function onProgress(files) {
    next.progress = files;
    progressed();
  }
  try {
    next.files = (await listing) ?? next.files;
    changed();
    const set = await readSet(
      next.files,
      { options: next.options, signal: reader.signal, onProgress },
      wanted(),
    );
    // The same images keep the names that they were given.
    const { name = nameOf(next.files), classNames } = ownData.sets.get(set.summary.fingerprint) ?? {};
    next.set = { ...set, name, classNames };
  } catch (error) {
    const { question, message } = /** @type {TypedError} */ (error);
    next.set = undefined;
    if (question)
      next.questions = [...next.questions.filter(({ option }) => option !== question.option), question];
    else next.problem = message.replace(/\.$/, '');
  }
  next.reader = undefined;
  changed();
}

/** @param {Promise<DataFile[]>} listing */
export function readFiles(listing) {
  const earlier = draft?.files ?? [];
  /** @param {DataFile[]} chosen */
  function withEarlier(chosen) {
    if (Math.max(earlier.length, chosen.length) > MAX_IDX_FILES) return chosen;
    const all = [...earlier.filter(({ name }) => !chosen.some((file) => file.name === name)), ...chosen];
    return all.length <= MAX_IDX_FILES && all.every(({ name }) => /idx|ubyte/i.test(name)) ? all : chosen;
  }
  read({ files: [], options: {}, questions: [] }, listing.then(withEarlier));
}

/** @param {ImportOptions} changes */
export const reread = (changes) => draft && read({ ...draft, options: { ...draft.options, ...changes } });
