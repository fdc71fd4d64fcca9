import { serve } from '../js/cli/serve.js';
import { fromRoot } from './shell.js';

/** Playwright's global set-up: serves dist/ on a free port. Its workers read the address from the environment. */
export default async function serveForTests() {
  const { url, close } = await serve({ root: fromRoot('dist'), port: 0 });
  process.env.SDAE_LAB_URL = url;
  return close;
}
