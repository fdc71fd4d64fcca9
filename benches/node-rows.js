// What node.js times. Each row writes its files into the current folder.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { loadModel, resume, Stopped, train } from '../js/api/index.js';
import { fail, fromRoot } from '../scripts/shell.js';

/** @import { Recipe, TrainOptions } from '../js/api/index.js' */
/**
 * @typedef {() => Promise<number>} Work does it once, and gives the milliseconds that count
 * @typedef {{ command?: Work, api?: Work }} Ways
 * @typedef {{ what: string, grows?: string, prepare: (scale: number) => Promise<Ways> }} Task
 */

const BIN = fromRoot('bin/sdae-lab.js');
/** So little training that the time is that of something else. */
const GLANCE = { data: { train: 20 }, finetune: { epochs: 1 }, measure: { times: 1 } };
/** By then a run has taken steps, so its checkpoint holds the optimiser's moments. */
const UNDER_WAY_MS = 500;

/** @param {string} name @param {string | Uint8Array} content */
function file(name, content) {
  writeFileSync(name, content);
  return name;
}

/** @param {Recipe} recipe */
const recipeFile = (recipe) => file('recipe.json', JSON.stringify(recipe));

/** @param {() => unknown} work @returns {Work} */
const timed = (work) => async () => {
  const start = performance.now();
  await work();
  return performance.now() - start;
};

/** @param {string[]} args */
const command = (...args) =>
  timed(() => {
    const { status, stderr } = spawnSync(process.execPath, [BIN, ...args]);
    if (status !== 0) fail(`${stderr}`);
  });

/** @param {Recipe | string} recipe @returns {Ways} */
const training = (recipe) => ({
  command: command('train', typeof recipe === 'string' ? recipe : recipeFile(recipe)),
  api: timed(() => train(recipe)),
});

/** @typedef {{ begun: Promise<unknown>, stop: () => Promise<Uint8Array | undefined> }} Running */

/** @param {string[]} args @returns {Running} */
function startCommand(...args) {
  const child = spawn(process.execPath, [BIN, 'train', ...args]);
  const closed = once(child, 'close');
  return {
    begun: once(child.stderr, 'data'),
    async stop() {
      child.kill('SIGINT');
      const [status] = await closed;
      return status === 130 ? undefined : fail(`The command ended with status ${status}.`);
    },
  };
}

/** @param {(options: TrainOptions) => Promise<unknown>} start @returns {Running} */
function startInApi(start) {
  const [stopper, progress] = [new AbortController(), new EventTarget()];
  const ended = start({
    signal: stopper.signal,
    onProgress: () => progress.dispatchEvent(new Event('made')),
  });
  return {
    begun: Promise.race([once(progress, 'made'), ended]),
    async stop() {
      stopper.abort();
      const error = await ended.catch((error) => error);
      return error instanceof Stopped ? error.checkpoint : fail(`The run was not stopped: ${error}`);
    },
  };
}

/** @param {Running} running */
const underWay = (running) => running.begun.then(() => sleep(UNDER_WAY_MS, running));

/** @param {() => Running} start @returns {Work} */
const stopping = (start) => async () => timed((await underWay(start())).stop)();

/** @param {() => Running} start @returns {Work} */
const beginning = (start) => async () => {
  const [then, { begun, stop }] = [performance.now(), start()];
  await begun;
  const milliseconds = performance.now() - then;
  await stop();
  return milliseconds;
};

/** @param {number} scale @returns {Recipe} */
const endless = (scale) => ({
  data: { train: 1000 },
  layers: [{ units: 256 * scale }, { units: 256 }],
  finetune: { epochs: 100_000, batch: 20, optimizer: 'adam' },
  measure: { times: 1 },
});

/** @param {number} units @param {number} labels */
const probing = (units, labels) =>
  training({
    data: { train: labels },
    layers: [{ units }],
    pretrain: { epochs: 1, batch: 100 },
    measure: { times: 1, probe: labels },
  });

/** @param {number} units @param {number} count @returns {Promise<Ways>} */
async function sampling(units, count) {
  const { model } = await train({
    ...GLANCE,
    layers: [units, 384].map((units) => ({ units, activation: 'relu' })),
    finetune: { epochs: 1, optimizer: 'adam', diffusion: { label: true } },
  });
  return {
    command: command(
      'sample',
      file('model.safetensors', await model.save()),
      '--count',
      `${count}`,
      '--out',
      'samples.npy',
    ),
    api: timed(() => model.sample({ count })),
  };
}

/** MNIST's test set, over and over. @param {number} count */
function examples(count) {
  const [pixels, labels] = ['images', 'labels'].map((kind) =>
    gunzipSync(readFileSync(fromRoot(`www/data/test-${kind}.idx.gz`))),
  );
  return Array.from({ length: count }, (_, index) => {
    const at = index % 10_000;
    return { image: pixels.subarray(16 + 784 * at, 16 + 784 * (at + 1)), label: labels[8 + at] };
  });
}

/** @param {number} count */
const csv = (count) =>
  file(
    'rows.csv',
    examples(count)
      .map(({ image, label }) => `${label},${image.join()}`)
      .join('\n'),
  );

/** @param {number} count @returns {import('../js/api/index.js').Drawing[]} */
function drawings(count) {
  const all = JSON.parse(readFileSync(fromRoot('tests/fixtures/drawings.json'), 'utf8'));
  return Array.from({ length: count }, (_, index) => all[index % all.length].strokes);
}

/** @param {number} count @returns {Promise<Ways>} */
async function classifying(count) {
  const [model, input] = [await loadModel(), drawings(count)];
  return {
    command: command('classify', file('strokes.json', JSON.stringify(input))),
    api: timed(() => model.classifyDrawings(input)),
  };
}

/** @type {Record<string, Task>} */
export const TASKS = {
  version: { what: '`--version`', prepare: async () => ({ command: command('--version') }) },
  xor: { what: '`train xor`', prepare: async () => training('xor') },
  quick: { what: '`train quick`', prepare: async () => training('quick') },
  'quick-one-thread': {
    what: '`train quick --threads 1`',
    prepare: async () => ({ command: command('train', 'quick', '--threads', '1') }),
  },
  drawing: { what: 'classifying 1 drawing', prepare: () => classifying(1) },
  drawings: {
    what: 'classifying 1,000 drawings',
    grows: 'number',
    prepare: (scale) => classifying(1000 * scale),
  },
  images: {
    what: 'classifying 1,000 images',
    grows: 'number',
    async prepare(scale) {
      const [model, input] = [await loadModel(), examples(1000 * scale).map(({ image }) => image)];
      return { api: timed(() => model.classifyImages(input)) };
    },
  },
  csv: {
    what: 'a tiny recipe on a CSV of 6,000 rows',
    grows: 'rows',
    async prepare(scale) {
      const path = csv(6000 * scale);
      return {
        command: command('train', recipeFile(GLANCE), '--data', path),
        api: timed(() => train(GLANCE, { data: [path] })),
      };
    },
  },
  probe: {
    what: 'an epoch of 500 units on 1,000 images, and a probe of their labels',
    grows: 'width',
    prepare: async (scale) => probing(500 * scale, 1000),
  },
  'probe-labels': {
    what: 'the same probe',
    grows: 'images',
    prepare: async (scale) => probing(500, 1000 * scale),
  },
  sample: {
    what: '100 samples in 50 steps, from the network of `diffusion`',
    grows: 'width',
    prepare: (scale) => sampling(384 * scale, 100),
  },
  'sample-count': {
    what: 'the same samples',
    grows: 'number',
    prepare: (scale) => sampling(384, 100 * scale),
  },
  checkpoint: {
    what: 'stopping 784-256-256-10 under Adam, with a checkpoint',
    grows: 'width',
    prepare: async (scale) => ({
      command: stopping(() => startCommand(recipeFile(endless(scale)))),
      api: stopping(() => startInApi((options) => train(endless(scale), options))),
    }),
  },
  resume: {
    what: 'going on from that checkpoint',
    grows: 'width',
    async prepare(scale) {
      const { stop } = await underWay(startInApi((options) => train(endless(scale), options)));
      const checkpoint = (await stop()) ?? fail('The run left no checkpoint.');
      const path = file('stopped.safetensors', checkpoint);
      return {
        command: beginning(() => startCommand('--resume', path)),
        api: beginning(() => startInApi((options) => resume(checkpoint, options))),
      };
    },
  },
};
