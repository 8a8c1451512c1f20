/** Atomic operations: by compare-and-exchange where the target selects that, or by the runtime. */
import { IR } from '../../../ir/opcodes.ts';
import type { InstrDetail } from '../../../model/detail.ts';
import { I1, I32, intType, structType, VOID, type Type } from '../../../model/type.ts';
import { unsupported } from '../../../support/errors.ts';
import { asInteger, reinterpret } from './bits.ts';
import type { Builder } from './builder.ts';
import { callIntrinsic, callRuntime } from './calls.ts';
import { buildLoop } from './control.ts';
import { load, store, temporary } from './memory.ts';
import { composite, operandOf, type Value } from './values.ts';

/** C's numbers for the orderings. */
const C_ORDERS: Readonly<Record<string, number>> = {
  unordered: 0,
  monotonic: 0,
  acquire: 2,
  release: 3,
  acq_rel: 4,
  seq_cst: 5,
};

const FETCH_OPERATIONS = ['add', 'sub', 'and', 'or', 'xor', 'nand'];

type Route = 'selected' | 'sync' | 'atomic';

export function isUnaligned(bits: number, { alignment }: InstrDetail): boolean {
  return alignment !== undefined && 8 * alignment < bits;
}

function atomicRoute(builder: Builder, type: Type, detail: InstrDetail): Route {
  const bits = builder.layout.bitsOf(type);
  if (bits > 128 || isUnaligned(bits, detail)) {
    throw unsupported(
      `an unaligned or oversized atomic access of ${type.text}`,
      'guard it with a lock',
      builder.line,
    );
  }
  if (bits <= builder.legality.atomicBits) return 'selected';
  return bits <= 64 ? builder.legality.runtime.atomics : 'atomic';
}

function sized(builder: Builder, name: string, type: Type): string {
  return `${name}_${builder.layout.storeSizeOf(type)}`;
}

function order(builder: Builder, ordering = 'seq_cst'): Value {
  return builder.int(I32, C_ORDERS[ordering]);
}

export function fence(builder: Builder): void {
  if (builder.context.target.selector.rules.fence)
    builder.effect(IR.fence, [], { ordering: 'seq_cst' });
  else callRuntime(builder, '__sync_synchronize', VOID, []);
}

export function atomicLoad(
  builder: Builder,
  type: Type,
  pointer: Value,
  detail: InstrDetail,
): Value {
  const bits = intType(builder.layout.bitsOf(type));
  const route = atomicRoute(builder, type, detail);
  const { word } = builder.shapes;
  let value: Value;
  if (route === 'selected') {
    value = builder.emit(IR.load, bits, [operandOf(pointer)], { ...detail, metadata: undefined });
  } else if (bits.bits === 2 * word.bits && builder.legality.selects('spillway.load.pair', word)) {
    const pair = callIntrinsic(
      builder,
      'spillway.load.pair',
      structType([word, word]),
      [pointer],
      [word],
    );
    const words = [0, 1].map((index) =>
      builder.emit(IR.extractvalue, word, [operandOf(pair)], { indexes: [index] }),
    );
    value = composite(bits, words);
    if (C_ORDERS[detail.ordering ?? 'seq_cst'] > 0) fence(builder);
  } else if (route === 'atomic') {
    value = callRuntime(builder, sized(builder, '__atomic_load', bits), bits, [
      pointer,
      order(builder, detail.ordering),
    ]);
  } else if (builder.shapes.isLegal(bits)) {
    value = builder.emit(IR.load, bits, [operandOf(pointer)], {
      alignment: detail.alignment,
      flags: ['volatile'],
    });
    if (C_ORDERS[detail.ordering ?? 'seq_cst'] > 0) fence(builder);
  } else {
    value = exchangeIfEqual(builder, pointer, builder.int(bits, 0), builder.int(bits, 0), detail);
  }
  return reinterpret(builder, value, type);
}

export function atomicStore(
  builder: Builder,
  stored: Value,
  pointer: Value,
  detail: InstrDetail,
): void {
  const value = asInteger(builder, stored);
  const route = atomicRoute(builder, value.type, detail);
  if (route === 'selected') {
    builder.effect(IR.store, [value, pointer].map(operandOf), { ...detail, metadata: undefined });
  } else if (route === 'atomic') {
    callRuntime(builder, sized(builder, '__atomic_store', value.type), VOID, [
      pointer,
      value,
      order(builder, detail.ordering),
    ]);
  } else if (value.operand) {
    if (C_ORDERS[detail.ordering ?? 'seq_cst'] > 0) fence(builder);
    store(builder, value, pointer, { alignment: detail.alignment, flags: ['volatile'] });
    if (detail.ordering === 'seq_cst') fence(builder);
  } else {
    readModifyWrite(builder, pointer, value, { ...detail, operation: 'xchg' });
  }
}

/** Gives the old value. */
function exchangeIfEqual(
  builder: Builder,
  pointer: Value,
  expected: Value,
  desired: Value,
  detail: InstrDetail,
): Value {
  const { type } = expected;
  const route = atomicRoute(builder, type, detail);
  if (route === 'selected')
    return callIntrinsic(builder, 'spillway.cmpxchg', type, [pointer, expected, desired], [type]);
  if (route === 'sync')
    return callRuntime(builder, sized(builder, '__sync_val_compare_and_swap', type), type, [
      pointer,
      expected,
      desired,
    ]);
  const slot = temporary(builder, type, builder.layout.storeSizeOf(type));
  store(builder, expected, slot, {});
  callRuntime(builder, sized(builder, '__atomic_compare_exchange', type), I1, [
    pointer,
    slot,
    desired,
    order(builder),
    order(builder),
  ]);
  return load(builder, type, slot, {});
}

export function compareAndExchange(
  builder: Builder,
  [pointer, expected, desired]: readonly Value[],
  detail: InstrDetail,
): Value {
  const wanted = asInteger(builder, expected);
  const old = exchangeIfEqual(builder, pointer, wanted, asInteger(builder, desired), detail);
  return composite(structType([expected.type, I1]), [
    reinterpret(builder, old, expected.type),
    builder.compare('eq', old, wanted),
  ]);
}

export function readModifyWrite(
  builder: Builder,
  pointer: Value,
  value: Value,
  detail: InstrDetail,
): Value {
  const { operation = 'xchg' } = detail;
  const route = atomicRoute(builder, value.type, detail);
  const bits = intType(builder.layout.bitsOf(value.type));
  if (route !== 'selected' && (operation === 'xchg' || FETCH_OPERATIONS.includes(operation))) {
    return reinterpret(
      builder,
      fetchByRuntime(builder, route, pointer, asInteger(builder, value), detail),
      value.type,
    );
  }
  // The first guess may be stale or torn: the exchange then fails, and gives the true value.
  const guess = load(builder, bits, pointer, { alignment: detail.alignment });
  const [old] = buildLoop(builder, [guess], ([expected]) => {
    const updated = modify(builder, operation, reinterpret(builder, expected, value.type), value);
    const seen = exchangeIfEqual(builder, pointer, expected, asInteger(builder, updated), detail);
    return { next: [seen], repeats: builder.compare('ne', seen, expected) };
  });
  return reinterpret(builder, old, value.type);
}

function fetchByRuntime(
  builder: Builder,
  route: Route,
  pointer: Value,
  value: Value,
  detail: InstrDetail,
): Value {
  const { operation, ordering } = detail;
  if (route === 'atomic') {
    const name = operation === 'xchg' ? '__atomic_exchange' : `__atomic_fetch_${operation}`;
    return callRuntime(builder, sized(builder, name, value.type), value.type, [
      pointer,
      value,
      order(builder, ordering),
    ]);
  }
  // Test-and-set only acquires.
  if (operation === 'xchg') fence(builder);
  const name = operation === 'xchg' ? '__sync_lock_test_and_set' : `__sync_fetch_and_${operation}`;
  return callRuntime(builder, sized(builder, name, value.type), value.type, [pointer, value]);
}

const MODIFYING_INTRINSICS: Readonly<Record<string, string | undefined>> = {
  max: 'smax',
  min: 'smin',
  umax: 'umax',
  umin: 'umin',
  fmax: 'maxnum',
  fmin: 'minnum',
  fmaximum: 'maximum',
  fminimum: 'minimum',
  fmaximumnum: 'maximumnum',
  fminimumnum: 'minimumnum',
  usub_sat: 'usub.sat',
};

function modify(builder: Builder, operation: string, old: Value, value: Value): Value {
  const intrinsic = MODIFYING_INTRINSICS[operation];
  if (intrinsic) return builder.intrinsic(intrinsic, old.type, [old, value]);
  switch (operation) {
    case 'xchg':
      return value;
    case 'nand':
      return builder.not(builder.binary('and', old, value));
    case 'uinc_wrap':
      return builder.select(
        builder.compare('uge', old, value),
        builder.int(old.type, 0),
        builder.binary('add', old, 1),
      );
    case 'udec_wrap': {
      const wraps = builder.binary(
        'or',
        builder.compare('eq', old, 0),
        builder.compare('ugt', old, value),
      );
      return builder.select(wraps, value, builder.binary('sub', old, 1));
    }
    case 'usub_cond':
      return builder.select(
        builder.compare('uge', old, value),
        builder.binary('sub', old, value),
        old,
      );
    default:
      return builder.binary(operation, old, value);
  }
}
