#!/usr/bin/env node
import { runCommand } from '../node/cli.js';

try {
  await runCommand(process.argv.slice(2));
} catch (error) {
  console.error(`sdae-lab: ${error instanceof Error ? error.message.replace(/\s*\n\s*/g, ' ') : error}`);
  process.exitCode = 1;
}
