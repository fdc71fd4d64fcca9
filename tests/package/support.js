import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { after } from 'node:test';
import { fromRoot } from '../../scripts/shell.js';

/** A user's shell: none of the settings that `npm test` and the test runner hand down. */
export const USER_ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_)|npm_config_allow_scripts|NODE_TEST)/.test(name),
  ),
);

export const WITHOUT_RUST = {
  ...USER_ENV,
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !existsSync(join(folder, 'cargo')) || existsSync(join(folder, 'node')))
    .join(delimiter),
};

/** Someone else's project, outside the checkout, which is removed after the tests. */
export function project(env = USER_ENV) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'sdae-user-')));
  after(() => rmSync(folder, { recursive: true }));
  const write = (name, content) => writeFileSync(join(folder, name), content);
  write('package.json', '{ "private": true, "type": "module" }');
  return {
    folder,
    write,
    run(program, ...args) {
      const done = spawnSync(program, args, { cwd: folder, env, encoding: 'utf8' });
      assert.equal(
        done.status,
        0,
        `${program} ${args.join(' ')}\n${done.error ?? done.stdout + done.stderr}`,
      );
      return done;
    },
    /** Starts a server for the length of test `t`, and resolves to the address that it prints. */
    serve(t, program, ...args) {
      // A group of its own, because npx leaves its child running when it is ended.
      const server = spawn(program, args, { cwd: folder, env: { ...env, NO_COLOR: '1' }, detached: true });
      t.after(() => server.exitCode === null && process.kill(-server.pid));
      return new Promise((resolve, reject) => {
        let said = '';
        for (const stream of [server.stdout, server.stderr]) {
          stream.on('data', (text) => {
            said += text;
            const url = said.match(/http:\/\/127\.0\.0\.1:\d+\/\S*(?=\s)/);
            if (url) resolve(url[0]);
          });
        }
        server.on('close', () => reject(new Error(said)));
      });
    },
  };
}

/** The text of a manual page's code blocks in these languages. */
export function codeBlocks(page, ...languages) {
  const blocks = readFileSync(fromRoot('docs', page), 'utf8').matchAll(/^```(\w+)\n(.*?)^```$/gms);
  return [...blocks].filter(([, language]) => languages.includes(language)).map(([, , code]) => code);
}

/** `npx sdae-lab` serves the page with every file that it names. */
export async function checkServes(t, user) {
  const url = await user.serve(t, 'npx', '--no', '--', 'sdae-lab', '--port', '0');
  const page = await (await fetch(url)).text();
  const assets = page.match(/assets\/[\w.-]+/g);
  assert.ok(assets.some((asset) => asset.endsWith('.js')));
  for (const asset of assets) assert.equal((await fetch(url + asset, { method: 'HEAD' })).status, 200, asset);
  assert.equal((await fetch(`${url}package.json`)).status, 404);
  return url;
}

/** `npx sdae-lab train quick` shows progress and learns. */
export function checkTrains(user) {
  const { stdout, stderr } = user.run('npx', '--no', '--', 'sdae-lab', 'train', 'quick', '--json');
  assert.match(stderr, /\[[#.]{20}\] finetune, epoch/);
  const { test_errors, test_images } = JSON.parse(stdout);
  assert.ok(test_images === 10_000 && test_errors < 300, stdout);
}
