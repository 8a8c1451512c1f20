/** `spillway bisect`: names the one step that broke a function. */
import { Option, type Command } from 'commander';
import type { BisectRequest, Verdict } from '../../src-core/session/reports/bisect.ts';
import { InputError } from '../../src-core/support/errors.ts';
import { TestCommand } from '../services/bisect/command.ts';
import { bisectOpenSession, type SessionBisect } from '../services/bisect/index.ts';
import { saveFindings } from '../store/editable-session.ts';
import type { Session } from '../store/session.ts';
import { quoteCommand } from '../../src-core/support/quoting.ts';
import { verdictLines } from './bisect-text.ts';
import { argumentList } from './execution.ts';
import { readSession } from './sessions.ts';
import { recordWanted } from './survey.ts';
import {
  examples,
  Exit,
  indented,
  positive,
  print,
  repeated,
  warn,
  wholeNumber,
  withProgress,
} from './terminal.ts';
import { agreedCommand, trustOption } from './trust.ts';

interface Flags extends Pick<
  BisectRequest,
  'function' | 'match' | 'test' | 'testAsm' | 'seed' | 'effort' | 'jobs' | 'trust' | 'interpretOnly'
> {
  readonly timeout?: number;
  readonly args?: string[];
  readonly plugin?: string[];
  readonly rerun?: boolean;
  readonly json?: boolean;
}

const STATUSES: Readonly<Record<Verdict, number>> = {
  clean: Exit.Done,
  broken: Exit.Finding,
  inconclusive: Exit.Inconclusive,
};

export function define(command: Command): void {
  command
    .description('find the step that broke a function, and save the answer in the session')
    .argument('<session>', 'a .spillway file')
    .option('-f, --function <name>', 'a name, or a unique part of one; the default is to try all')
    .addOption(
      new Option('--match <regex>', 'a state is bad when its text matches').conflicts([
        'test',
        'testAsm',
      ]),
    )
    .addOption(
      new Option(
        '--test <command>',
        "given a state's file: 0 is good, 125 unknown, else bad",
      ).conflicts('testAsm'),
    )
    .option(
      '--test-asm <command>',
      "as --test, given the module's assembly, finished from that step",
    )
    .option(
      '--timeout <seconds>',
      'for each run of the test, after which it is unknown (default: 60)',
      positive,
    )
    .option('--args <1,2,3>', 'execute with these arguments; _ is generated', argumentList)
    .option('--seed <number>', 'generate other inputs', wholeNumber)
    .option('--effort <factor>', 'multiply the budget for generating inputs', positive)
    .option(
      '-j, --jobs <count>',
      'threads that share the functions (default: all cores)',
      wholeNumber,
    )
    .option('--plugin <file>', 'for --test-asm: a plugin that the session was made with', repeated)
    .option('--rerun', 'with --test, rebuild a captured command under -opt-bisect-limit')
    .option('--interpret-only', 'run neither the captured command nor the code that it makes')
    .addOption(trustOption())
    .option('--json', 'print one JSON object')
    .addHelpText(
      'after',
      examples(
        'spillway bisect f.spillway',
        "spillway bisect f.spillway -f main --match 'tSTRspi'",
        'spillway bisect f.spillway --test-asm ./link-and-run.sh',
      ),
    )
    .action((path: string, flags: Flags) =>
      flags.rerun ? readSession(path, (session) => rerun(session, flags)) : bisect(path, flags),
    );
}

async function bisect(path: string, flags: Flags): Promise<void> {
  await recordWanted(path, flags, () => true);
  const request = {
    ...flags,
    timeoutSeconds: flags.timeout,
    arguments: flags.args,
    plugins: flags.plugin,
  };
  const { result, findings, fingerprint } = await readSession(path, async (session) => {
    if (flags.trust && session.info.origin.kind === 'captured') await agreedCommand(session, true);
    const answer = await withProgress((context) => bisectOpenSession(session, request, context));
    return { fingerprint: session.fingerprint(), ...answer };
  });
  if (path !== '-') save(path, fingerprint, findings);
  process.exitCode = STATUSES[result.verdict];
  await print(`${flags.json ? JSON.stringify(result) : verdictLines(result).join('\n')}\n`);
}

/** A session that cannot be written still gets its answer. */
function save(path: string, fingerprint: string, findings: SessionBisect['findings']): void {
  try {
    saveFindings(path, fingerprint, findings);
  } catch (error) {
    warn(`the answer was not saved: ${(error as Error).message}`);
  }
}

async function rerun(session: Session, { test, timeout, json, trust }: Flags): Promise<void> {
  if (test === undefined)
    throw new InputError('--rerun needs --test, to judge what each rebuild writes');
  if (session.info.origin.kind !== 'captured')
    throw new InputError('--rerun needs a session from `spillway capture`');
  const command = await agreedCommand(session, trust);
  const { bisectRebuilds } = await import('../services/capture/rerun.ts');
  const result = await withProgress((context) => {
    const judge = new TestCommand(test, context.signal, timeout);
    return bisectRebuilds(
      command,
      async (output) => (await judge.judgeFile(output)).judgement,
      context,
    );
  });
  const lines = [
    `${result.verdict}: ${result.summary}`,
    ...indented(result.culprit ? [quoteCommand(result.culprit.argv)] : []),
  ];
  process.exitCode = STATUSES[result.verdict];
  await print(`${json ? JSON.stringify(result) : lines.join('\n')}\n`);
}
