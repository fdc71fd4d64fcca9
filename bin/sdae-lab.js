#!/usr/bin/env node
import { runCommand } from '../js/cli/cli.js';
import { printable } from '../js/cli/data-flags.js';

try {
  await runCommand(process.argv.slice(2));
} catch (error) {
  const reason = error instanceof Error ? error.message : `${error}`;
  console.error(`sdae-lab: ${printable(reason.replace(/\s*\n\s*/g, ' '))}`);
  process.exitCode = 1;
}
