/** What the commands that record a session share. */
import { Option } from 'commander';
import { counted } from '../../src-core/session/reports/words.ts';
import { withSession } from '../store/session.ts';
import { quoteCommand } from '../../src-core/support/quoting.ts';
import { inform } from './terminal.ts';

const SYSTEM_HEADER = /^\/(?:usr|Library|Applications)\/.*\/?include\//;

export function forceOption(): Option {
  return new Option('--force', 'replace a session that has notes, or a file that is no session');
}

export function noSourcesOption(): Option {
  return new Option(
    '--no-sources',
    'keep source files and the values of macros out of the session',
  );
}

/** Says which source files a new session holds, or with `--no-sources`, what it holds even so. */
export function tellWhatIsKept(record: string, embedsSources: boolean): Promise<void> {
  return withSession(record, (session) => {
    const { path, command } = session.info.origin;
    if (embedsSources) return tellSources(record, session.sourcePaths());
    inform(`${record} has no source files and no definitions of macros. It still holds:`);
    inform('  the IR and machine code, with their names, strings, constants and debug information');
    if (path) inform(`  the path of the input: ${path}`);
    if (command) inform(`  the command, in ${command.directory}: ${quoteCommand(command.argv)}`);
  });
}

function tellSources(record: string, paths: readonly string[]): void {
  if (paths.length === 0) return;
  const own = paths.filter((path) => !SYSTEM_HEADER.test(path));
  inform(
    `${record} embeds ${counted(paths.length, 'source file')} (--no-sources leaves them out):`,
  );
  for (const path of own) inform(`  ${path}`);
  if (own.length < paths.length) inform(`  ${counted(paths.length - own.length, 'system header')}`);
}
