// A lesson's finished runs, precomputed: what they answered when scripts/record.js looked at the page.
import { unzip } from '../hosting/unzip.js';
import { changed } from './changes.js';
import { download } from './downloads.js';
import { questionOf, withArrays } from './questions.js';
import { Run } from './run.js';

/** @import { Remote } from './remote.js' */
/** @typedef {{ runs: RecordedRun[], finding: string, caveats: string }} Recording */

/** @type {Record<string, string>} */
const URLS = import.meta.glob('../results/lessons/*.{gz,safetensors}', {
  query: '?url',
  import: 'default',
  eager: true,
});

/** @param {string} name */
const assetOf = (name) => ({ name, url: URLS[`../results/lessons/${name}`] });

/** A question that was not recorded goes to the run's model, which is downloaded only then, if it was shipped. */
class RecordedRun extends Run {
  /** @type {Record<string, unknown>} */
  #answers;
  /** By slot, what is shown until the model has answered. */
  #latest = new Map();
  #model;

  /** @param {any} recorded @param {Remote | undefined} model */
  constructor({ name, answers, ...facts }, model) {
    super(name, '', {});
    Object.assign(this, facts, { recipe: JSON.parse(facts.outline.recipe), isOpen: true, showsTest: true });
    this.#answers = answers;
    this.#model = model;
  }

  /** @type {Remote['peek']} */
  peek(method, args, slot, share) {
    const recorded = /** @type {any} */ (this.#answers[questionOf(method, args)]);
    if (recorded === undefined) this.#model?.open();
    const answer = recorded ?? this.#model?.peek(method, args, slot, share);
    if (slot && answer) this.#latest.set(slot, answer);
    return answer ?? this.#latest.get(slot);
  }
}

/** @param {string} name of a model file @param {any} recorded */
function shippedRun(name, recorded) {
  const asset = assetOf(name);
  return asset.url
    ? new Run(name, recorded.outline.recipe, {}, { file: async () => new Blob([await download(asset)]) })
    : undefined;
}

/** @type {Map<string, Recording | undefined>} */
const recordings = new Map();

/**
 * A view's recording, once it has come. Without one the view opens on its untrained runs, which needs no message.
 * @param {string} id the view's @param {() => { name: string }[]} specs of its runs @param {Remote[]} [models] in place of those recorded with it
 */
export function recordingOf(id, specs, models) {
  const asset = assetOf(`${id}.json.gz`);
  if (asset.url && !recordings.has(id)) {
    recordings.set(id, undefined);
    download(asset)
      .then(async (file) => {
        const { runs, ...words } = JSON.parse(await unzip(file).text(), withArrays);
        /** @param {any} run @param {number} index */
        const revive = (run, index) =>
          new RecordedRun(
            { ...run, name: specs()[index].name },
            models?.[index] ?? shippedRun(`${id}-${index}.safetensors`, run),
          );
        recordings.set(id, { ...words, runs: runs.map(revive) });
      })
      .then(changed, () => {});
  }
  return recordings.get(id);
}
