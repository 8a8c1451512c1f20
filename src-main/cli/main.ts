/** The `spillway` command: picks a subcommand, and turns errors into messages and exit statuses. */
import { Command, CommanderError } from 'commander';
import { CompileError, formatDiagnostic, InputError } from '../../src-core/support/errors.ts';
import { fileError } from '../system/file-errors.ts';
import { VERSION } from '../system/installation.ts';
import { COMMANDS } from './commands.ts';
import { tuneEngine } from './engine.ts';
import { asText, examples, Exit, inform } from './terminal.ts';

export async function run(argv: readonly string[], { tuned = true } = {}): Promise<void> {
  try {
    await dispatch(argv, tuned);
  } catch (error) {
    process.exitCode = report(error);
  }
}

/** Ends the process now, unless output is on its way. Left alone, V8 collects its garbage first. */
export function exit(): void {
  const streams = [process.stdout, process.stderr];
  if (streams.every(({ writableLength, errored }) => writableLength === 0 && !errored))
    process.exit();
}

async function dispatch(argv: readonly string[], tuned: boolean): Promise<void> {
  const program = new Command('spillway')
    .description('A time-travel debugger for compiler back ends.')
    .usage('[FILE] | COMMAND [options]')
    .version(VERSION)
    .enablePositionalOptions()
    .configureOutput({ outputError: (message, write) => write(asText(message)) })
    .exitOverride()
    .addHelpText(
      'after',
      examples('spillway compile f.ll -o f.s --record f.spillway', 'spillway f.spillway'),
    );
  const names = Object.hasOwn(COMMANDS, argv[0]) ? [argv[0]] : Object.keys(COMMANDS);
  for (const name of names) {
    (await COMMANDS[name]()).define(program.command(name, { isDefault: name === 'open' }));
  }
  // After the imports: once a flag has changed, Node's own modules load without their code cache.
  if (tuned) tuneEngine(argv[0]);
  await program.parseAsync(argv, { from: 'user' });
}

/** Prints an error and returns the exit status for it. SPILLWAY_TRACE adds the stack. */
function report(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? Exit.Done : Exit.BadInput;
  const { name, message, stack } = error instanceof Error ? error : new Error(String(error));
  if (process.env.SPILLWAY_TRACE) inform(stack ?? message);
  if (error instanceof InputError || name === 'DamagedRecordingError') {
    const text = error instanceof InputError ? message : `the session is damaged (${message})`;
    inform(formatDiagnostic(text, (error as InputError).place));
    return Exit.BadInput;
  }
  const expected = error instanceof CompileError || name === 'WorkerCrashError';
  const advice = 'this is a fault in Spillway; SPILLWAY_TRACE=1 shows where';
  inform(formatDiagnostic(expected ? message : `${message} (${advice})`));
  return Exit.Finding;
}

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader that has seen enough, such as `head`, is no failure. So a command sets its exit status
  // before it prints.
  if (error.code === 'EPIPE') process.exit();
  process.exit(report(fileError('write', 'standard output', error)));
});
// After a hang-up there is nobody left to tell.
process.stderr.on('error', () => undefined);
