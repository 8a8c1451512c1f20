/** `spillway run`: executes one function at one step, with no harness. */
import type { Command } from 'commander';
import type { RunReport } from '../../src-core/session/reports/run.ts';
import { counted } from '../../src-core/session/reports/words.ts';
import { classifyFile } from '../services/input.ts';
import { InputError } from '../../src-core/support/errors.ts';
import { runFunction } from '../services/run.ts';
import { argumentList, executionLines, inputLines } from './execution.ts';
import { examples, Exit, indented, print, wholeNumber } from './terminal.ts';
import { recordWanted } from './survey.ts';
import { trustOption } from './trust.ts';

interface Flags {
  readonly function?: string;
  readonly trust?: boolean;
  readonly step?: number;
  readonly args?: string[];
  readonly seed?: number;
  readonly failing?: boolean;
  readonly trace?: boolean;
  readonly target?: string;
  readonly json?: boolean;
}

const STATUSES: Readonly<Record<RunReport['ending'], number>> = {
  returned: Exit.Done,
  exited: Exit.Done,
  undefined: Exit.Finding,
  crashed: Exit.Finding,
  'out-of-fuel': Exit.Inconclusive,
  unknown: Exit.Inconclusive,
};

const MOST_FOUND = 20;

export function define(command: Command): void {
  command
    .description('execute a function at any settled step, and show its result, calls and writes')
    .argument('<file>', 'an input or a session')
    .option(
      '-f, --function <name>',
      'a name, or a unique part of one; needless if there is only one',
    )
    .option('--step <number>', "the default is 0 for an input, and a session's last", wholeNumber)
    .option(
      '--args <1,2,3>',
      'the arguments; those left out, or given as _, are generated',
      argumentList,
    )
    .option(
      '--seed <number>',
      'decides generated arguments, memory and what calls give',
      wholeNumber,
    )
    .option('--failing', 'run on the input with which bisect showed the fault')
    .option('--trace', 'show each instruction and its values')
    .option('--target <triple>', "for an input, instead of the module's triple")
    .option('--json', 'print one JSON object')
    .addOption(trustOption())
    .addHelpText(
      'after',
      examples(
        'spillway run f.ll --function gcd --args 12,18',
        'spillway run f.spillway --step 40 --trace',
      ),
    )
    .action(run);
}

async function run(file: string, flags: Flags): Promise<void> {
  const { step, seed, trace, target } = flags;
  const source =
    file !== '-' && classifyFile(file) === 'session'
      ? { session: file, onFailingInput: flags.failing }
      : { input: file, target };
  if (flags.failing && 'input' in source) throw new InputError('--failing needs a session');
  if ('session' in source) await recordWanted(file, flags);
  const report = await runFunction({
    ...source,
    function: flags.function ?? '',
    step,
    seed,
    trace,
    arguments: flags.args,
  });
  process.exitCode = STATUSES[report.ending];
  await print(`${flags.json ? JSON.stringify(report) : linesOf(report).join('\n')}\n`);
}

function linesOf(report: RunReport): string[] {
  const { input, step, trace = [], executed } = report;
  const [call, ...found] = inputLines(report.function, input, MOST_FOUND);
  return [
    `${call} at step ${step}, with seed ${input.seed}`,
    ...indented(found),
    ...indented(
      trace.map(({ text, values }) =>
        values.length > 0 ? `${text.padEnd(64)} ; ${values.join(', ')}` : text,
      ),
    ),
    ...indented(executionLines(report)),
    `${counted(executed, 'instruction')} executed`,
  ];
}
