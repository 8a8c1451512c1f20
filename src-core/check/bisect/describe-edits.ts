/** Spells what a step changed, a line for each instruction, block and simple table entry. */
import { irNaming } from '../../ir/printer/naming.ts';
import type { Machine } from '../../machine/machine.ts';
import { registerName } from '../../mir/printer/spelling.ts';
import { ASSIGNMENTS } from '../../mir/tables.ts';
import type { Block } from '../../model/block.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import type { VirtReg } from '../../model/register.ts';
import type { Edit } from '../../timeline/edit.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import { instructionText } from '../exec/tracer.ts';

const MOST_LINES = 40;

interface Spelling {
  readonly text: string;
  readonly block: string;
}

export function describeEdits(
  timeline: Timeline,
  step: number,
  target: Machine | undefined,
): string[] {
  const edits = timeline.edits(step);
  const instrs = [...new Set(edits.flatMap((edit) => ('instr' in edit ? [edit.instr] : [])))];
  const [before, after] = [Math.max(0, step - 1), step].map((at) =>
    spellingsOf(timeline.seek(at), instrs.slice(0, MOST_LINES + 1), target),
  );
  const changes = before.flatMap((was, index) => describeChange(was, after[index]));
  const lines = [
    ...changes.filter((line) => line.startsWith('-')),
    ...changes.filter((line) => !line.startsWith('-')),
    ...edits.flatMap((edit) => describeOther(timeline.fn, edit)),
  ];
  return lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), '… and more'] : lines;
}

function blockName(fn: Func, { id, detail }: Block): string {
  return fn.has('machine') ? `bb.${detail.number ?? id}` : irNaming(fn).block(id);
}

function spellingsOf(
  fn: Func,
  instrs: readonly Instr[],
  target: Machine | undefined,
): (Spelling | undefined)[] {
  const naming = irNaming(fn);
  return instrs.map((instr) =>
    instr.attached
      ? { text: instructionText(fn, target, instr, naming), block: blockName(fn, instr.block) }
      : undefined,
  );
}

function describeChange(was: Spelling | undefined, now: Spelling | undefined): string[] {
  if (was && was.text === now?.text) return [`> ${was.block} to ${now.block}: ${now.text}`];
  return [
    ...(was ? [`- ${was.block}: ${was.text}`] : []),
    ...(now ? [`+ ${now.block}: ${now.text}`] : []),
  ];
}

function describeOther(fn: Func, edit: Edit): string[] {
  if (edit.kind === 'place-block') {
    const mark = edit.from === 'nowhere' ? '+' : edit.to === 'nowhere' ? '-' : '>';
    return [`${mark} block ${blockName(fn, edit.block)}`];
  }
  if (edit.kind !== 'set-entry' || edit.table.name !== ASSIGNMENTS.name) return [];
  const reg = registerName(fn, edit.key as VirtReg);
  return [
    edit.to === undefined ? `- ${reg} in $${String(edit.from)}` : `+ ${reg} in $${String(edit.to)}`,
  ];
}
