/** Finds the narrow integers whose registers will have definite upper bits, before selection starts. */
import { findAttribute } from '../../../ir/attributes.ts';
import { unsignedConstant } from '../../../ir/instructions.ts';
import { functionHeader, type Module } from '../../../ir/module.ts';
import { IR } from '../../../ir/opcodes.ts';
import type { Attribute } from '../../../model/detail.ts';
import type { Func } from '../../../model/func.ts';
import type { Instr } from '../../../model/instr.ts';
import type { Operand } from '../../../model/operand.ts';
import type { Type } from '../../../model/type.ts';
import { isWideComparison } from '../../target/patterns.ts';

export type Extension = 'zero' | 'sign';

const BIT: Readonly<Record<Extension, number>> = { zero: 1, sign: 2 };
const BOTH = BIT.zero | BIT.sign;

/** Their upper bits are as they are said to be, whatever their inputs. */
const ALWAYS_DEFINITE = [IR.load, IR.icmp, IR.fcmp, IR.extractelement];

export function isNarrow(type: Type | undefined): boolean {
  return type?.kind === 'int' && type.bits !== 32 && type.bits !== 64;
}

export class KnownExtensions {
  private readonly known: Uint8Array;

  constructor(
    private readonly fn: Func,
    private readonly module: Module,
    private readonly trustsAbi: boolean,
  ) {
    // Optimistic, so that a loop's phi keeps what all its inputs have.
    this.known = new Uint8Array(fn.registers.limit).fill(BOTH);
    const attributes = functionHeader(module, fn.name)?.signature.parameterAttributes ?? [];
    fn.parameters.forEach((reg, index) => {
      if (isNarrow(fn.register(reg).type)) this.known[reg] = this.promised(attributes[index]);
    });
    const work = fn.instrs().reverse();
    for (let instr = work.pop(); instr; instr = work.pop()) {
      const { result } = instr;
      if (result === undefined || !isNarrow(fn.register(result).type)) continue;
      const next = this.known[result] & this.transfer(instr);
      if (next === this.known[result]) continue;
      this.known[result] = next;
      for (const user of fn.uses(result)) work.push(user);
    }
  }

  has(value: Operand, extension: Extension): boolean {
    return (this.of(value) & BIT[extension]) !== 0;
  }

  private of(value: Operand): number {
    if (value.isVirtual) return this.known[value.value] ?? 0;
    const { constant } = value;
    if (constant?.kind !== 'int' || constant.type.kind !== 'int') return BIT.zero;
    return constant.value >> BigInt(constant.type.bits - 1) === 0n ? BOTH : BIT.zero;
  }

  private bitsOf(value: Operand): number {
    const type = this.fn.typeOf(value);
    return type.kind === 'int' ? type.bits : Infinity;
  }

  private producerOf(value: Operand): Instr | undefined {
    return value.isVirtual ? this.fn.definition(value.virtReg) : undefined;
  }

  private promisesHold(value: Operand): boolean {
    const opcode = this.producerOf(value)?.opcode;
    return opcode === undefined || ALWAYS_DEFINITE.includes(opcode);
  }

  /** A bound on the low bits of a value that may be set. */
  private activeBits(value: Operand, depth = 3): number {
    const [instr, all] = [depth > 0 ? this.producerOf(value) : undefined, this.bitsOf(value)];
    if (!instr) return unsignedConstant(value)?.toString(2).length ?? all;
    const inputs = (): number[] => instr.inputs.map((one) => this.activeBits(one, depth - 1));
    if (instr.opcode === IR.zext || instr.opcode === IR.and) return Math.min(...inputs());
    if (instr.opcode === IR.or || instr.opcode === IR.xor) return Math.max(...inputs());
    return instr.opcode === IR.lshr ? all - Number(unsignedConstant(instr.operands[2]) ?? 0n) : all;
  }

  private promised(attributes: readonly Attribute[] | undefined): number {
    if (!this.trustsAbi) return 0;
    if (findAttribute(this.module, attributes, 'zeroext')) return BIT.zero;
    return findAttribute(this.module, attributes, 'signext') ? BIT.sign : 0;
  }

  private transfer(instr: Instr): number {
    const { operands } = instr;
    switch (instr.opcode) {
      case IR.load:
      case IR.extractelement:
      case IR.icmp:
      case IR.fcmp:
      case IR.lshr:
      case IR.udiv:
      case IR.urem:
        return BIT.zero;
      case IR.freeze:
        // What a flag promises does not hold of poison, which this may turn into a value.
        return this.promisesHold(operands[1]) ? this.of(operands[1]) : 0;
      case IR.trunc: {
        const isWhole = !isNarrow(this.fn.typeOf(operands[1])) || this.has(operands[1], 'zero');
        const fits =
          instr.hasFlag('nuw') || this.activeBits(operands[1]) <= this.bitsOf(operands[0]);
        return isWhole && fits ? BIT.zero : 0;
      }
      case IR.add: {
        // A constant is added as a signed number, so it must read the same both ways.
        const [a, b] = [operands[1], operands[2]].map((one) =>
          one.isVirtual || this.of(one) === BOTH ? this.of(one) : 0,
        );
        return (
          a & b & ((instr.hasFlag('nuw') ? BIT.zero : 0) | (instr.hasFlag('nsw') ? BIT.sign : 0))
        );
      }
      case IR.zext:
        return BOTH;
      case IR.sext:
        return BIT.sign;
      case IR.and:
        return (this.of(operands[1]) | this.of(operands[2])) & BIT.zero;
      case IR.or:
      case IR.xor:
        return this.of(operands[1]) & this.of(operands[2]) & BIT.zero;
      case IR.select:
        return this.of(operands[2]) & this.of(operands[3]) & BIT.zero;
      case IR.phi:
        return operands.reduce(
          (all, operand, index) => (index % 2 === 1 ? all & this.of(operand) : all),
          BOTH,
        );
      case IR.call:
        if (isWideComparison(instr)) return BIT.zero;
        return this.promised(instr.detail.signature?.resultAttributes);
      default:
        return 0;
    }
  }
}
