/** How many bytes an instruction assembles to. */
import { ARM } from '../../isa/arm/opcodes.ts';
import { scratchIndex } from '../../isa/arm/rows/tables.ts';
import { GENERIC } from '../../mir/opcodes.ts';
import { inlineTableSize } from '../../mir/queries.ts';
import type { Func } from '../../model/func.ts';
import type { InstrContent } from '../../model/instr.ts';
import { alignTo } from '../../support/bits.ts';

export function sizeOf(instr: InstrContent, fn: Func): number {
  const { opcode, operands } = instr;
  if (opcode === GENERIC.INLINEASM) return assemblySize(operands[0].text);
  if (opcode === GENERIC.COPY) return 2;
  return opcode.tableEntrySize ? tableBranchSize(instr, fn) : opcode.size;
}

/** Whether `sizeOf` gives only an upper bound. */
export function sizeIsUncertain({ opcode }: InstrContent): boolean {
  return opcode === GENERIC.INLINEASM || opcode.tableEntrySize === 4;
}

/** The branch, its table and the padding. */
function tableBranchSize(instr: InstrContent, fn: Func): number {
  const { opcode, operands } = instr;
  const copies = opcode === ARM.tTBB_JT && operands[scratchIndex(instr)].reg !== operands[1].reg;
  return (
    opcode.size +
    (copies || opcode.tableEntrySize === 4 ? 2 : 0) +
    alignTo(inlineTableSize(instr, fn), 2)
  );
}

/** An upper bound, as long as the text repeats nothing by macro. */
function assemblySize(text: string): number {
  const statements = text.replace(/(@|\/\/).*/g, '').split(/[\n;]/);
  return statements.reduce((total, statement) => total + statementSize(statement), 0);
}

function statementSize(labelled: string): number {
  const statement = labelled.replace(/^\s*([\w.$]+:\s*)*/, '');
  if (statement === '') return 0;
  const [, directive, rest = ''] = /^\.(\w+)\S*\s*(.*)/.exec(statement) ?? [];
  if (!directive) return 4;
  const amount = Number(rest.split(',')[0]) || 0;
  if (/^(space|skip|zero|balign)$/.test(directive)) return alignTo(amount, 2);
  if (/^(p2)?align$/.test(directive)) return 2 ** Math.max(amount, 2);
  if (/^(asci[iz]|string)$/.test(directive)) return alignTo(rest.length, 2);
  return rest.split(',').length * (/^(quad|8byte|double)$/.test(directive) ? 8 : 4);
}
