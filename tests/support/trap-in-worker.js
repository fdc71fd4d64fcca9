// For `node --import`: the first engine's worker traps once the file named by TRAP_WHEN exists.
import { syncBuiltinESMExports } from 'node:module';
import threads from 'node:worker_threads';
import { plantTrap } from './faults.js';

let isFirst = true;

threads.Worker = class extends threads.Worker {
  constructor(url, options) {
    const planted = `
      const timer = setInterval(() => {
        if (!require('node:fs').existsSync(process.env.TRAP_WHEN)) return;
        clearInterval(timer);
        (${plantTrap})();
      }, 10);
      import(${JSON.stringify(url)});`;
    super(isFirst ? planted : url, { ...options, eval: isFirst });
    isFirst = false;
  }
};
syncBuiltinESMExports();
