import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { serveOptions } from '../../js/cli/cli.js';
import { announcement, serve } from '../../js/cli/serve.js';

const folder = mkdtempSync(join(tmpdir(), 'sdae-serve-'));
const root = join(folder, 'site');
const packed = gzipSync('digits');
mkdirSync(join(root, 'assets'), { recursive: true });
writeFileSync(join(root, 'index.html'), 'page');
writeFileSync(join(root, 'assets/data-1234.gz'), packed);
writeFileSync(join(folder, 'outside.txt'), 'private');

const site = await serve({ root, port: 0 });
after(() => site.close().then(() => rmSync(folder, { recursive: true })));

test('the page is on loopback, isolated and never stale', async () => {
  const response = await fetch(site.url);
  assert.equal(new URL(site.url).hostname, '127.0.0.1');
  assert.equal(await response.text(), 'page');
  assert.equal(response.headers.get('cross-origin-opener-policy'), 'same-origin');
  assert.equal(response.headers.get('cross-origin-embedder-policy'), 'require-corp');
  assert.equal(response.headers.get('cache-control'), 'no-cache');
});

test('a gzipped asset arrives as it is, to be kept', async () => {
  const response = await fetch(`${site.url}assets/data-1234.gz`);
  assert.deepEqual(Buffer.from(await response.arrayBuffer()), packed);
  assert.match(response.headers.get('cache-control'), /immutable/);
});

test('only files in the root are served', async () => {
  assert.equal((await fetch(`${site.url}missing.gz`)).status, 404);
  assert.equal((await fetch(`${site.url}..%2foutside.txt`)).status, 403);
  assert.equal((await fetch(site.url, { method: 'POST' })).status, 405);
});

test('a taken port gives way to a later one', async () => {
  const port = Number(new URL(site.url).port);
  const second = await serve({ root, port });
  await second.close();
  assert.ok(Number(new URL(second.url).port) > port);
});

test('a server on every interface gives its address on each network', () => {
  const interfaces = {
    lo: [{ address: '127.0.0.1', family: 'IPv4', internal: true }],
    wifi: [
      { address: '192.0.2.7', family: 'IPv4', internal: false },
      { address: 'fe80::1', family: 'IPv6', internal: false },
    ],
  };
  const local = 'Autoencoder Lab is at http://127.0.0.1:8080/';
  for (const host of ['0.0.0.0', '[::]'])
    assert.equal(
      announcement(`http://${host}:8080/`, interfaces),
      `${local}\nOn this network: http://192.0.2.7:8080/`,
    );
  assert.equal(announcement('http://127.0.0.1:8080/', interfaces), local);
  assert.match(announcement('http://0.0.0.0:8080/', { lo: interfaces.lo }), /on no network/);
});

test('only --host opens the server to the network', () => {
  const options = (...args) => serveOptions(args);
  assert.deepEqual(options(), { port: undefined, host: undefined });
  assert.deepEqual(options('--host'), { port: undefined, host: '0.0.0.0' });
  assert.deepEqual(options('--host', '--port', '9'), { port: 9, host: '0.0.0.0' });
  assert.deepEqual(options('--host', '::1'), { port: undefined, host: '::1' });
});
