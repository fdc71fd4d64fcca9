import { once } from 'node:events';
import { createServer } from 'node:http';
import { networkInterfaces } from 'node:os';
import { join, resolve, sep } from 'node:path';
import serveStatic from 'serve-static';

/** The headers of cross-origin isolation, which shared memory and precise timers need. */
export const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/**
 * Serves the files of a built site. Port 0 means any free port; a taken one gives way to the next.
 * @param {{ root: string, port?: number, host?: string }} options
 * @returns {Promise<{ url: string, close: () => Promise<void> }>}
 */
export async function serve({ root, port = 8080, host = '127.0.0.1' }) {
  const hashedAssets = join(resolve(root), 'assets', sep);
  const sendFile = serveStatic(root, {
    fallthrough: false,
    setHeaders(response, path) {
      const lasting = path.startsWith(hashedAssets);
      response.setHeader('Cache-Control', lasting ? 'public, max-age=31536000, immutable' : 'no-cache');
    },
  });
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(ISOLATION)) response.setHeader(name, value);
    sendFile(request, response, (error) => {
      if (response.headersSent) response.destroy();
      else
        response
          .writeHead(error?.statusCode ?? 404, { 'Cache-Control': 'no-store', 'Content-Length': 0 })
          .end();
    });
  });

  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${await listen(server, port, host)}/`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

/**
 * Says where a server can be reached. One that listens on every interface has an address on each network.
 * @param {string} url
 */
export function announcement(url, interfaces = networkInterfaces()) {
  const { hostname, port } = new URL(url);
  if (hostname !== '0.0.0.0' && hostname !== '[::]') return `Autoencoder Lab is at ${url}`;
  /** @param {string} address */
  const at = (address) => `http://${address}${port && `:${port}`}/`;
  const others = Object.values(interfaces)
    .flatMap((addresses) => addresses ?? [])
    .filter(({ family, internal }) => family === 'IPv4' && !internal)
    .map(({ address }) => `On this network: ${at(address)}`);
  if (others.length === 0) others.push('This computer is on no network.');
  return [`Autoencoder Lab is at ${at('127.0.0.1')}`, ...others].join('\n');
}

/**
 * @param {import('node:http').Server} server
 * @param {number} port
 * @param {string} host
 * @returns {Promise<number>} the port that was free
 */
async function listen(server, port, host) {
  try {
    await once(server.listen(port, host), 'listening');
    return /** @type {import('node:net').AddressInfo} */ (server.address()).port;
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EADDRINUSE') throw error;
    return listen(server, port + 1, host);
  }
}
