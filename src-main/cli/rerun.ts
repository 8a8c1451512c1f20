/** `spillway rerun`: captures a session's command again with a change, and compares the two. */
import { Option, type Command } from 'commander';
import { COMPARED_MEASURES } from '../../src-core/analysis/comparison/parting.ts';
import { counted } from '../../src-core/session/reports/words.ts';
import { InputError } from '../../src-core/support/errors.ts';
import { commandsOfRerun, rerun } from '../services/rerun.ts';
import { quoteCommand } from '../../src-core/support/quoting.ts';
import { printRanking, rankSessions, type RankingFlags } from './ranking.ts';
import { forceOption, noSourcesOption, tellWhatIsKept } from './recording.ts';
import { readSession } from './sessions.ts';
import {
  deferringSignals,
  examples,
  Exit,
  inform,
  warn,
  wholeNumber,
  withProgress,
} from './terminal.ts';
import { agreeTo, trustOption } from './trust.ts';

interface Flags extends RankingFlags {
  readonly record: string;
  readonly tool?: string;
  readonly sources: boolean;
  readonly force?: boolean;
}

const CHANGES_SHOWN = 10;

export function define(command: Command): void {
  command
    .description("capture a session's command again, with another tool or more flags, and compare")
    .argument('<session>', 'a .spillway file from `spillway capture`')
    .argument('[arguments...]', "after --, arguments to add to the command's")
    .requiredOption('--record <session>', 'the .spillway file to write')
    .option('--tool <program>', 'run this in place of the stored program')
    .addOption(
      new Option('--by <measure>', 'what to compare').choices(COMPARED_MEASURES).default('size'),
    )
    .option('--top <count>', 'how many of the largest changes to show', wholeNumber, CHANGES_SHOWN)
    .addOption(noSourcesOption())
    .addOption(forceOption())
    .addOption(trustOption())
    .option('--json', 'print one JSON object for each change')
    .addHelpText(
      'after',
      examples(
        'spillway rerun new.spillway --record old.spillway --tool llc-19',
        'spillway rerun f.spillway --record small.spillway -- -Oz',
      ),
    )
    .action(run);
}

async function run(path: string, more: readonly string[], flags: Flags): Promise<void> {
  const request = { ...flags, session: path, arguments: more, embedSources: flags.sources };
  await readSession(path, async (session) => {
    const commands = commandsOfRerun(session, request);
    await agreeTo(session, commands, flags.trust);
    const what =
      commands.length === 1 ? quoteCommand(commands[0].argv) : counted(commands.length, 'command');
    inform(`Running ${what}`);
  });
  const { notices, failure } = await deferringSignals((signal) =>
    withProgress((context) => rerun(request, context), signal),
  );
  for (const notice of [...notices, ...(failure ? [failure] : [])]) warn(notice);
  await tellWhatIsKept(flags.record, flags.sources);
  if (failure) process.exitCode = Exit.Finding;
  try {
    await printRanking(await rankSessions(path, flags.record, flags), path, flags.record, flags);
  } catch (error) {
    // The new session is whole, even where it has no figures to compare, as after opt.
    if (!(error instanceof InputError)) throw error;
    warn(`${error.message}. \`spillway diff\` compares their steps`);
  }
}
