/** The constraints of inline assembly, as GCC defines them for Thumb. */
import { inRange, isModifiedImmediate, isShiftedByte } from '../../../isa/arm/immediates.ts';
import { CPSR, R } from '../../../isa/arm/names.ts';
import { ARM_REGISTERS } from '../../../isa/arm/registers.ts';
import type { Subtarget } from '../../../isa/arm/subtarget.ts';
import { physReg } from '../../../model/register.ts';
import type { Type } from '../../../model/type.ts';
import type { InlineAssemblySupport } from '../../target/selection.ts';
import { HALVES } from '../spills.ts';
import { FLOAT_CLASSES } from './float.ts';

type Ranges = Readonly<Record<string, ((value: number) => boolean) | undefined>>;

const THUMB1_IMMEDIATES: Ranges = {
  I: (value) => inRange(value, 0, 255),
  J: (value) => inRange(value, -255, -1),
  K: (value) => value !== 0 && isShiftedByte(value),
  L: (value) => inRange(value, -7, 7),
  M: (value) => inRange(value, 0, 1020, 4),
  N: (value) => inRange(value, 0, 31),
  O: (value) => inRange(value, -508, 508, 4),
};

const THUMB2_IMMEDIATES: Ranges = {
  I: isModifiedImmediate,
  J: (value) => inRange(value, -4095, 4095),
  K: (value) => isModifiedImmediate(~value),
  L: (value) => isModifiedImmediate(-value),
  M: (value) => inRange(value, 0, 32) || (value & (value - 1)) === 0,
  j: (value) => inRange(value, 0, 0xffff),
};

const ALIASES: Readonly<Record<string, number | undefined>> = {
  sb: 9,
  sl: 10,
  fp: 11,
  ip: 12,
  r13: 13,
  r14: 14,
  r15: 15,
};

/** A value that is held as two words cannot be put in one register of the unit. */
function floatClassFor(type: Type, floatTypes: readonly string[]): string | undefined {
  if (type.kind === 'float')
    return floatTypes.includes(type.text) ? FLOAT_CLASSES[type.bits] : undefined;
  const isWide = type.kind === 'int' && type.bits > 32;
  return floatTypes.length > 0 && !isWide ? FLOAT_CLASSES[32] : undefined;
}

export function inlineAssemblySupport(
  { thumb2 }: Subtarget,
  floatTypes: readonly string[],
): InlineAssemblySupport {
  const classes: Record<string, string | undefined> = {
    r: thumb2 ? 'rGPR' : 'tGPR',
    l: 'tGPR',
    h: 'hGPR',
  };
  const immediates = thumb2 ? THUMB2_IMMEDIATES : THUMB1_IMMEDIATES;
  return {
    classFor: (constraint, type) =>
      /^[tw]$/.test(constraint) ? floatClassFor(type, floatTypes) : classes[constraint],
    registerFor: (spelled) => {
      const name = spelled.toLowerCase();
      if (name === 'cc') return CPSR;
      const reg = R.at(ALIASES[name] ?? R.length) ?? physReg(name);
      return ARM_REGISTERS.unitsOf(reg).length > 0 ? reg : undefined;
    },
    acceptsImmediate: (constraint, value) =>
      immediates[constraint]?.(Number(BigInt.asIntN(32, value))),
    pair: { className: 'GPRPair', indexes: HALVES },
  };
}
