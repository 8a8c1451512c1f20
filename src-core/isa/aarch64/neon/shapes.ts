/** The arrangements of vector registers, and the parts that NEON's rows are put together from. */
import type { OperandFormatter, OperandSpec } from '../../../model/opcode.ts';
import { fromLanes, lane } from '../../lanes.ts';
import type { LaneShape } from '../../runtime.ts';
import { field, input, out, range, tied } from '../rows/shapes.ts';

/** One lane is a scalar register. */
export type Shape = LaneShape;

export const LANE_LETTERS: Readonly<Record<number, string>> = {
  8: 'b',
  16: 'h',
  32: 's',
  64: 'd',
  128: 'q',
};

export const scalar = (bits: number): Shape => ({ bits, count: 1 });
/** The lanes of this size that fill a `d` register, and those that fill a `q` register. */
export const half = (bits: number): Shape => ({ bits, count: 64 / bits });
export const full = (bits: number): Shape => ({ bits, count: 128 / bits });

/** Both vectors of each size of lane. There is none with a single lane. */
export function vectorsOf(...sizes: readonly number[]): Shape[] {
  return sizes.flatMap((bits) => (bits === 64 ? [full(bits)] : [half(bits), full(bits)]));
}

/** As in opcodes: `v4i32`, `v4f32`. */
export function nameOf({ bits, count }: Shape, kind: 'i' | 'f' = 'i'): string {
  return `v${count}${kind}${bits}`;
}

/** As in the floating-point opcodes that also have a scalar form: `v4f32`, or `32`. */
export function realName(shape: Shape): string {
  return shape.count === 1 ? `${shape.bits}` : nameOf(shape, 'f');
}

/** As in those with one input, whose scalar forms are named otherwise: `v4f32`, `v1i32`, `v1f16`. */
export function unaryRealName(shape: Shape): string {
  return nameOf(shape, shape.count > 1 || shape.bits === 16 ? 'f' : 'i');
}

/** As in assembly: `4s`. */
export function arrangementOf({ bits, count }: Shape): string {
  return `${count}${LANE_LETTERS[bits]}`;
}

export function classOf({ bits, count }: Shape): string {
  return `FPR${bits * count}`;
}

/** One operand of the assembly form, and the operands of the instruction that it stands for. */
export interface Part {
  readonly operands: readonly OperandSpec[];
  /** `at` is the index of its first operand. */
  readonly text?: (format: OperandFormatter, at: number) => string;
}

/** A part that gives a value for each lane of the result. `values` are those of its own operands. */
export interface Source extends Part {
  readonly lane: (values: readonly bigint[], index: number, signed: boolean) => bigint;
}

export interface VectorRow {
  readonly mnemonic: string;
  readonly meaning: string;
  /** The first is the result. */
  readonly parts: readonly Part[];
  /** Is given the values of the operands after the result. */
  readonly compute: (values: readonly bigint[]) => bigint;
  readonly traits?: number;
  /** It reads the floating-point control register. */
  readonly rounds?: boolean;
}

export type DefineVector = (name: string, row: VectorRow) => void;

/** `v0` for `q0`, `d0`, or a tuple that starts there. */
export function vectorName(format: OperandFormatter, at: number, step = 0): string {
  return `v${(parseInt(format.operand(at).slice(1)) + step) % 32}`;
}

/** A few instructions write a single lane as a vector: `v0.1d`. */
function registerText(shape: Shape, isVector = shape.count > 1): Part['text'] {
  return (format, at) =>
    isVector ? `${vectorName(format, at)}.${arrangementOf(shape)}` : format.operand(at);
}

export function result(shape: Shape, isVector?: boolean): Part {
  return { operands: [out(classOf(shape))], text: registerText(shape, isVector) };
}

/** What the result's register held before. */
export function kept(shape: Shape): Part {
  return { operands: [tied(classOf(shape))] };
}

export function whole(shape: Shape, isVector?: boolean): Source {
  return {
    operands: [input(classOf(shape))],
    text: registerText(shape, isVector),
    lane: ([vector], index, signed) => lane(vector, shape.bits, index, signed),
  };
}

export function upperHalf(bits: number): Source {
  return {
    ...whole(full(bits)),
    lane: ([vector], index, signed) => lane(vector >> 64n, bits, index, signed),
  };
}

/** One lane of a `q` register, for every lane of the result. */
export function element(bits: number, register = input('FPR128'), last = 128 / bits - 1): Source {
  return {
    operands: [register, range(0, last)],
    text: (format, at) =>
      `${vectorName(format, at)}.${LANE_LETTERS[bits]}[${field(format, at + 1)}]`,
    lane: ([vector, which], _, signed) => lane(vector, bits, Number(which), signed),
  };
}

/** A multiplier of 16 bits can only be in the first sixteen registers. */
export function multiplier(bits: number): Source {
  return element(bits, input(bits === 16 ? 'FPR128_lo' : 'FPR128'));
}

export function immediate(lowest: number, highest: number): Source {
  return {
    operands: [range(lowest, highest)],
    text: (format, at) => `#${field(format, at)}`,
    lane: ([value]) => value,
  };
}

/** A number that the opcode implies. */
export function implied(value: number, text = `#${value}`): Source {
  return { operands: [], text: () => text, lane: () => BigInt(value) };
}

/** A register that is written by its own name. */
export function named(spec: OperandSpec): Source {
  return { operands: [spec], text: (format, at) => format.operand(at), lane: ([value]) => value };
}

/** `{ v0.4s, v1.4s }`. */
export function listText(
  format: OperandFormatter,
  at: number,
  count: number,
  suffix: string,
): string {
  const names = [...Array(count).keys()].map((step) => `${vectorName(format, at, step)}.${suffix}`);
  return `{ ${names.join(', ')} }`;
}

/** The class of so many consecutive registers of this size. */
export function listClass(count: number, bits: number): string {
  return count === 1 ? `FPR${bits}` : (bits === 64 ? 'D' : 'Q').repeat(count);
}

export interface LaneOperation {
  readonly meaning: string;
  /** Its inputs come sign-extended. */
  readonly signed?: boolean;
  /** The result's register is an input too, and `old` is its lane. */
  readonly accumulates?: boolean;
  readonly rounds?: boolean;
  /** `bits` is the size of the result's lanes, to which the value is truncated. */
  readonly compute: (a: bigint, b: bigint, bits: number, old: bigint) => bigint;
}

/** A row that computes each lane of its result from the same lane of one or two sources. */
export function lanewise(
  mnemonic: string,
  operation: LaneOperation,
  shape: Shape,
  ...sources: readonly Source[]
): VectorRow {
  const { meaning, signed = false, accumulates, rounds, compute } = operation;
  const [first, second] = [sources[0], sources.at(1)];
  const start = accumulates ? 1 : 0;
  return {
    mnemonic,
    meaning,
    rounds,
    parts: [result(shape), ...(accumulates ? [kept(shape)] : []), ...sources],
    compute(values) {
      const [left, right] = [values.slice(start), values.slice(start + first.operands.length)];
      return fromLanes(shape.count, shape.bits, (index) =>
        compute(
          first.lane(left, index, signed),
          second?.lane(right, index, signed) ?? 0n,
          shape.bits,
          accumulates ? lane(values[0], shape.bits, index, signed) : 0n,
        ),
      );
    },
  };
}

/** The form of a narrowing row that fills the upper half of a `q` register, and keeps the lower. */
export function intoUpperHalf(row: VectorRow, bits: number): VectorRow {
  return {
    ...row,
    mnemonic: `${row.mnemonic}2`,
    meaning: `${row.meaning}, into the upper half`,
    parts: [result(full(bits)), kept(full(bits)), ...row.parts.slice(1)],
    compute: ([old, ...rest]) => BigInt.asUintN(64, old) | (row.compute(rest) << 64n),
  };
}

/** Combines neighbouring lanes, first those of one vector and then those of the other. */
export function pairwise(mnemonic: string, operation: LaneOperation, shape: Shape): VectorRow {
  const { bits, count } = shape;
  return {
    mnemonic,
    meaning: `${operation.meaning}, of neighbouring lanes`,
    rounds: operation.rounds,
    parts: [result(shape), whole(shape), whole(shape)],
    compute([a, b]) {
      const at = (index: number): bigint =>
        lane(index < count ? a : b, bits, index % count, operation.signed);
      return fromLanes(count, bits, (index) =>
        operation.compute(at(2 * index), at(2 * index + 1), bits, 0n),
      );
    },
  };
}

/** Combines all the lanes as a balanced tree, into a scalar of `resultBits`. */
export function across(
  mnemonic: string,
  operation: LaneOperation,
  shape: Shape,
  resultBits = shape.bits,
): VectorRow {
  const reduce = (vector: bigint, first: number, count: number): bigint => {
    if (count === 1) return lane(vector, shape.bits, first, operation.signed);
    const [low, high] = [first, first + count / 2].map((start) => reduce(vector, start, count / 2));
    return operation.compute(low, high, resultBits, 0n);
  };
  return {
    mnemonic,
    meaning: `${operation.meaning}, across all lanes`,
    rounds: operation.rounds,
    parts: [result(scalar(resultBits)), whole(shape)],
    compute: ([vector]) => reduce(vector, 0, shape.count),
  };
}
