/** The `va_list` of System V, which walks one area of saved registers and then the stack. */
import { DOUBLE, I32, I64, PTR, type Type } from '../../model/type.ts';
import type { CallLayout } from '../abi.ts';
import { argumentArea, EXTRA_WORDS, type VaList } from '../variadics.ts';
import { SYSTEM_V } from './conventions.ts';

const alignment = 16;

/** Its fields are an offset for each kind of register, the next stack argument, and the save area. */
export function registerSaveList(fixed: CallLayout, hasVectors: boolean): VaList {
  const { integers, vectors } = SYSTEM_V;
  const words = integers.length - fixed.usedIntegerRegisters;
  const floats = hasVectors ? vectors - fixed.usedFloatRegisters : 0;
  const wordStart = 8 * fixed.usedIntegerRegisters;
  const floatStart = 8 * integers.length + 16 * fixed.usedFloatRegisters;
  const start = fixed.stackBytes % alignment;
  const savedWords = argumentArea(
    { first: 0, count: words },
    { start: wordStart, stride: 8, alignment },
  );
  const savedFloats = argumentArea(
    { first: EXTRA_WORDS, count: floats },
    { start: floatStart, stride: 16, alignment },
  );
  return {
    bytes: 24,
    types: [...new Array<Type>(EXTRA_WORDS).fill(I64), ...new Array<Type>(floats).fill(DOUBLE)],
    areas: [
      argumentArea({ first: words, count: EXTRA_WORDS - words }, { start, stride: 8, alignment }),
      { ...savedFloats, slots: [...savedWords.slots, ...savedFloats.slots] },
    ],
    fields: [
      { offset: 0, type: I32, value: wordStart },
      { offset: 4, type: I32, value: floatStart },
      { offset: 8, type: PTR, area: 0, value: start },
      { offset: 16, type: PTR, area: 1, value: 0 },
    ],
  };
}
