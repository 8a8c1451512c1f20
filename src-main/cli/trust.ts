/** Asks before running what a stranger's session names. */
import { Option } from 'commander';
import { createInterface } from 'node:readline/promises';
import type { Command } from '../../src-core/session/contents.ts';
import { InputError } from '../../src-core/support/errors.ts';
import { refuseRedacted } from '../store/redaction.ts';
import type { Session } from '../store/session.ts';
import { isOwn } from '../store/trust.ts';
import { quoteCommand } from '../../src-core/support/quoting.ts';
import { inform } from './terminal.ts';

export function trustOption(): Option {
  return new Option('--trust', "run what someone else's session names, without asking");
}

/** Shows the session's stored command, and returns it if it may run. */
export async function agreedCommand(session: Session, trust = false): Promise<Command> {
  const { command } = session.info.origin;
  if (!command) throw new InputError(`${session.path} holds no command to run`);
  refuseRedacted(command, session.path);
  inform(`Rerunning in ${quoteCommand([command.directory])}: ${quoteCommand(command.argv)}`);
  await requireAgreement(session, trust);
  return command;
}

/** Shows someone else's commands, and throws unless they may run. */
export async function agreeTo(
  session: Session,
  commands: readonly Command[],
  trust = false,
): Promise<void> {
  if (isOwn(session)) return;
  for (const { argv, directory } of commands) {
    inform(`To run in ${quoteCommand([directory])}: ${quoteCommand(argv)}`);
  }
  await requireAgreement(session, trust);
}

/** Throws unless this user made the session here, or says yes. Show what would run first. */
export async function requireAgreement(session: Session, trust = false): Promise<void> {
  if (trust || isOwn(session)) return;
  const doubt = 'this session was not made by you on this machine';
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    throw new InputError(`nothing was run, since ${doubt}; if you agree to the above, add --trust`);
  }
  if (!(await confirm(`Since ${doubt}, read the above with care. Run it? [y/N] `))) {
    throw new InputError('nothing was run');
  }
}

async function confirm(question: string): Promise<boolean> {
  // The terminal does its own editing, so Ctrl-C stays a signal, and Ctrl-D ends the lines.
  const lines = createInterface({ input: process.stdin, terminal: false });
  process.stderr.write(question);
  try {
    for await (const line of lines) return /^y(?:es)?$/i.test(line.trim());
    return false;
  } finally {
    lines.close();
  }
}
