/** Takes pointers apart: into a base and an offset, and into the objects that they may point to. */
import type { DataLayout } from '../../ir/data-layout.ts';
import { signedConstant, valueKey } from '../../ir/instructions.ts';
import type { Func } from '../../model/func.ts';
import { constantOperand, type Operand } from '../../model/operand.ts';
import type { Type } from '../../model/type.ts';

/** `base + terms + offset`. */
export interface SplitPointer {
  readonly base: Operand;
  /** Spells the variable indexes with their scales; empty when there are none. */
  readonly terms: string;
  readonly offset: number;
}

/** An instruction or a constant expression. */
interface Computation {
  readonly opcode: string;
  readonly inputs: readonly Operand[];
  readonly elementType: Type | undefined;
}

const MOST_STEPS = 16;
const MOST_VALUES = 32;
/** Beyond this, offsets could wrap round the address space. */
const LARGEST_OFFSET = 2n ** 30n;

function computationOf(fn: Func, value: Operand): Computation | undefined {
  const { constant } = value;
  if (constant?.kind === 'expression') {
    const inputs = constant.operands.map((operand) => constantOperand(operand));
    return { opcode: constant.opcode, inputs, elementType: constant.elementType };
  }
  const instr = value.isVirtual ? fn.definition(value.virtReg) : undefined;
  return (
    instr && {
      opcode: instr.opcode.name,
      inputs: instr.inputs,
      elementType: instr.detail.elementType,
    }
  );
}

export function splitPointer(fn: Func, layout: DataLayout, pointer: Operand): SplitPointer {
  let split: SplitPointer = { base: pointer, terms: '', offset: 0 };
  for (let step = 0; step < MOST_STEPS; step++) {
    const computation = computationOf(fn, split.base);
    if (computation?.opcode === 'bitcast') split = { ...split, base: computation.inputs[0] };
    else {
      const next =
        computation?.opcode === 'getelementptr' && addIndexes(split, computation, layout);
      if (!next) break;
      split = next;
    }
  }
  return split;
}

function addIndexes(
  split: SplitPointer,
  { inputs, elementType }: Computation,
  layout: DataLayout,
): SplitPointer | undefined {
  if (!elementType || isScalable(elementType)) return undefined;
  let { terms } = split;
  let offset = BigInt(split.offset);
  let type = elementType;
  for (let at = 1; at < inputs.length; at++) {
    const index = signedConstant(inputs[at]);
    if (at > 1 && layout.resolve(type).kind === 'struct') {
      if (index === undefined) return undefined;
      const member = layout.member(type, Number(index));
      offset += BigInt(member.offset);
      type = member.type;
      continue;
    }
    if (at > 1) type = layout.member(type, 0).type;
    if (index === undefined) terms += `+${valueKey(inputs[at])}*${layout.sizeOf(type)}`;
    else offset += index * BigInt(layout.sizeOf(type));
  }
  if (offset > LARGEST_OFFSET || offset < -LARGEST_OFFSET) return undefined;
  return { base: inputs[0], terms, offset: Number(offset) };
}

export function isScalable(type: Type): boolean {
  return type.text.includes('vscale');
}

/** The values that a pointer is based on, through phis and selects; undefined if there are too many. */
export function pointerSources(fn: Func, pointer: Operand): Operand[] | undefined {
  const sources: Operand[] = [];
  const seen = new Set<string | number>();
  const work = [pointer];
  for (let value = work.pop(); value; value = work.pop()) {
    if (value.kind === 'block' || seen.has(valueKey(value))) continue;
    if (seen.add(valueKey(value)).size > MOST_VALUES) return undefined;
    const { opcode, inputs = [] } = computationOf(fn, value) ?? {};
    if (opcode === 'phi' && inputs.length > 2 * MOST_VALUES) return undefined;
    if (opcode === 'phi') work.push(...inputs);
    else if (opcode === 'select') work.push(inputs[1], inputs[2]);
    else if (opcode && PASS_POINTER_ON.has(opcode)) work.push(inputs[0]);
    else sources.push(value);
  }
  return sources;
}

export const PASS_POINTER_ON: ReadonlySet<string> = new Set([
  'getelementptr',
  'bitcast',
  'addrspacecast',
  'freeze',
]);
