import { once } from 'node:events';
import { createServer } from 'node:http';
import { join, resolve, sep } from 'node:path';
import serveStatic from 'serve-static';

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
    // Cross-origin isolation, which shared memory and precise timers need.
    response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
    response.setHeader('Cross-Origin-Embedder-Policy', 'require-corp');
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
