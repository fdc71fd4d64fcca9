// Builds the engine and the file readers into js/engine/wasm/<build>/. Usage: node scripts/wasm.js [build ...]
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { BUILDS, compile, compileBindgen, hasThreads, librariesOf, plainOf, READERS } from './cargo.js';
import { Job, withCountdown } from './countdown.js';
import { withLock } from './lock.js';
import { installRust, installRustSource } from './setup.js';
import { fail, fromRoot, isEntry, main, output, run, runAside } from './shell.js';

/** As wasm-opt names them. Safari rejects any relaxed instruction, so wasm-opt is allowed no more than rustc was. */
const COMMON_FEATURES = [
  'bulk-memory',
  'multivalue',
  'mutable-globals',
  'nontrapping-float-to-int',
  'reference-types',
  'sign-ext',
  'simd',
];
const OUTPUTS = ['sdae_bg.wasm', 'sdae.js', 'sdae.d.ts'];
/** What stands in the place of a build that has not been made, so that the site can be bundled without it. */
const PLACEHOLDER = {
  'sdae_bg.wasm': Buffer.from('\0asm\x01\0\0\0'),
  'sdae.js': `export class Importer {}
export default () => Promise.reject(new Error('they are not built yet. Let npm start finish, or run npm run build, and try again'));\n`,
};

export const ALL_BUILDS = [READERS, ...BUILDS.flatMap((build) => [build, `${build}-threads`])];

/** @param {string[]} parts */
const inWasm = (...parts) => fromRoot('js/engine/wasm', ...parts);

/** As they stood when first asked for, so that a save during a build does not disown it. @type {Map<string, string>} */
const hashes = new Map();

/** A hash of all that a build is made from. Editors' and systems' own files are no part of that. @param {string} build */
function hashInputs(build) {
  const crate = build === READERS ? 'crates/readers' : 'src';
  const known = hashes.get(crate);
  if (known) return known;
  const sources = ['crates/dataset', crate, 'tools']
    .flatMap((folder) =>
      readdirSync(fromRoot(folder), { recursive: true }).map((name) => `${folder}/${name}`),
    )
    .filter((path) => /[\\/]\w+\.(rs|toml|txt)$/.test(path));
  const { packages } = JSON.parse(readFileSync(fromRoot('package-lock.json'), 'utf8'));
  const hash = createHash('sha256').update(
    `${output('rustc', ['--version'])} ${packages['node_modules/binaryen'].version}`,
  );
  for (const file of [...sources.sort(), 'Cargo.toml', 'Cargo.lock', 'scripts/cargo.js', 'scripts/wasm.js'])
    hash.update(readFileSync(fromRoot(file)));
  hashes.set(crate, hash.digest('hex'));
  return hashInputs(build);
}

/** @param {string} build */
export function isFresh(build) {
  const file = inWasm(build, 'inputs.sha256');
  return existsSync(file) && readFileSync(file, 'utf8') === hashInputs(build);
}

/** Tells js/engine/load.js which builds there are. One that is out of date would not fit the JavaScript. */
function listBuilds() {
  const built = ALL_BUILDS.filter(isFresh);
  for (const build of ALL_BUILDS.filter((build) => !built.includes(build))) {
    rmSync(inWasm(build, 'inputs.sha256'), { force: true });
    mkdirSync(inWasm(build), { recursive: true });
    for (const [file, content] of Object.entries(PLACEHOLDER)) writeFileSync(inWasm(build, file), content);
  }
  const [file, list] = [inWasm('built.js'), `export const BUILT = ${JSON.stringify(built)};\n`];
  if (!existsSync(file) || readFileSync(file, 'utf8') !== list) writeFileSync(file, list);
}

/** The Lab makes its form from this, before any engine has started. @param {string} folder of a build */
async function writeRecipeFields(folder) {
  const engine = await import(pathToFileURL(join(folder, 'sdae.js')).href);
  engine.initSync({ module: readFileSync(join(folder, 'sdae_bg.wasm')) });
  writeFileSync(inWasm('fields.json'), JSON.stringify(engine.recipeFields()));
}

/** @param {Job} job @param {Promise<string>} bindgen resolves once it and the npm packages are there */
async function make(job, bindgen) {
  const { name: build } = job;
  const stamp = hashInputs(build);
  const [compiled, program] = await Promise.all([compile(build, (isFresh) => job.count(isFresh)), bindgen]);
  const features = [...COMMON_FEATURES];
  if (plainOf(build) === 'relaxed') features.push('relaxed-simd');
  if (hasThreads(build)) features.push('threads');
  // Files are finished elsewhere and renamed into place, so that no reader meets half of one.
  mkdirSync(inWasm(build), { recursive: true });
  const draft = mkdtempSync(`${inWasm(build)}-`);
  try {
    await runAside(program, [compiled, draft]);
    const [wasmOpt, module] = [fromRoot('node_modules/binaryen/bin/wasm-opt'), join(draft, 'sdae_bg.wasm')];
    const flags = ['-O3', ...features.map((name) => `--enable-${name}`)];
    await runAside(process.execPath, [wasmOpt, module, ...flags, '-o', module]);
    // Node 20 has no relaxed SIMD.
    if (build.startsWith('simd')) await writeRecipeFields(draft);
    for (const file of OUTPUTS) renameSync(join(draft, file), inWasm(build, file));
    writeFileSync(inWasm(build, 'inputs.sha256'), stamp);
  } finally {
    rmSync(draft, { recursive: true });
  }
}

/** Makes the builds that are out of date: those with threads beside those without. @param {string[]} builds */
async function makeAll(builds) {
  const unknown = builds.find((build) => !ALL_BUILDS.includes(build));
  if (unknown) fail(`There is no build "${unknown}". Choose from: ${ALL_BUILDS.join(', ')}.`);
  installRust();
  let stale = builds.filter((build) => !isFresh(build));
  if (stale.some(hasThreads) && !installRustSource()) {
    console.error("Rust's source is missing (`rustup component add rust-src`), so there will be no threads.");
    stale = stale.filter((build) => !hasThreads(build));
  }
  const packages = runAside(process.execPath, [fromRoot('scripts/setup.js')], { canWait: true });
  if (stale.length === 0) return packages;
  const bindgen = Promise.all([compileBindgen(), packages]).then(([program]) => program);
  /** @type {Set<Job>} */
  const jobs = new Set();
  const lines = [stale.filter((build) => !hasThreads(build)), stale.filter(hasThreads)].map(async (line) => {
    for (const [index, build] of line.entries()) {
      const job = new Job(build, librariesOf(build), line.length - 1 - index);
      jobs.add(job);
      await make(job, bindgen);
      jobs.delete(job);
    }
  });
  return withCountdown(jobs, Promise.all(lines));
}

/** Sets up and builds. The other scripts run step by step, so the concurrent part is a process of its own. */
export function buildWasm() {
  run(process.execPath, [fromRoot('scripts/wasm.js')]);
}

if (isEntry(import.meta)) {
  mkdirSync(inWasm(), { recursive: true });
  // Builds share Cargo's output, and `npm start` may still be making some.
  await main(() =>
    withLock(fromRoot('target/build.lock'), async () => {
      const drafts = readdirSync(inWasm()).filter(
        (name) => !ALL_BUILDS.includes(name) && !name.includes('.'),
      );
      for (const draft of drafts) rmSync(inWasm(draft), { recursive: true });
      await makeAll(process.argv[2] ? process.argv.slice(2) : ALL_BUILDS);
      listBuilds();
    }),
  );
}
