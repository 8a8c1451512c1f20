/** Under `arcp`, turns division by an invariant into multiplication by its reciprocal. */
import type { LicmReason } from '../../../explain/passes/licm.ts';
import { convertExactly, DOUBLE_FORMAT, FLOAT_FORMATS } from '../../../ir/float-bits.ts';
import { IR } from '../../../ir/opcodes.ts';
import { beforeTerminators, type Block } from '../../../model/block.ts';
import type { Constant } from '../../../model/constant.ts';
import type { Instr } from '../../../model/instr.ts';
import { constantOperand, def, use } from '../../../model/operand.ts';
import type { Type } from '../../../model/type.ts';
import { BINARY64 } from '../../../support/binary-format.ts';
import type { LoopScope } from './scope.ts';

export function multiplyByReciprocals(scope: LoopScope, preheader: Block): void {
  for (const block of scope.ownBlocks) {
    for (let instr = block.first; instr; instr = instr.next) {
      if (instr.opcode !== IR.fdiv || !(instr.hasFlag('arcp') || instr.hasFlag('fast'))) continue;
      if (!scope.varies(instr.operands[2])) rewrite(scope, preheader, instr);
    }
  }
}

function rewrite(
  { context, loop, minimisesSize }: LoopScope,
  preheader: Block,
  division: Instr,
): void {
  const [result, dividend, divisor] = division.operands;
  const type = context.fn.typeOf(result);
  const one = oneOf(type);
  if (!one) return;
  const subjects = [division];
  if (minimisesSize) {
    const reason: LicmReason = { rule: 'grows-code', growth: 'reciprocal' };
    return context.record.refuse({ kind: 'reciprocal', subjects, reason });
  }
  const reason: LicmReason = { rule: 'invariant-divisor', header: loop.header.id };
  const made = context.record.optionalStep({ kind: 'reciprocal', subjects, reason }, (edit) => {
    const reg = edit.createRegister({ type });
    const operands = [def(reg), constantOperand(one), divisor];
    edit.insert(beforeTerminators(preheader), {
      opcode: IR.fdiv,
      operands,
      detail: division.detail,
    });
    edit.update(division, { opcode: IR.fmul, operands: [result, dividend, use(reg)] });
  });
  if (made) context.count('reciprocals');
}

function oneOf(type: Type): Constant | undefined {
  if (type.kind === 'vector') {
    const element = type.scalable ? undefined : oneOf(type.element);
    return (
      element && {
        kind: 'aggregate',
        type,
        elements: new Array<Constant>(type.count).fill(element),
      }
    );
  }
  const format = type.kind === 'float' ? FLOAT_FORMATS[type.text] : undefined;
  const bits = format && convertExactly(BINARY64.fromNumber(1), DOUBLE_FORMAT, format);
  return bits === undefined ? undefined : { kind: 'float', type, bits };
}
