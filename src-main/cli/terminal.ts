/** What every command shares: exit statuses, output, progress and the parsing of arguments. */
import { InvalidArgumentError } from 'commander';
import { once } from 'node:events';
import { formatDiagnostic, type SourcePlace } from '../../src-core/support/errors.ts';
import { jobContext, type JobContext, type Progress } from '../services/job.ts';

export const Exit = { Done: 0, Finding: 1, BadInput: 2, Inconclusive: 3 } as const;

const PROGRESS_INTERVAL_MS = 100;
const CLEAR_LINE = '\r\x1b[K';

/** Writes to standard output, waiting for a slow reader rather than holding everything. */
export async function print(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

export function warn(message: string, place?: SourcePlace): void {
  console.error(formatDiagnostic(message, place, 'warning'));
}

/** Runs a job on this thread, with a progress line if standard error is a terminal. */
export async function withProgress<Result>(
  job: (context: JobContext) => Result | Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY) return job(jobContext());
  let shownAt = Date.now();
  const onProgress = ({ stage, done, total }: Progress): void => {
    if (Date.now() - shownAt < PROGRESS_INTERVAL_MS) return;
    shownAt = Date.now();
    const share = total ? ` ${Math.floor((100 * done) / total)}%` : '';
    process.stderr.write(`${CLEAR_LINE}${stage}…${share}`);
  };
  try {
    return await job(jobContext({ onProgress }));
  } finally {
    process.stderr.write(CLEAR_LINE);
  }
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

/** Gathers an option that may be given several times. */
export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}
