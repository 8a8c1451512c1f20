/** The tutorial's peephole, which has a bug: a shift rounds down, and `sdiv` rounds toward zero. */
import { definePass, integer, IR, signedConstant } from 'spillway';

export default definePass({
  name: 'shift-for-divide',
  input: 'ir',
  after: 'licm',
  run({ fn, record }): void {
    for (const instr of fn.instrs()) {
      if (instr.opcode !== IR.udiv && instr.opcode !== IR.sdiv) continue;
      const [result, dividend, divisor] = instr.operands;
      const amount = Math.log2(Number(signedConstant(divisor)));
      if (!Number.isInteger(amount)) continue;

      const summary = `Dividing by ${2 ** amount} is shifting right by ${amount}.`;
      const reason = { rule: 'power-of-two', summary, amount };
      record.optionalStep({ kind: 'peephole', subjects: [instr], reason }, (edit) => {
        edit.replace(instr, {
          opcode: instr.opcode === IR.udiv ? IR.lshr : IR.ashr,
          operands: [result, dividend, integer(fn.typeOf(result), amount)],
        });
      });
    }
  },
});
