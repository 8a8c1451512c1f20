/** `spillway reduce`: shrinks a session's input while its fault stays. */
import type { Command } from 'commander';
import { existsSync } from 'node:fs';
import { reductionText } from '../../src-core/session/reports/reduction.ts';
import type { JobContext } from '../services/job.ts';
import { knownCulprit } from '../services/reduce/fault.ts';
import { reduce, type ReduceRequest } from '../services/reduce/index.ts';
import { storedCommands } from '../services/reduce/recipe.ts';
import { isOwn } from '../store/trust.ts';
import { quoteCommand } from '../../src-core/support/quoting.ts';
import { readSession } from './sessions.ts';
import { recordSurveyed } from './survey.ts';
import {
  deferringSignals,
  examples,
  inform,
  positive,
  print,
  wholeNumber,
  withProgress,
} from './terminal.ts';
import { agreeTo, requireAgreement, trustOption } from './trust.ts';

export interface ReduceFlags extends Omit<ReduceRequest, 'session'> {
  readonly trust?: boolean;
  readonly json?: boolean;
}

export function define(command: Command): void {
  command
    .description('shrink the input while the same crash, or the same blame of bisect, stays')
    .requiredOption(
      '-o, --output <file>',
      'the .ll or .mir file to write; it always has the best so far',
    );
  withReduceOptions(command)
    .option('--force', 'replace a session that has notes')
    .addHelpText('after', examples('spillway reduce f.spillway -o small.ll'))
    .action(run);
}

/** What `reduce` and `report` share. */
export function withReduceOptions(command: Command): Command {
  return command
    .argument('<session>', 'a .spillway file of a crash or a miscompile')
    .option(
      '-f, --function <name>',
      'a name, or a unique part of one; the default is the one that fails',
    )
    .option('--no-llvm-reduce', "use only Spillway's own reducer")
    .option('--seed <number>', 'as for bisect, if that needed one to find the fault', wholeNumber)
    .option('--effort <factor>', 'as for bisect, if that needed more to find the fault', positive)
    .addOption(trustOption())
    .option('--json', 'print one JSON object');
}

/** Gets the user's consent to what will run, and records what a survey lacks. */
export async function prepare(
  path: string,
  { function: query, trust }: ReduceFlags,
): Promise<void> {
  const wanted = await readSession(path, async (session) => {
    const culprit = knownCulprit(session, query);
    const commands = storedCommands(session, culprit);
    if (commands.length > 0) await agreeTo(session, commands, trust);
    const { plugins = [] } = session.info.options;
    if (plugins.length > 0 && !isOwn(session)) {
      inform(`To run these plugins: ${quoteCommand(plugins)}`);
      await requireAgreement(session, trust);
    }
    return culprit ? [culprit] : session.functions();
  });
  await recordSurveyed(path, wanted, 'agreed');
}

export function keepingTheBest<Result>(
  { output }: ReduceFlags,
  job: (context: JobContext) => Promise<Result>,
): Promise<Result> {
  return deferringSignals((signal) =>
    withProgress(job, signal).catch((error: unknown) => {
      if (signal.aborted && existsSync(output)) inform(`Stopped. ${output} has the best so far.`);
      throw error;
    }),
  );
}

async function run(path: string, flags: ReduceFlags): Promise<void> {
  await prepare(path, flags);
  const reduction = await keepingTheBest(flags, (context) =>
    reduce({ ...flags, session: path }, context),
  );
  const lines = [
    reductionText(reduction),
    `To see it: ${quoteCommand([...reduction.command, flags.output])}`,
  ];
  await print(`${flags.json ? JSON.stringify(reduction) : lines.join('\n')}\n`);
}
