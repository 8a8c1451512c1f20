/** `spillway import`: turns a log of LLVM's passes into a session. */
import type { Command } from 'commander';
import { counted } from '../../src-core/session/reports/words.ts';
import { importDumps } from '../services/import/index.ts';
import type { ImportReport } from '../services/import/stream.ts';
import { forceOption, noSourcesOption, tellWhatIsKept } from './recording.ts';
import { deferringSignals, examples, print, warn, withProgress } from './terminal.ts';

interface ImportOptions {
  readonly record: string;
  readonly module?: string;
  readonly target?: string;
  readonly sources: boolean;
  readonly force?: boolean;
}

export function define(command: Command): void {
  command
    .description("turn a log of LLVM's passes into a session")
    .argument(
      '<log>',
      'the output of -print-after-all, -print-before-all, -print-changed or -debug-only=regalloc',
    )
    .requiredOption('--record <session>', 'the .spillway file to write')
    .option('--module <input>', 'the IR or MIR that LLVM was given, if the log does not have it')
    .option(
      '--target <triple>',
      "the target of the log's machine code; the default is the module's",
    )
    .addOption(noSourcesOption())
    .addOption(forceOption())
    .addHelpText(
      'after',
      examples(
        'llc-22 -O2 -print-after-all f.ll 2> f.log && spillway import f.log --record f.spillway',
        'llc-22 -O2 -print-changed f.ll 2>&1 | spillway import - --module f.ll --record f.spillway',
      ),
    )
    .action(run);
}

async function run(log: string, options: ImportOptions): Promise<void> {
  const request = { log, ...options, embedSources: options.sources };
  const report = await deferringSignals((signal) =>
    withProgress((context) => importDumps(request, context), signal),
  );
  for (const notice of report.notices) warn(notice);
  await tellWhatIsKept(options.record, options.sources);
  await print(`${summaryOf(report)}\n`);
}

export function summaryOf({ functions, inlinedAway, steps }: ImportReport): string {
  const gone = inlinedAway > 0 ? ` (and ${inlinedAway} inlined away)` : '';
  return `${counted(functions - inlinedAway, 'function')}${gone}, ${counted(steps, 'step')}`;
}
