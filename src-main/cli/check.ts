/** `spillway check`: proves that a session replays exactly. */
import type { Command } from 'commander';
import { counted } from '../../src-core/session/reports/words.ts';
import { checkSession } from '../services/check.ts';
import { readSession } from './sessions.ts';
import { examples, Exit, print, withProgress } from './terminal.ts';

export function define(command: Command): void {
  command
    .description('replay every function both ways against the stored hashes')
    .argument('<session>', 'a .spillway file')
    .addHelpText('after', examples('spillway check f.spillway'))
    .action(check);
}

async function check(path: string): Promise<void> {
  const { functions, steps, failures } = await readSession(path, (session) =>
    withProgress((context) => checkSession({ session: session.path }, context)),
  );
  if (failures.length > 0) process.exitCode = Exit.Finding;
  for (const failure of failures) await print(`${failure.function}: ${failure.message}\n`);
  const checked = `${counted(functions, 'function')}, ${counted(steps, 'step')}`;
  await print(`${checked}: ${failures.length ? `${failures.length} failed` : 'replay is exact'}\n`);
}
