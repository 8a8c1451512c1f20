/** What every command shares: exit statuses, output, progress and the parsing of arguments. */
import { InvalidArgumentError } from 'commander';
import { once } from 'node:events';
import { constants } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { formatDiagnostic, InputError, type SourcePlace } from '../../src-core/support/errors.ts';
import { jobContext, type JobContext, type Progress } from '../services/job.ts';

export const Exit = { Done: 0, Finding: 1, BadInput: 2, Inconclusive: 3 } as const;

const PROGRESS_INTERVAL_MS = 100;
const CLEAR_LINE = '\r\x1b[K';

/** What a terminal would obey rather than show: controls, and the marks that reorder text. */
const NOT_TEXT = /(?![\t\n])[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * The gate that all output passes, since names, notes and notices may come from anyone. The escapes
 * are JSON's, so a line of JSON means the same afterwards.
 */
export function asText(text: string): string {
  const escape = (one: string): string => `\\u${one.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text.replaceAll('\r\n', '\n').replace(NOT_TEXT, escape);
}

/** Writes to standard output, waiting for a slow reader rather than holding everything. */
export function print(text: string): Promise<void> {
  return write(asText(text));
}

/** For assembly, IR and MIR, which another program must get byte for byte. */
export function printFile(text: string): Promise<void> {
  return write(process.stdout.isTTY ? asText(text) : text);
}

async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

/** Writes a line to standard error. */
export function inform(line: string): void {
  process.stderr.write(`${asText(line)}\n`);
}

export function warn(message: string, place?: SourcePlace): void {
  inform(formatDiagnostic(message, place, 'warning'));
}

/** Runs a job on this thread, with a progress line if standard error is a terminal. */
export async function withProgress<Result>(
  job: (context: JobContext) => Result | Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  if (!process.stderr.isTTY) return job(jobContext({ signal }));
  let shownAt = Date.now();
  const onProgress = ({ stage, done, total }: Progress): void => {
    if (Date.now() - shownAt < PROGRESS_INTERVAL_MS) return;
    shownAt = Date.now();
    const share = total ? ` ${Math.floor((100 * done) / total)}%` : '';
    process.stderr.write(`${CLEAR_LINE}${asText(stage)}…${share}`);
  };
  try {
    return await job(jobContext({ onProgress, signal }));
  } finally {
    process.stderr.write(CLEAR_LINE);
  }
}

/**
 * For work that keeps what it has when it is interrupted. The first signal only aborts `signal`, and
 * the process dies of it once `work` has settled. A second one does not wait.
 */
export async function deferringSignals<Result>(
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const aborter = new AbortController();
  let received: NodeJS.Signals | undefined;
  const stopListening = (): void => ENDING_SIGNALS.forEach((name) => process.off(name, interrupt));
  const interrupt = (name: NodeJS.Signals): void => {
    received = name;
    aborter.abort();
    // Later, because the handlers that clean up stand back only while they see another listener.
    setImmediate(stopListening);
  };
  for (const name of ENDING_SIGNALS) process.on(name, interrupt);
  try {
    return await work(aborter.signal);
  } catch (error) {
    // Such as a full disk, when saving what there was.
    if (received && error instanceof InputError) inform(formatDiagnostic(error.message));
    throw error;
  } finally {
    stopListening();
    if (received) await dieOf(received);
  }
}

/** A shell stops its loop or script only if the command really dies of the signal. */
async function dieOf(signal: NodeJS.Signals): Promise<never> {
  if (process.platform !== 'win32') process.kill(process.pid, signal);
  await delay(1000);
  process.exit(128 + constants.signals[signal]);
}

/** For `addHelpText('after', …)`. */
export function examples(...commands: readonly string[]): string {
  const lines = commands.map((command) => `  ${command}`);
  return `\nExample${commands.length > 1 ? 's' : ''}:\n${lines.join('\n')}`;
}

export function wholeNumber(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

export function positive(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0.');
}

/** Gathers an option that may be given several times. */
export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
