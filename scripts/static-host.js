// A plain static host on loopback, for tests and benchmarks: it compresses nothing and sends no isolation headers.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fromRoot } from './shell.js';

/** @typedef {{ status: number, headers: Record<string, string>, body: Buffer | string }} Answer */

/** @type {Record<string, string>} */
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };
/** Ten packets. */
const PIECE_BYTES = 14_600;

export class StaticHost {
  /** The folder that is served under each path. @type {Record<string, string>} */
  sites = { '/lab/': fromRoot('dist') };
  /** May change an answer, or hold it back. @type {(answer: Answer, path: string) => unknown} */
  alter = () => {};
  /** All connections share it. */
  link = { bytesPerSecond: Number.POSITIVE_INFINITY, roundTripMs: 0 };
  /** @type {string[]} */
  requests = [];
  bytesSent = 0;
  port = 0;

  #linkFreeAt = 0;
  #server = createServer(async (request, response) => {
    const path = new URL(request.url ?? '', this.url).pathname;
    this.requests.push(path);
    const [answer] = await Promise.all([this.#find(path), sleep(this.link.roundTripMs)]);
    await this.alter(answer, path);
    const body = Buffer.from(answer.body);
    response.writeHead(answer.status, { 'Content-Length': body.length, ...answer.headers });
    for (let at = 0; at < body.length && !response.destroyed; at += PIECE_BYTES) {
      const piece = body.subarray(at, at + PIECE_BYTES);
      await this.#waitForLink(piece.length);
      this.bytesSent += piece.length;
      response.write(piece);
    }
    response.end();
  });

  get url() {
    return `http://127.0.0.1:${this.port}/lab/`;
  }

  /** After `stop`, starts again at the same address. */
  async start() {
    await once(this.#server.listen(this.port, '127.0.0.1'), 'listening');
    this.port = /** @type {import('node:net').AddressInfo} */ (this.#server.address()).port;
    return this;
  }

  stop() {
    this.#server.close().closeAllConnections();
  }

  /** @param {string} path @returns {Promise<Answer>} */
  async #find(path) {
    const [prefix, folder] = Object.entries(this.sites).find(([prefix]) => path.startsWith(prefix)) ?? [];
    const file = path.slice(prefix?.length) || 'index.html';
    const body = folder && (await readFile(join(folder, file)).catch(() => undefined));
    // GitHub Pages lets every file be cached for this long.
    const headers = {
      'Content-Type': TYPES[extname(file)] ?? 'application/octet-stream',
      'Cache-Control': 'max-age=600',
    };
    return body ? { status: 200, headers, body } : { status: 404, headers: {}, body: '' };
  }

  /** @param {number} bytes */
  async #waitForLink(bytes) {
    const milliseconds = (1000 * bytes) / this.link.bytesPerSecond;
    if (milliseconds === 0) return;
    // A timer that fires a little late must not make the link slower than it is.
    this.#linkFreeAt = Math.max(this.#linkFreeAt, performance.now() - 2) + milliseconds;
    await sleep(this.#linkFreeAt - performance.now());
  }
}
