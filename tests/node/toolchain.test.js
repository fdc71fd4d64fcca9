// Runs the real scripts in a checkout whose crate and packages are tiny, so that each case takes seconds.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { fromRoot, output } from '../../scripts/shell.js';
import { project, USER_ENV } from '../package/support.js';

const { engines, scripts } = JSON.parse(readFileSync(fromRoot('package.json'), 'utf8'));

/** @param {string} [rust] the crate's source */
function checkout(rust = '') {
  const { folder, write, run } = project();
  for (const copied of ['scripts', '.ci'])
    cpSync(fromRoot(copied), join(folder, copied), { recursive: true });
  for (const made of ['src', 'tool']) mkdirSync(join(folder, made));
  write('Cargo.toml', '[package]\nname = "sdae"\nedition = "2024"\n[lib]\ncrate-type = ["cdylib", "rlib"]');
  write('src/lib.rs', rust);
  write('tool/package.json', '{ "name": "tool", "version": "1.0.0" }');
  const devDependencies = { tool: 'file:tool' };
  write(
    'package.json',
    JSON.stringify({ name: 'tiny', version: '1.0.0', type: 'module', engines, scripts, devDependencies }),
  );
  run('npm', 'install', '--package-lock-only', '--ignore-scripts');
  /** Runs a shell command as a user would, and gives its status and all that it said. */
  const sh = (command, env) => {
    const options = { cwd: folder, env: { ...USER_ENV, DENY_WARNINGS: undefined, ...env }, encoding: 'utf8' };
    const { status, stdout, stderr } = spawnSync(command, { ...options, shell: true });
    return { status, said: stdout + stderr };
  };
  write(
    'install.js',
    `import { installPackages } from './scripts/setup.js';
    if (process.argv[2]) Object.defineProperty(process.versions, 'node', { value: process.argv[2] });
    installPackages(process.cwd());`,
  );
  return { folder, write, sh, hasTool: () => existsSync(join(folder, 'node_modules/tool')) };
}

// Cargo 1.90 fails on this setting, and from 1.100 it is the default.
const hasSetting = output('cargo', ['-Z', 'help']).includes('build-dir-new-layout');
const NEW_LAYOUT = { RUSTC_BOOTSTRAP: '1', CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT: 'true' };

for (const [layout, env] of Object.entries({ default: {}, '1.100': NEW_LAYOUT })) {
  const skip = env === NEW_LAYOUT && !hasSetting;
  test(`each build gets its own module in any order, in Cargo’s ${layout} layout`, { skip }, () => {
    const { write, sh } = checkout(`#[unsafe(no_mangle)]
      pub extern "C" fn is_relaxed() -> bool { cfg!(target_feature = "relaxed-simd") }`);
    write(
      'compile.js',
      `import { readFileSync } from 'node:fs';
      import { compile } from './scripts/cargo.js';
      for (const build of process.argv.slice(2)) {
        const { instance } = await WebAssembly.instantiate(readFileSync(await compile(build)));
        console.log('is_relaxed', instance.exports.is_relaxed());
      }`,
    );
    const { said } = sh('node compile.js simd relaxed simd simd relaxed', env);
    assert.equal(said.match(/(?<=^is_relaxed )\d$/gm)?.join(''), '01001', said);
  });
}

for (const [step, lint, rust] of [
  ['clippy', /deprecated/, '#[deprecated]\nfn old() {}\npub fn new() { old() }'],
  ['clippy', /approx_constant/, 'pub const DENIED_BY_DEFAULT: f64 = 3.1415;'],
  ['doc', /broken_intra_doc_links/, '/// [nowhere]\npub fn linked() {}'],
]) {
  test(`the lint ${lint.source} fails CI, and only warns a user`, () => {
    const { sh } = checkout(rust);
    for (const [command, expected] of [
      [`npm test -- ${step}`, 0],
      [`.ci/run ${step}`, 1],
    ]) {
      const { status, said } = sh(command);
      assert.equal(status, expected, said);
      assert.match(said, lint);
    }
  });
}

test('a Node outside `engines` is refused before anything is installed', () => {
  const { sh, hasTool } = checkout();
  for (const version of ['18.20.8', '20.9.0', '20.18.3', '21.7.3', '22.2.0', '22.11.0']) {
    assert.ok(
      sh(`node install.js ${version}`).said.includes(`needs Node ${engines.node}, not ${version}`),
      version,
    );
    assert.ok(!hasTool());
  }
  for (const version of ['20.19.0', '20.100.1', '22.12.0', '23.0.0', '100.0.0'])
    assert.equal(sh(`node install.js ${version}`).status, 0, version);
  assert.ok(hasTool());
});

test('the README names each oldest Node that `engines` allows', () => {
  const [needs] = readFileSync(fromRoot('README.md'), 'utf8').match(/^You need .*?\[Rust\]/ms);
  assert.deepEqual(needs.match(/\d+\.\d+/g).sort(), engines.node.match(/\d+\.\d+/g).sort());
});

test('another install that left a package out is made again, and set-up’s own is not', () => {
  const { sh, hasTool } = checkout();
  for (const command of ['ci', 'install']) {
    sh(`npm ${command} --omit=dev --ignore-scripts`);
    assert.ok(!hasTool());
    sh('node install.js');
    assert.ok(hasTool(), command);
    assert.deepEqual(sh('node install.js'), { status: 0, said: '' });
  }
});

test('set-up installs whatever settings an outer npm hands down', () => {
  const { folder, sh, hasTool } = checkout();
  const settings = {
    allow_scripts: 'other',
    global: 'true',
    location: 'global',
    dry_run: 'true',
    omit: 'dev',
  };
  for (const [name, value] of Object.entries(settings)) {
    rmSync(join(folder, 'node_modules'), { recursive: true, force: true });
    const { status, said } = sh('node install.js', { [`npm_config_${name}`]: value });
    assert.ok(status === 0 && hasTool(), `${name}: ${said}`);
  }
});

test('an install from git builds, and a checkout’s own install does not', () => {
  const { folder, write, sh } = checkout();
  write('scripts/build.js', 'export function buildSite() { throw new Error("began to build"); }');
  assert.equal(
    sh('git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm a').status,
    0,
  );
  for (const command of ['npm ci', 'cd src && npm install']) assert.equal(sh(command).status, 0, command);
  const install = `npm install --allow-git=root --allow-scripts= "git+${pathToFileURL(folder)}"`;
  assert.match(sh(`cd "${project().folder}" && ${install}`).said, /began to build/);
});

test('two builds take turns, and one that was killed holds nothing up', () => {
  const { write, sh } = checkout();
  write('gone.lock', `${spawnSync(process.execPath, ['-e', '']).pid}`);
  write(
    'turn.js',
    `import { setTimeout } from 'node:timers/promises';
    import { withLock } from './scripts/lock.js';
    await withLock('./gone.lock', async () => {
      console.log('in');
      await setTimeout(700);
      console.log('out');
    });`,
  );
  const { said } = sh('node turn.js & sleep 0.3; node turn.js; wait');
  assert.deepEqual(said.match(/^(in|out)$/gm), ['in', 'out', 'in', 'out'], said);
});
