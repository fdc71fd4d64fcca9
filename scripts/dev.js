// `npm run dev`: serves the page from its sources, and reloads it whenever one of them is saved.
import { main } from './shell.js';
import { buildFirst, buildRest } from './stages.js';

await main(async () => {
  const rest = await buildFirst();
  // Imported late, because it may only just have been installed.
  const { createServer } = await import('vite');
  const server = await createServer();
  (await server.listen()).printUrls();
  await buildRest(rest);
});
