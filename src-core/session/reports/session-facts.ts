/** How a session was made, for its dialog and for a bug report. */
import { skipsOf } from '../../model/compile-options.ts';
import { quoteCommand } from '../../support/quoting.ts';
import { RECONSTRUCTION_NOTICE, type SessionInfo } from '../contents.ts';
import { known, type Fact } from './facts.ts';

export function sessionFacts({ origin, options, recordedBy }: SessionInfo): Fact[] {
  const settings = Object.entries(options.settings ?? {}).map(
    ([name, value]) => `${name}=${value}`,
  );
  return known([
    ['made', `${origin.kind} by Spillway ${recordedBy}`],
    ['caution', origin.kind === 'reconstructed' ? RECONSTRUCTION_NOTICE : undefined],
    ['input', origin.path],
    ['command', origin.command && quoteCommand(origin.command.argv)],
    ['run in', origin.command?.directory],
    ['version', origin.toolVersion],
    ['target', options.target],
    ['level', options.level && `-${options.level}`],
    ['passes', options.passes?.join(', ')],
    ['settings', settings.join(', ')],
    ['faults', options.faults?.join(', ')],
    ['plugins', options.plugins?.join(', ')],
    [
      'skipped',
      skipsOf(options)
        .map((skip) => `step ${skip.step} of ${skip.function}`)
        .join(', '),
    ],
  ]);
}
