/**
 * Rules for the intrinsics of `arm_neon.h`.
 *
 * Some take or give a list of consecutive registers. The list is passed in fixed registers, as the
 * arguments of a call are, and the allocator's hints mostly remove the copies. So there is never a
 * virtual register of a tuple class, which would be hard to split and to spill.
 *
 *     $q16_q17 = LD2Twov4s %p;  %even = COPY $q16;  %odd = COPY $q17
 */
import {
  argumentsOf,
  intrinsicName,
  signatureOf,
  unsignedConstant,
} from '../../../../ir/instructions.ts';
import {
  fullName,
  INSTRUCTION_INTRINSICS,
  REDUCTIONS,
} from '../../../../isa/aarch64/neon/intrinsics.ts';
import { LIST_LENGTHS } from '../../../../isa/aarch64/neon/moves.ts';
import { arrangementOf, nameOf, type Shape } from '../../../../isa/aarch64/neon/shapes.ts';
import { shiftSuffix } from '../../../../isa/aarch64/neon/shifts.ts';
import { op, opcodeTable } from '../../../../isa/aarch64/opcodes.ts';
import type { OperandArgument } from '../../../../mir/build.ts';
import type { InstrDetail } from '../../../../model/detail.ts';
import type { Instr } from '../../../../model/instr.ts';
import type { Operand } from '../../../../model/operand.ts';
import { physReg, type PhysReg } from '../../../../model/register.ts';
import { scalarType, type Type } from '../../../../model/type.ts';
import type { SelectionRule } from '../../../target/selection.ts';
import { splatBits } from '../../../target/vectors.ts';
import { define, emit, rule, type Context, type Rules } from '../values.ts';
import { reduceAcross } from './lanes.ts';
import { resized, shapeOf, shapeOfType, sizeOf, useIn } from './registers.ts';

type Select = (context: Context, call: Instr, args: readonly Operand[]) => boolean;

/** Lists take turns among the last sixteen registers, which no call preserves or passes anything in. */
const FIRST_LISTED = 16;
const LIST_PLACES = 4;

function isSupported(type: Type): boolean {
  if (type.kind === 'struct') return type.members.every(isSupported);
  const [lane, shape] = [scalarType(type), shapeOfType(type)];
  if (lane.kind === 'float' && shape.bits === 16) return false;
  return type.kind === 'vector' ? [64, 128].includes(sizeOf(shape)) : shape.bits <= 64;
}

function intrinsic(name: string, title: string, select: Select): [string, SelectionRule[]] {
  const checked = rule(title, (context, call) => {
    const { result, parameters } = signatureOf(call).type;
    return [result, ...parameters].every(isSupported) && select(context, call, argumentsOf(call));
  });
  return [fullName(name), [checked]];
}

/** Each argument becomes a register or an immediate, as the row has it. */
function defineByRow(
  context: Context,
  call: Instr,
  name: string | undefined,
  args: readonly Operand[],
): boolean {
  const specs = opcodeTable().get(name ?? '')?.operands;
  if (name === undefined || specs?.length !== args.length + 1) return false;
  const immediates = args.map((arg) => unsignedConstant(arg) ?? splatBits(arg));
  if (args.some((_, at) => !specs[at + 1].className && immediates[at] === undefined)) return false;
  const inputs = args.map((arg, at): OperandArgument => {
    const { className } = specs[at + 1];
    if (!className) return immediates[at] ?? 0n;
    return className.startsWith('FPR128') ? useIn(context, arg, 128) : context.use(arg);
  });
  return define(context, call, name, inputs);
}

function likeInstruction([name, opcodeFor]: (typeof INSTRUCTION_INTRINSICS)[number]): [
  string,
  SelectionRule[],
] {
  return intrinsic(name, 'neon-instruction', (context, call, args) => {
    const inputs = args.map((arg) => shapeOf(context, arg));
    const opcode = opcodeFor({ result: shapeOf(context, call.operands[0]), inputs });
    // On one lane, the extremes are the ordinary floating-point instructions.
    const ordinary = opcode?.replace(/(?<=^FM(AX|IN)(NM)?)(32|64)$/, (bits) =>
      bits === '32' ? 'Srr' : 'Drr',
    );
    return defineByRow(context, call, ordinary, args);
  });
}

function withSuffix(name: string, opcodeFor: (result: Shape) => string): [string, SelectionRule[]] {
  return intrinsic(name, 'neon-instruction', (context, call, args) =>
    defineByRow(context, call, opcodeFor(shapeOf(context, call.operands[0])), args),
  );
}

interface List {
  readonly whole: PhysReg;
  readonly members: readonly PhysReg[];
}

function listFor(call: Instr, count: number, size: number): List {
  let earlier = 0;
  for (let at = call.previous, left = 64; at && left > 0; at = at.previous, left--)
    if (/^aarch64\.neon\.(ld|st|tb)/.test(intrinsicName(at) ?? '')) earlier++;
  const first = FIRST_LISTED + 4 * (earlier % LIST_PLACES);
  const names = Array.from({ length: count }, (_, at) => `${size === 64 ? 'd' : 'q'}${first + at}`);
  return { whole: physReg(names.join('_')), members: names.map(physReg) };
}

/** Get every other operand first, so that nothing comes between this and the instruction. */
function fill(context: Context, { members }: List, values: readonly Operand[], size: number): void {
  const registers = values.map((value) => useIn(context, value, size));
  registers.forEach((reg, at) => context.copy(members[at], reg));
}

function readMembers(context: Context, call: Instr, { members }: List, size: number): void {
  for (const reader of call.result === undefined ? [] : [...context.fn.uses(call.result)]) {
    const member = context.newRegister(`FPR${size}`);
    context.copy(member, members[reader.detail.indexes?.[0] ?? 0]);
    const wanted = resized(context, member, size, context.bitsOf(reader.operands[0]));
    context.copy(context.result(reader), wanted);
    context.edit.remove(reader);
  }
}

function accessOf(loads: boolean, bytes: number): InstrDetail {
  return { memory: [{ loads, stores: !loads, bytes, alignment: 1 }] };
}

type Layout = 'interleaved' | 'consecutive' | 'replicated' | 'lane';

function structureOpcode(verb: string, count: number, layout: Layout, shape: Shape): string {
  if (layout === 'lane') return `${verb}${count}i${shape.bits}`;
  const [length, lanes] = [LIST_LENGTHS[count - 1], `v${arrangementOf(shape)}`];
  if (layout === 'replicated') return `${verb}${count}R${lanes}`;
  // Vectors of one lane alternate just as they follow each other.
  return `${verb}${layout === 'interleaved' && shape.count > 1 ? count : 1}${length}${lanes}`;
}

/** The arguments are the vectors, if any, then the lane, if any, and last the address. */
function structureAccess(loads: boolean, count: number, layout: Layout): Select {
  return (context, call, args) => {
    const { result } = signatureOf(call).type;
    const shape = shapeOfType(
      result.kind === 'struct' ? result.members[0] : context.fn.typeOf(args[0]),
    );
    const isLane = layout === 'lane';
    const size = isLane ? 128 : sizeOf(shape);
    const lane = isLane ? unsignedConstant(args[count]) : 0n;
    if (lane === undefined || lane >= shape.count) return false;
    const [list, address] = [listFor(call, count, size), context.use(args[args.length - 1])];
    if (!loads || isLane) fill(context, list, args.slice(0, count), size);
    const each = isLane || layout === 'replicated' ? shape.bits : size;
    emit(
      context,
      structureOpcode(loads ? 'LD' : 'ST', count, layout, shape),
      [list.whole, ...(loads && isLane ? [list.whole] : []), ...(isLane ? [lane] : []), address],
      accessOf(loads, (count * each) / 8),
    );
    readMembers(context, call, list, size);
    return true;
  };
}

function structures(count: number): [string, SelectionRule[]][] {
  const forms = {
    [count]: 'interleaved',
    [`1x${count}`]: 'consecutive',
    [`${count}lane`]: 'lane',
  } as const;
  return [
    ...Object.entries(forms).flatMap(([form, layout]) => [
      intrinsic(`ld${form}`, 'load-structures', structureAccess(true, count, layout)),
      intrinsic(`st${form}`, 'store-structures', structureAccess(false, count, layout)),
    ]),
    intrinsic(`ld${count}r`, 'load-structures', structureAccess(true, count, 'replicated')),
  ];
}

function lookUp(mnemonic: 'tbl' | 'tbx', count: number): [string, SelectionRule[]] {
  return intrinsic(`${mnemonic}${count}`, 'look-up-bytes', (context, call, args) => {
    const name =
      mnemonic.toUpperCase() + nameOf(shapeOf(context, call.operands[0])) + LIST_LENGTHS[count - 1];
    if (count === 1) return defineByRow(context, call, name, args);
    const kept = op(name).operands.length > 3 ? [context.use(args[0])] : [];
    const [list, indexes] = [listFor(call, count, 128), context.use(args[args.length - 1])];
    fill(context, list, args.slice(kept.length, -1), 128);
    return define(context, call, name, [...kept, list.whole, indexes]);
  });
}

export const NEON_INTRINSIC_RULES: Rules = Object.fromEntries([
  ...INSTRUCTION_INTRINSICS.map(likeInstruction),
  ...REDUCTIONS.map((name) =>
    intrinsic(name, 'reduce-across-lanes', (context, call) => reduceAcross(context, call, name)),
  ),
  ...[2, 3, 4].flatMap(structures),
  ...[1, 2, 3, 4].flatMap((count) => [lookUp('tbl', count), lookUp('tbx', count)]),
  ...['sqdmulh', 'sqrdmulh'].flatMap((name) =>
    ['lane', 'laneq'].map((form) =>
      withSuffix(`${name}.${form}`, (shape) => `${name.toUpperCase()}${nameOf(shape)}_indexed`),
    ),
  ),
  withSuffix('sqshlu', (shape) => `SQSHLU${shiftSuffix(shape)}`),
  withSuffix('pmull64', () => 'PMULLv1i64'),
]);
