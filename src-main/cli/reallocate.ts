/** `spillway reallocate`: runs our register allocator from the state that LLVM's was given. */
import type { Command } from 'commander';
import { demangleWithin } from '../services/demangle.ts';
import { describeComparison, reallocate } from '../services/import/reallocate.ts';
import { forceOption, noSourcesOption, tellWhatIsKept } from './recording.ts';
import { readSession } from './sessions.ts';
import { examples, Exit, print, withProgress } from './terminal.ts';

interface ReallocateOptions {
  readonly function?: string;
  readonly record?: string;
  readonly sources: boolean;
  readonly force?: boolean;
  readonly json?: boolean;
}

export function define(command: Command): void {
  command
    .description("re-run an imported function's register allocation, and compare it with LLVM's")
    .argument('<session>', 'an imported or a captured .spillway file')
    .option('-f, --function <name>', 'a name, or a unique part of one; the default is all')
    .option('--record <session>', 'write the step-level timeline to this .spillway file')
    .addOption(noSourcesOption())
    .addOption(forceOption())
    .option('--json', 'print a JSON object for each function')
    .addHelpText(
      'after',
      examples('spillway reallocate llc.spillway -f main --record main.spillway'),
    )
    .action(run);
}

async function run(path: string, { json, sources, ...options }: ReallocateOptions): Promise<void> {
  const comparisons = await readSession(path, (session) =>
    withProgress((context) =>
      reallocate({ session: session.path, ...options, embedSources: sources }, context),
    ),
  );
  if (options.record !== undefined) await tellWhatIsKept(options.record, sources);
  if (comparisons.some(({ llvm, ours }) => llvm && !ours)) process.exitCode = Exit.Finding;
  for (const comparison of comparisons) {
    await print(
      `${json ? JSON.stringify(comparison) : demangleWithin(describeComparison(comparison))}\n`,
    );
  }
}
