/** The constraints and register names of AArch64 inline assembly. */
import {
  arithmeticImmediate,
  encodeLogical,
  moveSequence,
} from '../../../isa/aarch64/immediates.ts';
import { FP, LR, numbered, NZCV, SP } from '../../../isa/aarch64/names.ts';
import type { PhysReg } from '../../../model/register.ts';
import type { Type } from '../../../model/type.ts';
import type { InlineAssemblySupport } from '../../target/selection.ts';

const NAMED: Readonly<Record<string, PhysReg | undefined>> = { fp: FP, lr: LR, sp: SP, nzcv: NZCV };

function isWord(type: Type | undefined): boolean {
  return (type?.kind === 'int' || type?.kind === 'float') && type.bits <= 32;
}

function registerFor(name: string, type?: Type): PhysReg | undefined {
  const match = /^([wxrbhsdqv])(\d\d?)$/.exec(name.toLowerCase());
  if (!match) return Object.hasOwn(NAMED, name) ? NAMED[name] : undefined;
  const number = Number(match[2]);
  if ('wxr'.includes(match[1]))
    return number < 31 ? numbered(isWord(type) ? 'w' : 'x', number) : undefined;
  return number < 32 ? numbered(!type ? 'q' : isWord(type) ? 's' : 'd', number) : undefined;
}

const IMMEDIATES: Readonly<Record<string, ((value: bigint) => boolean) | undefined>> = {
  I: (value) => arithmeticImmediate(value) !== undefined,
  J: (value) => arithmeticImmediate(-value) !== undefined,
  K: (value) => encodeLogical(value, 32) !== undefined,
  L: (value) => encodeLogical(value, 64) !== undefined,
  M: (value) => moveSequence(value, 32).length === 1,
  N: (value) => moveSequence(value, 64).length === 1,
  Z: (value) => value === 0n,
};

export const INLINE_ASSEMBLY: InlineAssemblySupport = {
  classFor(constraint, type) {
    const bits = isWord(type) ? 32 : 64;
    return constraint === 'r' ? `GPR${bits}common` : constraint === 'w' ? `FPR${bits}` : undefined;
  },
  registerFor,
  acceptsImmediate: (constraint, value) => IMMEDIATES[constraint]?.(value),
};
