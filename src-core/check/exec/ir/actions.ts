/** The meaning of the IR instructions that touch memory or call. */
import type { Attribute, Signature } from '../../../model/detail.ts';
import {
  argumentsOf,
  argumentTypes,
  calleeName,
  intrinsicName,
  signatureOf,
  unsignedConstant,
} from '../../../ir/instructions.ts';
import type { Instr } from '../../../model/instr.ts';
import { I32, PTR, VOID, type Type } from '../../../model/type.ts';
import { required } from '../../../support/errors.ts';
import { findLibraryFunction } from '../runtime/library/index.ts';
import { copyMemory, fillMemory, payForBytes } from '../runtime/memory.ts';
import { cannotExecute, undefinedBehaviour } from '../stop.ts';
import { buildValue, bitsOf, byteOf, partialByte, UNWRITTEN_BYTE } from '../values.ts';
import type { Cell, Scalar, Value } from '../values.ts';
import { checkSignature } from '../vocabulary/check.ts';
import { keeps, NO_PROMISES } from '../world/promises.ts';
import { plainAccess, type MemoryAccess } from '../world/world.ts';
import { assume } from './assumptions.ts';
import { ATOMIC_INSTRUCTIONS, orderingOf, pairLoad, strongestExchange } from './atomics.ts';
import { MASKED_INTRINSICS } from './masked.ts';
import { openValue } from './operations.ts';
import { partialBytes } from './partial-values.ts';
import { nothing, type Action, type Actions, type Site } from './site.ts';
import { startVariadics } from './variadics.ts';

function accessOf({ instr, program }: Site, type: Type): MemoryAccess {
  const alignment = instr.detail.alignment ?? program.layout.alignmentOf(type);
  const volatile = instr.hasFlag('volatile') ? 'yes' : 'no';
  // An unordered access may be forwarded, hoisted and dropped as a plain one may.
  const isAtomic = instr.detail.ordering !== undefined && instr.detail.ordering !== 'unordered';
  const atomicity = isAtomic ? { ordering: orderingOf(instr.detail) } : undefined;
  return { type, alignment, volatile, atomicity, source: instr };
}

function alloca({ instr, program: { layout }, fn }: Site): Action {
  const type = required(instr.detail.elementType, 'type of an alloca');
  const reg = required(instr.result, 'result of an alloca');
  const { name, inputNumber } = fn.register(reg);
  const alignment = instr.detail.alignment ?? layout.alignmentOf(type);
  const startsDead = fn.uses(reg).some((user) => intrinsicName(user) === 'lifetime.start');
  return (inputs, activation) => {
    const count =
      inputs.length === 0 ? 1n : (bitsOf(inputs[0]) ?? undefinedBehaviour('a size is undefined'));
    const size = Number(count) * layout.sizeOf(type);
    const pointer = activation.allocate(`%${name ?? inputNumber ?? reg}`, size, alignment);
    if (startsDead) activation.world.setLifetime(pointer, false);
    return pointer;
  };
}

function load(site: Site): Action {
  const access = accessOf(site, site.result);
  const promises = site.program.promises.ofResult(site.instr);
  return (inputs, activation) => {
    const { world } = activation;
    const cells = world.load(inputs[0] as Scalar, access);
    const value = site.codec.decode(cells, access.type, true);
    if (typeof value !== 'bigint' && promises.ranges.length === 0 && !promises.excludedClasses)
      activation.resultBytes = partialBytes(cells);
    if (promises.isBreakable && !keeps(promises, value, access.type, site.program.layout))
      return site.leavesOpen
        ? buildValue(site.program.layout, access.type, () => undefined)
        : value;
    if (promises !== NO_PROMISES) world.require(promises, value, access.type);
    return value;
  };
}

function store(site: Site): Action {
  const access = accessOf(site, site.inputs[0]);
  return ([value, at], { world, inputBytes }) =>
    void world.store(
      at as Scalar,
      inputBytes?.[0] ?? site.codec.encode(value, access.type),
      access,
    );
}

/** Compilers expand `memcmp` in ways that keep only the sign of its result. */
function usesMagnitude({ instr, fn }: Site): boolean {
  if (!/^(mem|b|strn?)cmp$/.test(calleeName(instr) ?? '') || instr.result === undefined)
    return false;
  const takesSign = ({ opcode, operands }: Instr): boolean =>
    /^[la]shr$/.test(opcode.name) && unsignedConstant(operands[2]) === 31n;
  return fn.uses(instr.result).some((user) => user.opcode.name !== 'icmp' && !takesSign(user));
}

function signBytes(cells: readonly Cell[]): Cell[] {
  const sign = partialByte(byteOf(cells[cells.length - 1]) & 0x80, 0x80);
  return cells.map((_, at) => (at === cells.length - 1 ? sign : UNWRITTEN_BYTE));
}

function checkCallee({ instr, program }: Site, declared: Signature): void {
  checkSignature(program.module, declared);
  // The module has the convention that LLVM's optimiser gave an internal function in the end.
  const isChanged = program.foreign && declared.convention === 'fastcc';
  if (declared.convention !== signatureOf(instr).convention && !isChanged)
    undefinedBehaviour('a call has another convention than its callee');
}

/** Without `noundef`, an argument that breaks `nonnull`, `align` or `range` is only poison. */
function passed(
  { program, leavesOpen }: Site,
  value: Value,
  type: Type,
  attributes: readonly Attribute[],
): Value {
  if (!leavesOpen || !program.foreign || attributes.length === 0) return value;
  const promises = program.promises.ofAttributes(attributes);
  const isBinding = promises.defined || promises.dereferenceable > 0;
  return isBinding || keeps(promises, value, type, program.layout) ? value : undefined;
}

/** The callee is the last input. */
export function call(site: Site): Action {
  const { instr, program, result } = site;
  const signature = signatureOf(instr);
  const isTail = instr.hasFlag('tail') || instr.hasFlag('musttail');
  const signOnly = usesMagnitude(site);
  const types = argumentTypes(signature);
  const fromLibrary = (value: Value): Value => {
    if (site.leavesOpen && signOnly && value !== 0n) return undefined;
    return result.kind === 'int' && typeof value === 'bigint'
      ? BigInt.asUintN(result.bits, value)
      : value;
  };
  const isListed = program.foreign && instr.detail.metadata?.some(({ kind }) => kind === 'callees');
  let checked: Signature | undefined;
  return (inputs, activation) => {
    const { world } = activation;
    const address = Number(bitsOf(inputs.at(-1)) ?? undefinedBehaviour('the callee is undefined'));
    const callee = program.callees.at(address);
    if (!program.space.isCallable(address)) undefinedBehaviour('it calls what is no function');
    if (site.leavesOpen && callee.declared && callee.declared !== checked)
      checkCallee(site, callee.declared);
    checked = callee.declared;
    if (isListed) world.doubt ??= 'the list of possible callees';
    const known = callee.libraryName && findLibraryFunction(callee.libraryName, types);
    if (known) return fromLibrary(known.run(world, inputs.slice(0, -1), types));
    if (callee.isKnownToOptimiser)
      world.doubt ??= `what the optimiser knows of ${program.space.describe(address)}`;
    const executed = site.callees?.run(site, address, signature, inputs, activation);
    if (executed) activation.resultBytes = partialBytes(executed);
    if (executed) return result === VOID ? undefined : program.codec.decode(executed, result);
    const given = program.callees
      .contract(callee, signature)
      .parameters.map(({ type, attributes, copiedBytes }, index) => {
        if (copiedBytes === undefined)
          return (
            (attributes.length === 0 ? activation.inputBytes?.[index] : undefined) ??
            program.codec.encode(passed(site, inputs[index], type, attributes), type)
          );
        const { alignment } = program.promises.ofAttributes(attributes);
        if (typeof inputs[index] === 'bigint')
          world.require({ ...NO_PROMISES, alignment }, inputs[index], type);
        return world.snapshot(inputs[index] as Scalar, payForBytes(world, copiedBytes));
      });
    const cells = world.call({ address, signature, arguments: given, isTail });
    if (result === VOID) return undefined;
    const value = program.codec.decode(cells, result);
    if (!(site.leavesOpen && callee.helper && signOnly && value !== 0n)) return value;
    if (program.foreign && value !== undefined) activation.resultBytes = signBytes(cells);
    return undefined;
  };
}

function lifetime(live: boolean): () => Action {
  return () =>
    (inputs, { world }) => {
      const pointer = inputs.at(-1);
      world.setLifetime(pointer as Scalar, live);
      return undefined;
    };
}

/** A back end uses wide accesses on the word of a memory intrinsic's `align` attributes. */
function withAlignments({ instr, program }: Site, action: Action): Action {
  const promised = signatureOf(instr).parameterAttributes.map((attributes) => ({
    ...NO_PROMISES,
    alignment: program.promises.ofAttributes(attributes).alignment,
  }));
  return (inputs, activation) => {
    if (inputs[2] !== 0n) {
      promised.forEach((promises, index) => activation.world.require(promises, inputs[index], PTR));
    }
    return action(inputs, activation);
  };
}

const copy =
  (mayOverlap: boolean) =>
  (site: Site): Action =>
    withAlignments(site, (inputs, { world }) => void copyMemory(world, inputs, mayOverlap));
const fill = (site: Site): Action =>
  withAlignments(site, ([to, byte, length], { world }) => void fillMemory(world, to, byte, length));
const trap =
  (): Action =>
  (_, { world }) =>
    world.trap();
const anyValue = (site: Site): Action => {
  const value = site.result === VOID ? undefined : openValue(site, site.result);
  return () => value;
};
/** Machine code walks the callers' frames, which are not modelled. */
const ownFrame = (site: Site): Action =>
  unsignedConstant(argumentsOf(site.instr)[0]) === 0n
    ? anyValue(site)
    : cannotExecute("a look at a caller's frame");

/** An entry of the table is the distance from the table's start. */
const relativeLoad =
  ({ program: { layout } }: Site): Action =>
  ([table, offset], { world }) => {
    const [start, index] = [bitsOf(table), bitsOf(offset)];
    if (start === undefined || index === undefined) undefinedBehaviour('a table is undefined');
    const distance = bitsOf(world.read(start + index, plainAccess(I32)));
    return distance === undefined
      ? undefined
      : BigInt.asUintN(layout.pointerBits, start + BigInt.asIntN(32, distance));
  };

export const INTRINSIC_ACTIONS: Actions = {
  'load.relative': relativeLoad,
  memcpy: copy(false),
  'memcpy.inline': copy(false),
  memmove: copy(true),
  memset: fill,
  'memset.inline': fill,
  ...MASKED_INTRINSICS,
  'lifetime.start': lifetime(true),
  'lifetime.end': lifetime(false),
  assume,
  trap,
  ubsantrap: trap,
  debugtrap: trap,
  'spillway.cmpxchg': strongestExchange,
  'spillway.load.pair': pairLoad,
  stackguard:
    ({ program }) =>
    (_, { world }) =>
      world.read(program.stackGuard, plainAccess(PTR)),
  stackprotector:
    () =>
    ([guard, slot], { world }) =>
      void world.write(slot as Scalar, guard, plainAccess(PTR)),
  // With one type to catch, that is the exception's. With several, the exception has none of them.
  'eh.typeid.for': () => () => 1n,
  'fake.use': nothing,
  pseudoprobe: nothing,
  'var.annotation': nothing,
  'experimental.noalias.scope.decl':
    ({ instr }) =>
    (_, { world }) =>
      void world.audit?.renewScopes(argumentsOf(instr)[0].text.replace(/^metadata /, '')),
  prefetch: nothing,
  donothing: nothing,
  sideeffect: nothing,
  stackrestore: nothing,
  va_start:
    ({ variadics = cannotExecute('llvm.va_start under this convention') }) =>
    ([list], activation) =>
      void startVariadics(activation, list as Scalar, variadics),
  va_copy:
    ({ variadics = cannotExecute('llvm.va_copy outside a variadic function') }) =>
    ([to, from], { world }) =>
      void world.copy(to as Scalar, from as Scalar, variadics.bytes),
  va_end: nothing,
  stacksave: anyValue,
  'is.constant': anyValue,
  objectsize: anyValue,
  frameaddress: ownFrame,
  returnaddress: ownFrame,
};

export const INSTRUCTION_ACTIONS: Actions = {
  alloca,
  load,
  store,
  landingpad:
    ({ selector }) =>
    (_, { world }) => [world.exception, selector],
  resume:
    () =>
    ([pad], { world }) =>
      world.resume((pad as readonly Scalar[] | undefined)?.[0]),
  ...ATOMIC_INSTRUCTIONS,
};
