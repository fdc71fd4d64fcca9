// Files that are being looked at, and have not been chosen for training yet.
import { dataFile } from '../../../js/engine/connection.js';
import { changed } from '../../runs/changes.js';
import { Host } from '../../runs/host.js';
import { ownData } from '../../runs/own-data.js';
import { parseAddress } from '../../widgets/address.js';

/** @import { TypedError } from '../../../js/engine/errors.js' */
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
  const fingerprint = parseAddress().query.get('data');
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
    const { id, summary } = await reader.importFiles(next.files.map(dataFile), next.options, {
      wanted: wanted(),
    });
    const file = new Blob([(await reader.call('ask', id, 'pack', [])).value]);
    next.set = { name: nameOf(next.files), summary, file };
  } catch (error) {
    const { question, message } = /** @type {TypedError} */ (error);
    next.set = undefined;
    if (question)
      next.questions = [...next.questions.filter(({ option }) => option !== question.option), question];
    else next.problem = message.replace(/\.$/, '');
  }
  reader.end();
  next.reader = undefined;
  changed();
}

/** A data set has up to four IDX files, which may be chosen one or two at a time. @param {File[]} chosen */
export function readFiles(chosen) {
  const earlier = draft?.files.filter(({ name }) => !chosen.some((file) => file.name === name)) ?? [];
  const all = [...earlier, ...chosen];
  const files = all.length <= 4 && all.every(({ name }) => /idx|ubyte/i.test(name)) ? all : chosen;
  if (chosen.length > 0) read({ files, options: {}, questions: [] });
}

/** @param {ImportOptions} changes */
export const reread = (changes) => draft && read({ ...draft, options: { ...draft.options, ...changes } });
