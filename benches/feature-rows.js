// What features.js times: the work that the peers have no match for.

/** @import { Engine } from '../js/engine/load.js' */
/** @import { Dataset, Layer, Model, Recipe, Run, Training } from '../js/engine/wasm/simd/sdae.js' */
/**
 * @typedef {object} Kit
 * @property {Engine} engine
 * @property {number} scale 1 or 10
 * @property {(shards: number) => Dataset} dataset of this many times 10,000 images
 * @property {(recipe: Recipe) => Run} newRun with its training and test images
 * @property {(file: Uint8Array) => Run} resume
 * @typedef {() => number} Work does it once, and gives the milliseconds that count
 * @typedef {{ what: string, grows: 'width' | 'data', prepare: (kit: Kit) => Work }} Feature
 */

export const UNITS = 256;
export const EPOCH = 1000;
const BATCH = 20;
const UPDATES = EPOCH / BATCH;
const ENDLESS = 100_000;

/** Frees whatever the work makes, off the clock. @param {() => any} work */
function timed(work) {
  const start = performance.now();
  const made = work();
  const milliseconds = performance.now() - start;
  made?.free?.();
  return milliseconds;
}

/** Times this many more updates, and whatever is due before them. @param {Run} run @param {number} updates */
function advance(run, updates) {
  const until = run.report().progress.updates + updates;
  const milliseconds = timed(() => run.advance(Infinity, until));
  const { progress } = run.report();
  if (progress.failure || (updates < Infinity ? progress.updates < until : progress.state !== 'done')) {
    throw new Error(progress.failure ?? `The run is ${progress.state}.`);
  }
  return milliseconds;
}

/** @param {string} what @param {Feature['prepare']} prepare @returns {Feature} */
const byWidth = (what, prepare) => ({ what, grows: 'width', prepare });

/**
 * @param {string} what
 * @param {{ layer?: Partial<Layer>, pretrain?: Training, finetune?: Training, data?: Recipe['data'] }} changes
 */
const epoch = (what, { layer, pretrain, finetune, data }) =>
  byWidth(`an epoch, ${what}`, ({ newRun, scale }) => {
    const run = newRun({
      data: data ?? { train: EPOCH },
      layers: [{ units: UNITS * scale, ...layer }],
      [finetune ? 'finetune' : 'pretrain']: {
        epochs: ENDLESS,
        batch: BATCH,
        rate: 0.001,
        ...(finetune ?? pretrain),
      },
      measure: { times: 1 },
    });
    return () => advance(run, UPDATES);
  });

/** @param {Kit} kit @returns {Recipe} */
const stack = ({ scale }) => ({
  data: { train: EPOCH },
  layers: [{ units: UNITS * scale }, { units: UNITS }],
  pretrain: { epochs: 1, batch: BATCH },
  finetune: { epochs: 2, batch: BATCH, optimizer: 'adam' },
  measure: { times: 2 },
});

/** On a stack of two layers that is being fine-tuned, and has been measured. @param {string} what @param {(run: Run, model: Model, kit: Kit) => () => unknown} prepare */
const onStack = (what, prepare) =>
  byWidth(what, (kit) => {
    const run = kit.newRun(stack(kit));
    advance(run, 3 * UPDATES + 1);
    const work = prepare(run, run.model(), kit);
    return () => timed(work);
  });

/** @param {string} what @param {'pretrain' | 'finetune'} stage */
const evaluation = (what, stage) =>
  byWidth(`evaluating ${what} on 10,000 images`, ({ newRun, scale }) => {
    // Each epoch is one update, and is measured before the next begins.
    const run = newRun({
      data: { train: 1 },
      layers: [{ units: UNITS * scale }],
      [stage]: { epochs: 1000, rate: 0.001 },
      measure: { times: 1000 },
    });
    advance(run, 1);
    return () => advance(run, 1);
  });

/** Times a new run from update `from`, for `updates`. @param {Kit} kit @param {Recipe} recipe @param {number} from @param {number} updates @returns {Work} */
const afresh =
  ({ newRun }, recipe, from, updates) =>
  () => {
    const run = newRun(recipe);
    advance(run, from);
    const milliseconds = advance(run, updates);
    run.free();
    return milliseconds;
  };

const RING = Array.from({ length: EPOCH }, (_, i) => [Math.cos(i), Math.sin(i)]);
const ON_POINTS = /** @type {const} */ ({ activation: 'tanh', tied: false });

/** @type {Record<string, Feature>} */
export const FEATURES = {
  autoencoder: epoch('plain autoencoder', {}),
  sparsity: epoch('sparsity', { layer: { sparsity: {} } }),
  'top-k': epoch('top-k', { layer: { top_k: { k: 25 } } }),
  decay: epoch('weight decay', { pretrain: { weight_decay: 1e-4 } }),
  momentum: epoch('momentum', { pretrain: { momentum: 0.9 } }),
  mask: epoch('mask', { layer: { corruption: { kind: 'mask', level: 0.2 } } }),
  gaussian: epoch('Gaussian noise', { layer: { corruption: { kind: 'gaussian', level: 0.3 } } }),
  'salt-and-pepper': epoch('salt and pepper', {
    layer: { corruption: { kind: 'salt-and-pepper', level: 0.2 } },
  }),
  patches: epoch('patches', { layer: { corruption: { kind: 'patches', level: 0.5 } } }),
  l1: epoch('L1 penalty', { layer: { l1: 0.01 } }),
  contractive: epoch('contractive penalty', { layer: { contractive: 0.1 } }),
  variational: epoch('variational', { layer: { activation: 'linear' }, finetune: { variational: {} } }),
  diffusion: epoch('diffusion', { finetune: { diffusion: { label: true } } }),
  points: epoch('plain on points', { data: { set: 'points', points: RING }, layer: ON_POINTS }),
  jacobian: epoch('Jacobian penalty on points', {
    data: { set: 'points', points: RING },
    layer: { ...ON_POINTS, jacobian: 0.3 },
  }),
  classifier: epoch('plain classifier', { finetune: {} }),
  distortion: epoch('classifier with distortion', {
    finetune: { distortion: { rotate: 10, scale: 0.1, shear: 0.1, shift: 1, elastic: 1.5 } },
  }),
  pen: epoch('classifier, half pen data', {
    finetune: {},
    data: { train: EPOCH / 2, pen: { digits: 0.4 * EPOCH, scribbles: 0.1 * EPOCH } },
  }),
  frozen: byWidth('an epoch, above a frozen layer', (kit) => afresh(kit, stack(kit), UPDATES, UPDATES)),
  'evaluate-classifier': evaluation('a classifier', 'finetune'),
  'evaluate-autoencoder': evaluation('an autoencoder', 'pretrain'),
  probe: byWidth(
    'a probe of 1,000 labels on 500 units, and the evaluation before it',
    ({ newRun, scale }) => {
      const run = newRun({
        data: { train: EPOCH },
        layers: [{ units: 500 * scale }],
        pretrain: { epochs: 1000, batch: EPOCH, rate: 0.001 },
        measure: { times: 1000, probe: EPOCH },
      });
      // Pixels are probed only the first time.
      advance(run, 2);
      return () => advance(run, 1);
    },
  ),
  sample: byWidth('100 samples in 50 steps, from the network of `diffusion`', ({ newRun, scale }) => {
    const layers = [384 * scale, 384].map((units) => ({ units, activation: /** @type {const} */ ('relu') }));
    const model = newRun({
      data: { train: EPOCH },
      layers,
      finetune: { diffusion: { label: true } },
    }).model();
    return () =>
      timed(() => {
        const sampler = model.sample({ count: 100 });
        sampler.result();
        return sampler;
      });
  }),
  pca: {
    what: 'PCA of 6,000 images, and its evaluation',
    grows: 'data',
    prepare: (kit) =>
      afresh(
        kit,
        {
          data: { train: 6000 * kit.scale },
          layers: [{ units: 30, activation: 'linear' }],
          pretrain: { optimizer: 'pca' },
        },
        0,
        Infinity,
      ),
  },
  filters: onStack('64 filters of layer 1', (_, model) => () => model.filters(1, 64, 'min-max')),
  'upper-filters': onStack('64 filters of layer 2', (_, model) => () => model.filters(2, 64, 'min-max')),
  activity: onStack('activity of layer 2', (run) => () => run.activity(2)),
  restorations: onStack('16 restorations', (run) => () => run.restorations(2, 16, { level: 0.2 })),
  mistakes: onStack('24 worst mistakes', (run) => () => run.mistakes(24)),
  flow: onStack('one image through every layer', (run) =>
    run.flow.bind(run, run.example(0).tiles.pixels, {}),
  ),
  nearest: onStack('8 nearest images', (run) => run.nearest.bind(run, run.example(0).tiles.pixels, 8)),
  favourites: onStack('8 favourites of 4 units', (run) => () => run.favourites(1, [0, 1, 2, 3], 8)),
  'random-codes': onStack('100 random codes', (run) => () => run.randomCodes(100, 1)),
  hole: onStack('the error in a hole, on 2,000 images', (run) => {
    const erased = new Uint8Array(784).fill(1, 280, 504);
    return () => run.holeError(erased);
  }),
  distance: onStack('the distance of 100 images', (run) =>
    run.distance.bind(run, run.randomCodes(100, 1).pixels),
  ),
  projection: onStack('2,000 codes projected on a plane', (run) => () => run.codeMap(2000)),
  'code-map': byWidth('a map of 2,000 codes', (kit) => {
    const run = kit.newRun({
      layers: [{ units: UNITS * kit.scale }, { units: 2 }],
      data: { train: EPOCH },
      pretrain: {},
    });
    return () => timed(() => run.codeMap(2000));
  }),
  data: {
    what: 'unpacking 10,000 images',
    grows: 'data',
    prepare:
      ({ dataset, scale }) =>
      () =>
        timed(() => dataset(scale)),
  },
  create: byWidth('creating a run', (kit) => () => timed(() => kit.newRun(stack(kit)))),
  'create-data': {
    what: 'creating a run on 6,000 images',
    grows: 'data',
    prepare: (kit) => () =>
      timed(() => kit.newRun({ ...stack({ ...kit, scale: 1 }), data: { train: 6000 * kit.scale } })),
  },
  save: onStack('saving a model', (_, model) => () => model.save()),
  load: onStack('loading a model', (_, model, { engine }) => engine.Model.load.bind(undefined, model.save())),
  checkpoint: onStack('a checkpoint under Adam', (run) => () => run.checkpoint()),
  'checkpoint-parts': onStack('the same in parts, as the driver takes it', (run) => {
    const room = new Uint8Array(2 ** 20);
    return () => {
      const parts = run.checkpointParts();
      while (parts?.nextPart(room));
      return parts;
    };
  }),
  resume: onStack('resuming from it', (run, _, { resume }) => resume.bind(undefined, run.checkpoint())),
};
