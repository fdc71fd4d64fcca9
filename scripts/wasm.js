// Builds the engine and the file readers into js/engine/wasm/<build>/. Usage: node scripts/wasm.js [build ...]
import { createHash } from 'node:crypto';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { installRustSource, setUp, WASM_TARGET } from './setup.js';
import { fail, fromRoot, isEntry, main, output, run, runAside } from './shell.js';

/** What each kind of SIMD adds to Rust's default wasm features, as rustc names it. @type {Record<string, string>} */
const FEATURES = { simd: '+simd128', relaxed: '+simd128,+relaxed-simd' };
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
const SHARED_MEMORY = [
  '--shared-memory',
  '--import-memory',
  `--max-memory=${2 ** 32}`,
  ...['__wasm_init_tls', '__tls_size', '__tls_align', '__tls_base', '__heap_base'].map(
    (name) => `--export=${name}`,
  ),
];
const OUTPUTS = ['sdae_bg.wasm', 'sdae.js', 'sdae.d.ts'];

/** The builds with one thread, in which the Rust tests also run. Each has a twin, `<build>-threads`. */
export const BUILDS = Object.keys(FEATURES);
/** A crate of its own, built once, with plain SIMD. */
const READERS = 'readers';
const ALL_BUILDS = [...BUILDS.flatMap((build) => [build, `${build}-threads`]), READERS];

/** @param {string} build */
const hasThreads = (build) => build.endsWith('-threads');
/** @param {string} build */
const plainOf = (build) => (build === READERS ? 'simd' : build.replace('-threads', ''));
/** @param {string} build */
const folderOf = (build) => fromRoot('js/engine/wasm', build);

/** The environment in which cargo compiles every crate for one build. @param {string} build */
export function cargoEnv(build) {
  // Panic messages hold source paths, which would otherwise publish the builder's home folder.
  const folders = {
    cargo: process.env.CARGO_HOME ?? join(homedir(), '.cargo'),
    rust: output('rustc', ['--print', 'sysroot']),
  };
  const remaps = Object.entries(folders).map(([name, path]) => `--remap-path-prefix=${path}=${name}`);
  const features = FEATURES[plainOf(build)] + (hasThreads(build) ? ',+atomics' : '');
  return {
    CARGO_TARGET_DIR: fromRoot('target', build),
    CARGO_ENCODED_RUSTFLAGS: [`-Ctarget-feature=${features}`, ...remaps].join('\x1f'),
    // Only a nightly flag recompiles the standard library with atomics, and this allows it on stable Rust.
    ...(hasThreads(build) && { RUSTC_BOOTSTRAP: '1' }),
  };
}

/** A hash of all that a build is made from. @param {string} build */
function hashInputs(build) {
  const sources = ['crates/dataset', build === READERS ? 'crates/readers' : 'src'].flatMap((folder) =>
    readdirSync(fromRoot(folder), { recursive: true }).map((name) => `${folder}/${name}`),
  );
  const hash = createHash('sha256').update(`${output('rustc', ['--version'])}`);
  for (const file of [...sources.sort(), 'Cargo.toml', 'Cargo.lock', 'scripts/wasm.js'].map((name) =>
    fromRoot(name),
  )) {
    if (statSync(file).isFile()) hash.update(readFileSync(file));
  }
  return hash.digest('hex');
}

/**
 * Resolves to the module's path. Two builds share it, so it holds this one only until the other is compiled.
 * @param {string} build
 */
export async function compile(build) {
  // Only our own crate uses relaxed SIMD, so the relaxed builds share the others' libraries.
  const env = cargoEnv(hasThreads(build) ? 'simd-threads' : 'simd');
  const cargo = ['rustc', '--lib', '--crate-type=cdylib', '--release', '--target', WASM_TARGET];
  const rustc = [`-Ctarget-feature=${FEATURES[plainOf(build)]}`];
  cargo.push(`--package=${build === READERS ? 'sdae-readers' : 'sdae'}`);
  if (hasThreads(build)) {
    cargo.push('-Zbuild-std=panic_abort,std');
    rustc.push(...SHARED_MEMORY.map((flag) => `-Clink-arg=${flag}`));
  }
  cargo.push('--message-format=json-render-diagnostics');
  return moduleIn(await runAside('cargo', [...cargo, '--', ...rustc], env));
}

/** The module that Cargo's JSON messages name. Other tools may print lines among them. @param {string} messages */
function moduleIn(messages) {
  /** @type {string[]} */
  const files = messages
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line))
    .filter(({ reason, target }) => reason === 'compiler-artifact' && target.name.startsWith('sdae'))
    .flatMap(({ filenames }) => filenames);
  return files.find((file) => file.endsWith('.wasm')) ?? fail('Cargo reported no wasm module.');
}

/** The Lab makes its form from this, before any engine has started. @param {string} built @param {string} folder */
async function writeRecipeFields(built, folder) {
  const engine = await import(pathToFileURL(join(built, 'sdae.js')).href);
  engine.initSync({ module: readFileSync(join(built, 'sdae_bg.wasm')) });
  writeFileSync(join(folder, 'fields.json'), JSON.stringify(engine.recipeFields()));
}

/** @param {string} build */
async function make(build) {
  const stamp = hashInputs(build);
  const [compiled, folder] = [await compile(build), folderOf(build)];
  const features = [...COMMON_FEATURES];
  if (plainOf(build) === 'relaxed') features.push('relaxed-simd');
  if (hasThreads(build)) features.push('threads');
  // Files are finished elsewhere and renamed into place, so that no reader meets half of one.
  mkdirSync(folder, { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  try {
    await runAside('wasm-bindgen', ['--target', 'web', '--out-name', 'sdae', '--out-dir', draft, compiled]);
    const [wasmOpt, module] = [fromRoot('node_modules/binaryen/bin/wasm-opt'), join(draft, 'sdae_bg.wasm')];
    const flags = ['-O3', ...features.map((name) => `--enable-${name}`)];
    await runAside(process.execPath, [wasmOpt, module, ...flags, '-o', module]);
    if (build === 'simd') await writeRecipeFields(draft, folder);
    for (const file of OUTPUTS) renameSync(join(draft, file), join(folder, file));
    writeFileSync(join(folder, 'inputs.sha256'), stamp);
  } finally {
    rmSync(draft, { recursive: true });
  }
}

/** Makes the builds that are out of date: those with threads beside those without. @param {string[]} builds */
async function makeAll(builds) {
  const unknown = builds.find((build) => !ALL_BUILDS.includes(build));
  if (unknown) fail(`There is no build "${unknown}". Choose from: ${ALL_BUILDS.join(', ')}.`);
  const stale = builds.filter((build) => {
    const file = join(folderOf(build), 'inputs.sha256');
    return !existsSync(file) || readFileSync(file, 'utf8') !== hashInputs(build);
  });
  const threaded = stale.filter(hasThreads);
  const canThread = threaded.length > 0 && installRustSource();
  const lines = [stale.filter((build) => !hasThreads(build)), canThread ? threaded : []];
  await Promise.all(
    lines.map(async (line) => {
      for (const build of line) await make(build);
    }),
  );
  for (const build of canThread ? [] : threaded) {
    console.error(
      `Rust's source is missing (\`rustup component add rust-src\`), so ${build} has one thread.`,
    );
    cpSync(folderOf(plainOf(build)), folderOf(build), { recursive: true });
    rmSync(join(folderOf(build), 'inputs.sha256'));
  }
}

/** Sets up and builds. The other scripts run step by step, so the concurrent part is a process of its own. */
export function buildWasm() {
  run(process.execPath, [fromRoot('scripts/wasm.js')]);
}

if (isEntry(import.meta)) {
  await main(() => {
    setUp();
    return makeAll(process.argv[2] ? process.argv.slice(2) : ALL_BUILDS);
  });
}
