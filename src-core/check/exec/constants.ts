/** The constants in a function's code, which its inputs should meet. */
import { signedValue, type Constant } from '../../model/constant.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import { scalarType } from '../../model/type.ts';
import { findFormat } from './floats.ts';

const MOST_COMPARED = 64;
const MOST_OF_ANY_USE = 256;

function scalarsOf(constant: Constant | undefined): bigint[] {
  if (constant?.kind === 'aggregate') return constant.elements.flatMap(scalarsOf);
  if (constant?.kind === 'splat') return scalarsOf(constant.element);
  if (constant?.kind === 'float') return [constant.bits];
  return constant?.kind === 'int' ? [signedValue(constant)] : [];
}

/** Without `ofAnyUse`, only the integers that IR compares with. */
export function constantsOf(instrs: readonly Instr[], ofAnyUse = false): bigint[] {
  const constants = new Set<bigint>();
  for (const { opcode, operands } of instrs) {
    const compares = opcode.dialect !== 'ir' || opcode.name === 'icmp' || opcode.name === 'switch';
    for (const { kind, constant, wideValue } of compares || ofAnyUse ? operands : []) {
      if (kind === 'imm') constants.add(wideValue);
      else if (ofAnyUse) for (const scalar of scalarsOf(constant)) constants.add(scalar);
      else if (constant?.kind === 'int') constants.add(constant.value);
    }
  }
  return [...constants].slice(0, ofAnyUse ? MOST_OF_ANY_USE : MOST_COMPARED);
}

/** The integers from which a conversion to or from a float rounds, or overflows. */
export function conversionEdgesOf(fn: Func): bigint[] {
  const conversions = fn
    .instrs()
    .filter(({ opcode }) => /^([su]itofp|fpto[su]i)$/.test(opcode.name));
  const widths = conversions
    .flatMap(({ operands }) => operands.map((operand) => scalarType(fn.typeOf(operand))))
    .flatMap((type) => {
      const format = findFormat(type);
      return type.kind === 'int'
        ? [type.bits - 1, type.bits]
        : format
          ? [format.fractionBits + 1]
          : [];
    });
  // The last is as long as the first, but has its other bits set too.
  return [...new Set(widths)]
    .map(BigInt)
    .flatMap((width) => [1n << width, -1n << width, (2n << width) - 2n]);
}

/** One for each format that the function compares. */
export function signallingNaNsOf(fn: Func): bigint[] {
  const comparisons = fn.instrs().filter(({ opcode }) => opcode.name === 'fcmp');
  const formats = comparisons.flatMap(
    ({ operands }) => findFormat(scalarType(fn.typeOf(operands[1]))) ?? [],
  );
  return [...new Set(formats)].map(({ infinity, quietBit }) => infinity | (quietBit >> 1n));
}

/** Values that lie halfway between two results of a conversion. One beside them shows if it rounds twice. */
export function conversionTiesOf(fn: Func): bigint[] {
  const conversions = fn.instrs().filter(({ opcode }) => /^([su]itofp|fptrunc)$/.test(opcode.name));
  const ties = conversions.flatMap(({ operands }) => {
    const [to, from] = operands.map((operand) => scalarType(fn.typeOf(operand)));
    const [narrow, wide] = [findFormat(to), findFormat(from)];
    const top = from.kind === 'int' ? from.bits - 2 : (wide?.fractionBits ?? 0);
    const half = top - (narrow?.fractionBits ?? top) - 1;
    if (half < 1) return [];
    return (wide?.fromNumber(1) ?? 1n << BigInt(top)) | (1n << BigInt(half));
  });
  return [...new Set(ties)].flatMap((tie) => [tie, tie + 1n]);
}
