// `npm run test:git-install`: installs the last commit from a git URL. It compiles everything, so it takes minutes.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { fromRoot, output } from '../../scripts/shell.js';
import { checkServes, checkTrains, project } from './support.js';

const user = project();

test('npm ci in a fresh clone builds nothing', () => {
  const cloner = project();
  cloner.run('git', 'clone', '--quiet', fromRoot(), 'clone');
  cloner.run('sh', '-c', 'cd clone && npm ci --prefer-offline --no-audit');
  for (const built of ['target', 'dist', 'types'])
    assert.ok(!existsSync(join(cloner.folder, 'clone', built)));
});

test('the package installs from git, serves and trains', async (t) => {
  const url = `git+${pathToFileURL(fromRoot()).href.replace(/\/$/, '')}#${output('git', ['rev-parse', 'HEAD'])}`;
  user.run('npm', 'install', '--prefer-offline', '--no-audit', '--allow-git=root', '--allow-scripts=', url);
  assert.ok(existsSync(join(user.folder, 'node_modules/sdae-lab/types/js/api/index.d.ts')));
  await checkServes(t, user);
  checkTrains(user);
});
