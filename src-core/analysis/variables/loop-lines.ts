/** Finds the line of a loop's `for` or `while` from the lines of its instructions. */
import type { Instr } from '../../model/instr.ts';
import { Trait } from '../../model/opcode.ts';
import type { Loop } from '../loops.ts';
import type { SourceNames } from './source-names.ts';

/**
 * An inlined instruction has a line in each function that it was inlined through. The loop is written
 * in the innermost function that all of its instructions share. There, its line is that of its closing
 * branch or, if that was inlined too or has no line, the first line that it has.
 */
export function lineOfLoop({ blocks, latches }: Loop, names: SourceNames): number | undefined {
  const linesOf = (instr: Instr | undefined): number[] => {
    const line = instr && !instr.is(Trait.Debug) ? names.lines.at(instr.id) : undefined;
    return instr && line ? [...(names.callLines[instr.id] ?? []), line] : [];
  };
  const all = blocks.flatMap((block) => block.instrs().map(linesOf)).filter(({ length }) => length);
  if (all.length === 0) return undefined;
  let depth = 0;
  while (all.every((lines) => lines.length > depth + 1 && lines[depth] === all[0][depth])) depth++;
  const closing = latches
    .map(({ last }) => linesOf(last))
    .filter((one) => one.length === depth + 1);
  const lines = (closing.length > 0 ? closing : all).map((one) => one[depth]).filter(Boolean);
  return lines.length > 0 ? lines.reduce((a, b) => Math.min(a, b)) : undefined;
}
