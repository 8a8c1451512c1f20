/**
 * The generic opcodes that compute lane by lane. Most are an instruction or an intrinsic of IR under
 * another name, and run as that. Where IR would give poison, they give garbage.
 */
import {
  countOnes,
  extend,
  fromLanes,
  lane,
  leadingZeros,
  rotateRight,
  saturate,
  trailingZeros,
} from '../../../../isa/lanes.ts';
import { floatType, I1, intType, structType, type Type } from '../../../../model/type.ts';
import { listOf } from '../../../../support/lists.ts';
import { intrinsicFor } from '../../ir/intrinsics.ts';
import { operationFor, type Operation } from '../../ir/operations.ts';
import { cannotExecute } from '../../stop.ts';
import { bitsOf } from '../../values.ts';
import type { Generic, Meanings, Step } from './operands.ts';

/** From a lane of each input, a lane of each result. `bits` is the size of the first input's lanes. */
type OnLanes = (inputs: bigint[], bits: number) => (bigint | undefined)[];

const REALS = (['half', 'float', 'double', 'fp128'] as const).map(floatType);

/** A scalar input serves every lane. */
function lanewise(generic: Generic, compute: OnLanes): Step {
  const { inputs, results } = generic;
  const shapes = inputs.map((index) => generic.shape(index));
  const { count } = generic.shape(0);
  return () => {
    const values = inputs.map((index) => generic.read(index));
    const lanes = listOf(count, (at) =>
      compute(
        values.map((value, index) => lane(value, shapes[index].bits, at % shapes[index].count)),
        shapes[0].bits,
      ),
    );
    for (const index of results) {
      const { bits } = generic.shape(index);
      generic.write(
        index,
        fromLanes(count, bits, (at) => lanes[at][index] ?? generic.garbage(bits)),
      );
    }
  };
}

/** Whether the result and the inputs are floating point, or integers. */
type Kinds = 'i' | 'f' | 'i from f' | 'f from i';

function laneType(generic: Generic, index: number, kind: string): Type {
  const { bits } = generic.shape(index);
  return kind === 'i'
    ? intType(bits)
    : (REALS.find((real) => real.bits === bits) ??
        cannotExecute(`${generic.name} on ${bits} bits`));
}

/** IR's operation of this name, on one lane. */
function operationOf(generic: Generic, name: string, kinds: Kinds, predicate?: string): Operation {
  const inputs = generic.inputs.map((index) => laneType(generic, index, kinds.slice(-1)));
  const first = laneType(generic, 0, kinds[0]);
  const result = generic.results.length > 1 ? structType([first, I1]) : first;
  const { codec } = generic.cpu.world.program;
  const form = { name, result, inputs, detail: { predicate }, codec, leavesOpen: false };
  return intrinsicFor(form) ?? operationFor(form);
}

/** `more` are the arguments that only IR's intrinsic has. */
function asIr(name: string, kinds: Kinds, ...more: bigint[]): (generic: Generic) => Step {
  return (generic) => {
    const operation = operationOf(generic, name, kinds);
    return lanewise(generic, (inputs) => [operation([...inputs, ...more])].flat().map(bitsOf));
  };
}

/** `ADD` is `add`, unless its entry is `ADD:other`. */
function renamed(kinds: Kinds, entries: string): Meanings {
  const pairs = entries.split(/\s+/).map((entry) => entry.split(':'));
  return Object.fromEntries(
    pairs.map(([own, name = own.toLowerCase()]) => [`G_${own}`, asIr(name, kinds)]),
  );
}

/** A scalar is 0 or 1, and a lane of a vector is all zeros or all ones. */
function comparison(name: string, kinds: Kinds): (generic: Generic) => Step {
  return (generic) => {
    const operation = operationOf(generic, name, kinds, generic.argument(1));
    const truth = generic.shape(0).count > 1 ? -1n : 1n;
    return lanewise(generic, (inputs) => [operation(inputs) ? truth : 0n]);
  };
}

function reduction(name: string, kinds: Kinds): (generic: Generic) => Step {
  return (generic) => {
    const combine = operationOf(generic, name, kinds);
    const shapes = generic.inputs.map((index) => generic.shape(index));
    // A result that is wider than the lanes has anything in its upper bits.
    const { bits } = shapes[shapes.length - 1];
    const signed = name.startsWith('sm');
    return () => {
      const lanes = shapes.flatMap((shape, at) =>
        [...Array(shape.count).keys()].map((index) =>
          BigInt.asUintN(
            generic.bits(0),
            lane(generic.read(generic.inputs[at]), shape.bits, index, signed),
          ),
        ),
      );
      const value = lanes.reduce((a, b) => bitsOf(combine([a, b])) ?? 0n);
      generic.write(0, BigInt.asUintN(bits, value) | (generic.garbage(32) << BigInt(bits)));
    };
  };
}

function reductions(kinds: Kinds, entries: string): Meanings {
  const pairs = entries.split(' ').map((entry) => entry.split(':'));
  return Object.fromEntries(
    pairs.map(([own, name = own.toLowerCase()]) => [`G_VECREDUCE_${own}`, reduction(name, kinds)]),
  );
}

const plain =
  (compute: OnLanes) =>
  (generic: Generic): Step =>
    lanewise(generic, compute);

/** Both forms of an operation whose name has an `S` or a `U` where `pattern` has a star. */
function bothSigns(
  pattern: string,
  compute: (inputs: bigint[], bits: number, signed: boolean) => ReturnType<OnLanes>,
): Meanings {
  const form =
    (signed: boolean): OnLanes =>
    (inputs, bits) =>
      compute(
        inputs.map((value, at) => (at < 2 ? extend(value, bits, signed) : value)),
        bits,
        signed,
      );
  return {
    [pattern.replace('*', 'S')]: plain(form(true)),
    [pattern.replace('*', 'U')]: plain(form(false)),
  };
}

function withCarry(sign: bigint): Parameters<typeof bothSigns>[1] {
  return ([a, b, carry], bits, signed) => {
    const whole = a + sign * (b + (carry & 1n));
    return [whole, BigInt(extend(whole, bits, signed) !== whole)];
  };
}

function saturatingTruncation(from: boolean, to: boolean): (generic: Generic) => Step {
  return (generic) =>
    lanewise(generic, ([a], bits) => [saturate(extend(a, bits, from), generic.shape(0).bits, to)]);
}

const bitField =
  (signed: boolean): OnLanes =>
  ([a, start, width]) => [extend(a >> start, Number(width), signed)];

export const ARITHMETIC_MEANINGS: Meanings = {
  ...renamed(
    'i',
    `ADD SUB MUL SDIV UDIV SREM UREM AND OR XOR SHL LSHR ASHR FSHL FSHR SMIN SMAX UMIN UMAX SCMP UCMP
     BSWAP BITREVERSE ZEXT SEXT PTRTOINT INTTOPTR PTRMASK:and
     UMULH:spillway.umulh SMULH:spillway.smulh
     UADDSAT:uadd.sat SADDSAT:sadd.sat USUBSAT:usub.sat SSUBSAT:ssub.sat USHLSAT:ushl.sat SSHLSAT:sshl.sat
     UADDO:uadd.with.overflow SADDO:sadd.with.overflow USUBO:usub.with.overflow
     SSUBO:ssub.with.overflow UMULO:umul.with.overflow SMULO:smul.with.overflow`,
  ),
  ...renamed(
    'f',
    `FADD FSUB FMUL FDIV FREM FNEG FMA FPEXT FPTRUNC FABS FSQRT:sqrt FCEIL:ceil FFLOOR:floor FRINT:rint
     FNEARBYINT:nearbyint INTRINSIC_TRUNC:trunc INTRINSIC_ROUND:round INTRINSIC_ROUNDEVEN:roundeven
     FMINNUM:minnum FMAXNUM:maxnum FMINNUM_IEEE:minnum FMAXNUM_IEEE:maxnum FMINIMUM:minimum FMAXIMUM:maximum
     FMINIMUMNUM:minimumnum FMAXIMUMNUM:maximumnum FSIN:sin FCOS:cos FTAN:tan FPOW:pow
     FEXP:exp FEXP2:exp2 FEXP10:exp10 FLOG:log FLOG2:log2 FLOG10:log10`,
  ),
  ...renamed('i from f', 'FPTOSI FPTOUI FPTOSI_SAT:fptosi.sat FPTOUI_SAT:fptoui.sat'),
  ...renamed('f from i', 'SITOFP UITOFP'),
  ...reductions('i', 'ADD MUL AND OR XOR SMAX SMIN UMAX UMIN'),
  ...reductions(
    'f',
    'FADD FMUL SEQ_FADD:fadd SEQ_FMUL:fmul FMAX:maxnum FMIN:minnum FMAXIMUM:maximum FMINIMUM:minimum',
  ),
  G_TRUNC: plain(([a]) => [a]),
  G_ABS: asIr('abs', 'i', 0n),
  G_CTLZ: plain(([a], bits) => [leadingZeros(a, bits)]),
  G_CTTZ: plain(([a], bits) => [trailingZeros(a, bits)]),
  G_CTPOP: plain(([a]) => [countOnes(a)]),
  G_CTLZ_ZERO_UNDEF: plain(([a], bits) => [a === 0n ? undefined : leadingZeros(a, bits)]),
  G_CTTZ_ZERO_UNDEF: plain(([a], bits) => [a === 0n ? undefined : trailingZeros(a, bits)]),
  G_ICMP: comparison('icmp', 'i'),
  G_FCMP: comparison('fcmp', 'i from f'),
  G_SELECT: plain(([condition, a, b]) => [condition & 1n ? a : b]),
  G_ANYEXT: (generic) =>
    lanewise(generic, ([a], bits) => [a | (generic.garbage(64) << BigInt(bits))]),
  G_SEXT_INREG: plain(([a, bits]) => [BigInt.asIntN(Number(bits), a)]),
  G_PTR_ADD: (generic) =>
    lanewise(generic, ([a, b]) => [a + BigInt.asIntN(generic.shape(2).bits, b)]),
  G_ROTR: plain(([a, by], bits) => [rotateRight(a, bits, by)]),
  G_ROTL: plain(([a, by], bits) => [rotateRight(a, bits, -by)]),
  G_SBFX: plain(bitField(true)),
  G_UBFX: plain(bitField(false)),
  G_FCOPYSIGN: (generic) =>
    lanewise(generic, ([a, b], bits) => [
      BigInt.asUintN(bits - 1, a) | ((b >> BigInt(generic.shape(2).bits - 1)) << BigInt(bits - 1)),
    ]),
  G_TRUNC_SSAT_S: saturatingTruncation(true, true),
  G_TRUNC_SSAT_U: saturatingTruncation(true, false),
  G_TRUNC_USAT_U: saturatingTruncation(false, false),
  ...bothSigns('G_*ADDE', withCarry(1n)),
  ...bothSigns('G_*SUBE', withCarry(-1n)),
  ...bothSigns('G_*DIVREM', ([a, b]) => (b === 0n ? [] : [a / b, a % b])),
  ...bothSigns('G_ABD*', ([a, b]) => [a > b ? a - b : b - a]),
  ...bothSigns('G_*AVGFLOOR', ([a, b]) => [(a + b) >> 1n]),
  ...bothSigns('G_*AVGCEIL', ([a, b]) => [(a + b + 1n) >> 1n]),
};
