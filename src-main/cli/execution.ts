/** What `run` and `bisect` share: the arguments that a user gives, and the text of an execution. */
import type { InputReport, RunReport } from '../../src-core/session/reports/run.ts';
import { argumentText, contentsText, memoryText } from '../../src-core/session/reports/words.ts';

const ENDINGS: Readonly<Record<RunReport['ending'], string>> = {
  returned: 'returns',
  exited: 'does not return',
  undefined: 'has undefined behaviour',
  crashed: 'crashes',
  'out-of-fuel': 'was stopped',
  unknown: 'cannot go on',
};

export function argumentList(text: string): string[] {
  return text === '' ? [] : text.split(',');
}

/** The call, and then what it finds in memory. */
export function inputLines(
  name: string,
  { arguments: given, memory = [] }: InputReport,
  most: number,
): string[] {
  const call = `${name}(${given.map(argumentText).join(', ')})`;
  return [call, ...some(memory.map(memoryText), most)];
}

function some(lines: string[], most: number): string[] {
  return lines.length > most
    ? [...lines.slice(0, most), `… and ${lines.length - most} more`]
    : lines;
}

/** Its events, what it wrote, and how it ended. Beyond `most` of either, the rest are counted. */
export function executionLines(
  { events, memory, ending, cause, result }: RunReport,
  most = Infinity,
): string[] {
  return [
    ...some(
      events.map(({ text }) => text),
      most,
    ),
    ...some(
      memory.map((row) => `writes ${contentsText(row)} to ${row.address}`),
      most,
    ),
    `${ENDINGS[ending]}${result === undefined ? '' : ` ${result}`}${cause ? `: ${cause}` : ''}`,
  ];
}
