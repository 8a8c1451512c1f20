/** The parts of a verdict in words, for the terminal and the window alike. */
import type { Coverage, Gap } from './bisect.ts';
import type { InputReport, MemoryReport } from './run.ts';

const MOST_PASSES_NAMED = 4;

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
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
  const spell = (count: number): string => count.toLocaleString('en-US');
  const atEnd = last
    ? `, and ${spell(last.coveredBlocks)} of ${spell(last.blocks)} in the last state`
    : '';
  return `${counted(inputs, 'input')} covered ${spell(coveredBlocks)} of ${counted(blocks, 'block')}${atEnd}`;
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
