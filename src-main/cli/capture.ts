/** `spillway capture`: records a run of the user's own llc, opt or clang. */
import type { Command } from 'commander';
import { capture } from '../services/capture/index.ts';
import { counted, examples, Exit, warn, withProgress } from './terminal.ts';

interface CaptureOptions {
  readonly record: string;
  readonly function?: string;
  readonly sources: boolean;
}

export function define(command: Command): void {
  command
    .description('run llc, opt or clang with dump flags added, and record its passes')
    .argument('<command...>', 'after --, the program and its arguments; no shell reads them')
    .requiredOption('--record <session>', 'the .spillway file to write')
    .option('-f, --function <name>', 'only this function: a name, or a unique part of one')
    .option('--no-sources', 'do not embed the source files that !dbg names in the session')
    .passThroughOptions()
    .addHelpText('after', examples('spillway capture --record f.spillway -- llc-22 -O2 f.ll'))
    .action(run);
}

async function run(argv: readonly string[], options: CaptureOptions): Promise<void> {
  const request = { ...options, argv, showOutput: true, embedSources: options.sources };
  const { notices, failure, functions, steps } = await withProgress((context) =>
    capture(request, context),
  );
  for (const notice of [...notices, ...(failure ? [failure] : [])]) warn(notice);
  // Standard output is the captured command's.
  console.error(`${counted(functions, 'function')}, ${counted(steps, 'step')}`);
  if (failure) process.exitCode = Exit.Finding;
}
