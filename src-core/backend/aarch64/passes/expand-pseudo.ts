/** Turns the pseudo-instructions that kept constants and addresses whole into real instructions. */
import type { AArch64Reason } from '../../../explain/targets/aarch64.ts';
import { moveSequence } from '../../../isa/aarch64/immediates.ts';
import { LR } from '../../../isa/aarch64/names.ts';
import { build } from '../../../isa/aarch64/opcodes.ts';
import { ADDRESS_PSEUDOS } from '../../../isa/aarch64/rows/moves.ts';
import { W, X, type Width } from '../../../isa/aarch64/rows/shapes.ts';
import { before } from '../../../model/block.ts';
import type { Instr, InstrContent } from '../../../model/instr.ts';
import { RegFlag, use } from '../../../model/operand.ts';
import type { Reg } from '../../../model/register.ts';
import { joined } from '../../../support/lists.ts';
import { type PassContext, type Pass } from '../../passes/pass.ts';
import { GOT, PAGE } from '../selection/constants.ts';

function constantMoves(
  { operands: [to, value] }: Instr,
  { letter, bits, zero }: Width,
): InstrContent[] {
  return moveSequence(value.wideValue, bits).map(({ kind, value: part, shift }) => {
    if (kind === 'ORR') return build(`ORR${letter}ri`, [to.reg, zero, part]);
    return build(
      `${kind}${letter}i`,
      kind === 'MOVK' ? [to.reg, to.reg, part, shift] : [to.reg, part, shift],
    );
  });
}

function gotLoad({ operands: [{ reg }, symbol] }: Instr): InstrContent[] {
  const memory = [
    { loads: true, stores: false, bytes: 8, alignment: 8, base: { kind: 'got' as const } },
  ];
  const table = symbol.modifier.includes('aarch64-tls') ? `${GOT}, aarch64-tls` : GOT;
  return [
    build('ADRP', [reg, symbol.withModifier(`${PAGE}, ${table}`)]),
    build('LDRXui', [reg, reg, symbol.withModifier(`aarch64-pageoff, ${table}, aarch64-nc`)], {
      memory,
    }),
  ];
}

/** Each form overwrites one of the three inputs, so it is chosen once the registers are known. */
function bitwiseSelect({ opcode, operands }: Instr): InstrContent[] {
  const [to, mask, ones, zeros] = operands.map(({ reg }) => reg);
  const form = (name: string, ...inputs: Reg[]): InstrContent =>
    build(opcode.name.replace('BSP', name), [to, ...inputs]);
  if (to === zeros) return [form('BIT', to, ones, mask)];
  if (to === ones) return [form('BIF', to, zeros, mask)];
  return [...(to === mask ? [] : [form('ORR', mask, mask)]), form('BSL', to, ones, zeros)];
}

function expansionOf(instr: Instr): InstrContent[] | undefined {
  const { name } = instr.opcode;
  if (name === 'MOVi32imm' || name === 'MOVi64imm')
    return constantMoves(instr, name === 'MOVi32imm' ? W : X);
  if (name.startsWith('BSP')) return bitwiseSelect(instr);
  if (name === 'LOADgot') return gotLoad(instr);
  if (name === 'RET_ReallyLR') return [build('RET', [use(LR, RegFlag.Undef)])];
  if (!ADDRESS_PSEUDOS.includes(name)) return undefined;
  const [{ reg }, page, offset] = instr.operands;
  return [build('ADRP', [reg, page]), build('ADDXri', [reg, reg, offset, 0])];
}

export const expandPseudo: Pass = {
  name: 'aarch64-expand-pseudo',
  description: 'Turns pseudo-instructions into real ones',
  input: 'machine',
  needs: ['no-vregs'],
  run(context) {
    for (const instr of context.fn.instrs()) {
      const { asm, name } = instr.opcode;
      const sequence =
        asm === undefined || name === 'RET_ReallyLR' ? expansionOf(instr) : undefined;
      if (sequence) expand(context, instr, sequence);
    }
  },
};

function expand({ record }: PassContext, instr: Instr, sequence: readonly InstrContent[]): void {
  const opcodes = sequence.map(({ opcode }) => opcode.name);
  const reason: AArch64Reason = {
    rule: 'aarch64-pseudo-expanded',
    pseudo: instr.opcode.name,
    opcodes,
  };
  record.step({ kind: 'expand', subjects: [instr], reason }, (edit) => {
    const last = sequence[sequence.length - 1];
    const implicit = instr.operands.slice(instr.opcode.operands.length);
    for (const content of sequence.slice(0, -1)) edit.insert(before(instr), content);
    const detail = last.detail?.memory ? { ...instr.detail, ...last.detail } : instr.detail;
    edit.update(instr, { opcode: last.opcode, operands: joined(last.operands, implicit), detail });
  });
}
