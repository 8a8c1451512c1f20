/** The parts of a verdict in words, for the terminal and the window alike. */
import type { Coverage, Gap, ModuleDifference } from './bisect.ts';
import type { InputReport, MemoryReport } from './run.ts';

const MOST_PASSES_NAMED = 4;
const LONGEST_EXCERPT = 160;

export function grouped(value: number): string {
  return value.toLocaleString('en-US');
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** `a, b, c and 2 more`. `spell` is applied only to those that are shown. */
export function firstFew(
  names: readonly string[],
  most: number,
  spell = (name: string): string => name,
): string {
  const shown = names
    .slice(0, most)
    .map((name) => spell(name))
    .join(', ');
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

/** `82 inputs covered 3 of 4 blocks, and 7 of 9 in the last state`. */
export function coverageText({ inputs, coveredBlocks, blocks, last }: Coverage): string {
  const atEnd = last
    ? `, and ${grouped(last.coveredBlocks)} of ${grouped(last.blocks)} in the last state`
    : '';
  return `${counted(inputs, 'input')} covered ${grouped(coveredBlocks)} of ${counted(blocks, 'block')}${atEnd}`;
}

export function contentsText({ value, bytes }: MemoryReport): string {
  return value ?? `the bytes ${bytes}`;
}

export function memoryText(row: MemoryReport): string {
  return `Memory at ${row.address} holds ${contentsText(row)}`;
}

export function stepsText({ firstStep, step }: Pick<Gap, 'firstStep' | 'step'>): string {
  return firstStep === step ? `step ${step}` : `steps ${firstStep} to ${step}`;
}

/** `steps 4 to 9 (x86-isel, greedy): XOR32rr cannot be executed`. Suspects are all named. */
export function gapText(gap: Gap): string {
  const { passes, cause, isSuspect } = gap;
  if (passes.length === 0) return cause;
  const named = firstFew(passes, isSuspect ? Infinity : MOST_PASSES_NAMED);
  return `${stepsText(gap)} (${named}): ${cause}`;
}

/** The one cause that says most: the passes under suspicion, or else the last obstacle. */
export function chiefCause(gaps: readonly Gap[]): string {
  const suspects = new Set(gaps.flatMap(({ passes, isSuspect }) => (isSuspect ? passes : [])));
  if (suspects.size === 0) return gaps[gaps.length - 1].cause;
  return `its behaviour changes in ${[...suspects].join(', ')}, which may or may not be allowed`;
}

/** `count = 3` where the source's name is known, and otherwise `i32 3`. */
export function argumentText({ type, name, value }: InputReport['arguments'][number]): string {
  return name === undefined ? `${type} ${value}` : `${name} = ${value}`;
}

/** Each side on one line. An initialiser may be megabytes long, so this is the part where they differ. */
export function excerptsOf({ left, right }: ModuleDifference): (string | undefined)[] {
  let parting = 0;
  while (left && parting < left.length && left[parting] === right?.[parting]) parting++;
  // Most of the room goes to what follows, since a narrow column cuts the end off.
  const start = Math.max(0, parting - LONGEST_EXCERPT / 4);
  const end = start + LONGEST_EXCERPT;
  return [left, right].map((text) => {
    if (text === undefined) return undefined;
    const shown = text.slice(start, end).replaceAll('\n', '; ');
    return `${start > 0 ? '…' : ''}${shown}${text.length > end ? '…' : ''}`;
  });
}
