/** Gathers AArch64's selection rules and hooks, and says what it needs legalisation to remove. */
import type { Features } from '../../../isa/aarch64/features.ts';
import { LR } from '../../../isa/aarch64/names.ts';
import { classOf } from '../../../isa/aarch64/neon/shapes.ts';
import { W, X } from '../../../isa/aarch64/rows/shapes.ts';
import { def, RegFlag } from '../../../model/operand.ts';
import type { Type } from '../../../model/type.ts';
import type { Addressing, Legality, Selector } from '../../target/selection.ts';
import { ARITHMETIC_RULES } from './arithmetic.ts';
import { BITWISE_RULES, extend } from './bitwise.ts';
import { BRANCH_RULES } from './branches.ts';
import { CONDITIONAL_RULES } from './conditional.ts';
import { bypassesPlt, materialize } from './constants.ts';
import { FLOAT_INTRINSICS, FLOAT_RULES } from './float.ts';
import { INLINE_ASSEMBLY } from './inline-assembly.ts';
import { loadPlace, MEMORY_RULES, storePlace } from './memory.ts';
import { materializeVector } from './neon/constants.ts';
import { NEON_INTRINSIC_RULES } from './neon/intrinsics.ts';
import { shapeOfType, sizeOf } from './neon/registers.ts';
import { NEON, VECTOR_RULES } from './neon/rules.ts';
import { SYSTEM_RULES } from './system.ts';
import { THREAD_RULES } from './thread-locals.ts';
import { compute, emit, enlarge } from './values.ts';
import { saveVariadicRegisters, variadicRegisters } from './variadic.ts';

function classFor(type: Type): string {
  if (type.kind === 'float' || type.kind === 'vector') return classOf(shapeOfType(type));
  return type.kind === 'int' && type.bits <= 32 ? W.gpr : X.gpr;
}

export function createSelector({ hasFloat, hasSimd }: Features): Selector {
  return {
    rules: {
      ...ARITHMETIC_RULES,
      ...BITWISE_RULES,
      ...CONDITIONAL_RULES,
      ...BRANCH_RULES,
      ...MEMORY_RULES,
      ...FLOAT_RULES,
      ...SYSTEM_RULES,
      ...THREAD_RULES,
      ...(hasSimd ? NEON_INTRINSIC_RULES : {}),
    },
    vectorRules: hasSimd ? VECTOR_RULES : undefined,
    inlineAssembly: INLINE_ASSEMBLY,
    classFor,
    materialize: (context, to, value, type) =>
      type.kind === 'vector'
        ? materializeVector(context, to, value)
        : materialize(context, to, value, type),
    extend,
    narrowingIndex: (from, to) =>
      classFor(from) === X.gpr && classFor(to) === W.gpr ? 'sub_32' : '',
    load: loadPlace,
    store: storePlace,
    add: (context, left, right) => compute(context, 'ADDXrr', [left, right]),
    joinLanes(context, low, high) {
      const vector = enlarge(
        context,
        compute(context, 'FMOVXDr', [low]),
        'dsub',
        context.newRegister('FPR128'),
      );
      return compute(context, 'INSvi64gpr', [vector, 1, high]);
    },
    lane: (context, to, from, lane) => void emit(context, 'UMOVvi64', [to, from, lane]),
    enter: (context) => saveVariadicRegisters(context, hasFloat),
    variadicRegisters: (context) => variadicRegisters(context, hasFloat),
    callFrame: (context, edge, bytes) =>
      void emit(context, edge === 'begin' ? 'ADJCALLSTACKDOWN' : 'ADJCALLSTACKUP', [bytes, 0]),
    callsThroughRegister: ({ module }, _, callee) => bypassesPlt(module, callee),
    call(context, { callee, extraOperands, detail }) {
      const link = def(LR, RegFlag.Implicit | RegFlag.Dead);
      emit(context, callee.isReg ? 'BLR' : 'BL', [callee, ...extraOperands, link], detail);
    },
    tailCall(context, { callee, extraOperands, detail }) {
      emit(
        context,
        callee.isReg ? 'TCRETURNri' : 'TCRETURNdi',
        [callee, 0, ...extraOperands],
        detail,
      );
    },
    leave: (context, results) => void emit(context, 'RET_ReallyLR', results),
  };
}

const AT_ANY_TYPE = ['prefetch', 'thread.pointer', 'ubsantrap'];
const AT_ANY_WIDTH = ['sdiv', 'udiv', 'srem', 'urem'];
const AT_FULL_WIDTH = ['ctlz', 'cttz', 'bswap', 'bitreverse', 'fshl', 'fshr'];

const ADDRESSING: Addressing = {
  registers: 28,
  preserved: 10,
  shiftsForFree: true,
  pairs: true,
  reach: () => 255,
  scales: (type, scale) => scale === 1 || 8 * scale === sizeOf(shapeOfType(type)),
  writesBack: (_, step) => step >= -256 && step <= 255,
};

export function createLegality({ hasFloat, hasSimd, strictAlignment }: Features): Legality {
  return {
    registerBits: 64,
    floatTypes: hasFloat ? ['float', 'double'] : [],
    unalignedAccess: !strictAlignment,
    vectors: hasSimd ? NEON : undefined,
    addressing: ADDRESSING,
    runtime: { helpers: new Map(), longDouble: 'fp128', atomics: 'atomic' },
    atomicBits: 64,
    selects(operation, type) {
      if (AT_ANY_TYPE.includes(operation)) return true;
      if (type.kind === 'float')
        return (
          operation === 'fma' ||
          operation === 'fmuladd' ||
          Object.hasOwn(FLOAT_INTRINSICS, operation)
        );
      if (type.kind !== 'int') return false;
      if (operation === 'spillway.load.pair') return false;
      if (operation.startsWith('spillway.')) return type.bits === 64;
      if (AT_ANY_WIDTH.includes(operation) || (operation === 'bswap' && type.bits === 16))
        return true;
      const isFull = type.bits === 32 || type.bits === 64;
      return isFull && (AT_FULL_WIDTH.includes(operation) || (operation === 'ctpop' && hasSimd));
    },
  };
}
