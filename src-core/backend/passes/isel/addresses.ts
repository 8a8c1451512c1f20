/** Takes pointers apart into a base, an index and an offset, and describes memory accesses. */
import type { DataLayout } from '../../../ir/data-layout.ts';
import { linkValue } from '../../../ir/fold.ts';
import { signedConstant } from '../../../ir/instructions.ts';
import { IR } from '../../../ir/opcodes.ts';
import type { MemoryBase, MemoryOperand } from '../../../model/detail.ts';
import type { Instr } from '../../../model/instr.ts';
import { globalOperand, type Operand } from '../../../model/operand.ts';
import { required } from '../../../support/errors.ts';
import type { Address } from '../../target/selection.ts';

/** Offsets stay well inside 32 bits, so that sums of them are exact on every target. */
const LARGEST_OFFSET = 2 ** 30;
const LONGEST_CHAIN = 8;

export function isIndexed(gep: Instr): boolean {
  return smallOffset(gep) === undefined;
}

function smallOffset(gep: Instr): number | undefined {
  const constant = signedConstant(gep.operands[2]);
  const offset = constant === undefined ? Infinity : Number(constant);
  return isSmall(offset) ? offset : undefined;
}

function isSmall(offset: number): boolean {
  return Math.abs(offset) < LARGEST_OFFSET;
}

/** `mayAbsorb` says whether the walk may go through a `getelementptr` that has an index. */
export function decomposeAddress(
  pointer: Operand,
  layout: DataLayout,
  producer: (value: Operand) => Instr | undefined,
  mayAbsorb: (gep: Instr) => boolean,
): Address {
  let base = pointer;
  let index: Operand | undefined;
  let shift = 0;
  let offset = 0;
  for (let depth = 0; depth < LONGEST_CHAIN; depth++) {
    const instr = producer(base);
    if (instr?.opcode === IR.getelementptr) {
      const added = smallOffset(instr);
      if (added === undefined) {
        if (index || !mayAbsorb(instr)) break;
        index = instr.operands[2];
        shift = Math.log2(layout.sizeOf(required(instr.detail.elementType, 'element type')));
      } else if (isSmall(offset + added)) {
        offset += added;
      } else {
        break;
      }
    } else if (instr?.opcode !== IR.bitcast && instr?.opcode !== IR.addrspacecast) {
      break;
    }
    base = instr.operands[1];
  }
  const link = base.constant && linkValue(base.constant, layout);
  if (link?.symbol?.kind === 'global' && isSmall(offset + Number(link.offset))) {
    offset += Number(link.offset);
    base = globalOperand(link.symbol.name);
  }
  return { base, index, shift, offset };
}

/** `address` is that of `pointer`, taken apart without going through an index. */
export function describeAccess(
  instr: Instr,
  bytes: number,
  alignment: number,
  { base, offset }: Address,
): MemoryOperand {
  const isInvariant = instr.detail.metadata?.some(({ kind }) => kind === 'invariant.load');
  let flags = instr.hasFlag('volatile') ? ['volatile'] : undefined;
  if (isInvariant) (flags ??= []).push('invariant');
  const isExchange = instr.opcode !== IR.load && instr.opcode !== IR.store;
  return {
    loads: instr.opcode !== IR.store,
    stores: instr.opcode !== IR.load,
    bytes,
    alignment,
    base: memoryBase(base),
    offset,
    flags,
    ordering: isExchange ? 'seq_cst' : instr.detail.ordering,
  };
}

function memoryBase(base: Operand): MemoryBase | undefined {
  if (base.kind === 'frame') return { kind: 'frame', index: base.value };
  if (base.kind === 'global') return { kind: 'global', name: base.text };
  return base.isVirtual ? { kind: 'value', reg: base.virtReg } : undefined;
}
