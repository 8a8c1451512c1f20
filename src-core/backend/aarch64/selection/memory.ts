/** Rules for loads, stores and atomics, and the choice of their addressing modes. */
import { argumentsOf, unsignedConstant } from '../../../ir/instructions.ts';
import { IR } from '../../../ir/opcodes.ts';
import { arithmeticImmediate, encodeLogical } from '../../../isa/aarch64/immediates.ts';
import {
  accessForms,
  formForOffset,
  type AccessForm,
} from '../../../isa/aarch64/rows/access-forms.ts';
import { W, widthFor, X, type Width } from '../../../isa/aarch64/rows/shapes.ts';
import { ATOMIC_SIZES } from '../../../isa/aarch64/rows/system.ts';
import type { OperandArgument } from '../../../mir/build.ts';
import { GENERIC } from '../../../mir/opcodes.ts';
import type { Instr } from '../../../model/instr.ts';
import { def, RegFlag, use, type Operand } from '../../../model/operand.ts';
import type { Reg, VirtReg } from '../../../model/register.ts';
import type { Type } from '../../../model/type.ts';
import { missing, required } from '../../../support/errors.ts';
import type { Address, MemoryPlace } from '../../target/selection.ts';
import { addIndex, addOffset } from './arithmetic.ts';
import { extensionOf, withoutLeftShift } from './operands.ts';
import {
  always,
  compute,
  constantRegister,
  emit,
  foldableAs,
  rule,
  source,
  useAs,
  type Context,
  type Rules,
} from './values.ts';

/** An opcode, and its operands from the base on. */
type Addressing = [name: string, args: OperandArgument[]];

const MOST_INDEXED_USERS = 4;
const INTEGER_SUFFIXES = ['BB', 'HH', 'W', 'X'];
const FLOAT_SUFFIXES = ['B', 'H', 'S', 'D', 'Q'];

export function scaledForm(name: string): AccessForm {
  return accessForms().get(`${name}ui`) ?? missing(`access ${name}`);
}

/** By verb, then by the logarithm of the size. */
const SCALED_NAMES = {
  integer: { LDR: scaledNames('LDR', INTEGER_SUFFIXES), STR: scaledNames('STR', INTEGER_SUFFIXES) },
  float: { LDR: scaledNames('LDR', FLOAT_SUFFIXES), STR: scaledNames('STR', FLOAT_SUFFIXES) },
};

function scaledNames(verb: string, suffixes: readonly string[]): string[] {
  return suffixes.map((suffix) => `${verb}${suffix}ui`);
}

function formFor(context: Context, verb: 'LDR' | 'STR', type: Type, asInteger = false): AccessForm {
  const isFloat = (type.kind === 'float' || type.kind === 'vector') && !asInteger;
  const names = (isFloat ? SCALED_NAMES.float : SCALED_NAMES.integer)[verb];
  const name = names[Math.log2(context.layout.storeSizeOf(type))];
  return accessForms().get(name) ?? missing(`${verb} of ${type.text}`);
}

function indexedName({ siblings }: AccessForm, mode: 'roW' | 'roX'): string {
  return required(siblings[mode], 'indexed form').name;
}

/** `base` is a frame index or a register. */
export function atOffset(
  context: Context,
  form: AccessForm,
  base: Operand,
  offset: number,
): Addressing {
  const direct = formForOffset(form, offset);
  if (direct) return [direct.name, [base, offset / direct.scale]];
  const rest = offset > 0 && formForOffset(form, offset % 0x1000) ? offset % 0x1000 : 0;
  const immediate = arithmeticImmediate(Math.abs(offset - rest));
  const reg = base.isReg ? base.reg : context.use(base);
  if (!immediate)
    return [indexedName(form, 'roX'), [reg, constantRegister(context, offset, X), 0, 0]];
  return atOffset(
    context,
    form,
    use(compute(context, offset < 0 ? 'SUBXri' : 'ADDXri', [reg, ...immediate])),
    rest,
  );
}

export function baseOperand(context: Context, base: Operand): Operand {
  return base.kind === 'frame' ? base : use(context.use(base));
}

function baseWithOffset(context: Context, address: Address): VirtReg {
  if (address.offset === 0) return context.use(address.base);
  const sum = context.newRegister(X.gpr);
  addOffset(context, sum, address);
  return sum;
}

/** The register-offset modes scale an index by the size of the access, or not at all. */
function indexed(
  context: Context,
  form: AccessForm,
  address: Address,
  index: Operand,
): Addressing | undefined {
  const scale = Math.log2(form.transfer.bytes);
  const [unshifted, more] = withoutLeftShift(context, index);
  const [value, shift] =
    address.shift + more === scale ? [unshifted, scale] : [index, address.shift];
  const offsetIsFree =
    address.offset === 0 || address.base.kind === 'frame' || address.base.kind === 'global';
  if (!offsetIsFree || (shift !== 0 && shift !== scale)) return undefined;
  const base = baseWithOffset(context, address);
  const extension = extensionOf(context, value);
  if (extension?.bits !== 32)
    return [indexedName(form, 'roX'), [base, context.use(value), 0, Number(shift > 0)]];
  return [
    indexedName(form, 'roW'),
    [base, useAs(context, extension.value, W), Number(extension.signed), Number(shift > 0)],
  ];
}

/** Whether a pointer need never be in a register, as its users can all add its index themselves. */
function isOnlyAccessed({ fn }: Context, pointer: Operand): boolean {
  const users = pointer.isVirtual ? fn.uses(pointer.virtReg) : [];
  const accesses = ({ opcode, operands }: Instr): boolean =>
    opcode === IR.load ||
    (opcode === IR.store && !(operands[0].isVirtual && operands[0].reg === pointer.reg));
  return users.length <= MOST_INDEXED_USERS && users.every(accesses);
}

function addressing(context: Context, form: AccessForm, pointer: Operand): Addressing {
  const plain = context.address(pointer);
  const full =
    plain.offset === 0 && isOnlyAccessed(context, pointer) ? context.address(pointer, true) : plain;
  const viaIndex = full.index && indexed(context, form, full, full.index);
  if (viaIndex) return viaIndex;
  if (
    full.index &&
    formForOffset(form, full.offset) &&
    foldableAs(context, pointer, 'getelementptr')
  ) {
    const sum = context.newRegister(X.gpr);
    addIndex(context, sum, context.use(full.base), full.index, full.shift);
    return atOffset(context, form, use(sum), full.offset);
  }
  // A pointer that is computed anyway is better than computing part of it again.
  if (
    !formForOffset(form, plain.offset) &&
    pointer.isVirtual &&
    context.fn.uses(pointer.virtReg).length > 1
  ) {
    return atOffset(context, form, use(context.use(pointer)), 0);
  }
  return atOffset(context, form, baseOperand(context, plain.base), plain.offset);
}

function access(context: Context, instr: Instr, form: AccessForm, data: Reg): true {
  const [name, args] = addressing(context, form, instr.operands[1]);
  return emit(context, name, [data, ...args], context.accessDetail(instr));
}

/** Loads `to` sign-extended, if `from` is a load that nothing else needs. */
export function loadSigned(context: Context, to: VirtReg, from: VirtReg, width: Width): boolean {
  const load = foldableAs(context, use(from), 'load');
  const size =
    load && { 8: `B${width.letter}`, 16: `H${width.letter}`, 32: 'W' }[context.bitsOf(use(from))];
  return (
    load !== undefined && size !== undefined && access(context, load, scaledForm(`LDRS${size}`), to)
  );
}

function storedValue(context: Context, value: Operand): Reg {
  const { constant } = value;
  const bits = context.bitsOf(value);
  if (constant?.kind === 'float') {
    return constant.bits === 0n
      ? widthFor(bits).zero
      : constantRegister(context, constant.bits, widthFor(bits));
  }
  return bits % 8 === 0 || unsignedConstant(value) === 0n
    ? source(context, value)
    : context.useExtended(value, 'zero');
}

export function loadPlace(
  context: Context,
  to: VirtReg,
  type: Type,
  { base, offset, memory }: MemoryPlace,
): void {
  const [name, args] = atOffset(context, formFor(context, 'LDR', type), base, offset);
  emit(context, name, [to, ...args], { memory: [memory] });
}

export function storePlace(
  context: Context,
  from: VirtReg,
  type: Type,
  { base, offset, memory }: MemoryPlace,
): void {
  const value =
    type.text === 'i1'
      ? compute(context, 'ANDWri', [from, required(encodeLogical(1n, 32), 'mask')])
      : from;
  const [name, args] = atOffset(context, formFor(context, 'STR', type), base, offset);
  emit(context, name, [value, ...args], { memory: [memory] });
}

function isOrdered({ detail: { ordering } }: Instr): boolean {
  return ordering !== undefined && ordering !== 'monotonic' && ordering !== 'unordered';
}

const acquiringLoad = rule('load-acquire', (context, instr) => {
  if (!isOrdered(instr)) return false;
  const [result, pointer] = instr.operands;
  const type = context.fn.typeOf(result);
  const name = `LDAR${ATOMIC_SIZES[Math.log2(context.layout.storeSizeOf(type))]}`;
  const detail = context.accessDetail(instr);
  if (type.kind !== 'float')
    return emit(context, name, [context.result(instr), context.use(pointer)], detail);
  context.copy(context.result(instr), compute(context, name, [context.use(pointer)], detail));
  return true;
});

const releasingStore = rule('store-release', (context, instr) => {
  if (!isOrdered(instr)) return false;
  const [value, pointer] = instr.operands;
  const name = `STLR${ATOMIC_SIZES[Math.log2(context.layout.storeSizeOf(context.fn.typeOf(value)))]}`;
  return emit(
    context,
    name,
    [storedValue(context, value), context.use(pointer)],
    context.accessDetail(instr),
  );
});

const BARRIER_INNER_LOADS = 9;
const BARRIER_INNER = 11;

export const MEMORY_RULES: Rules = {
  load: [
    acquiringLoad,
    always('load', (context, instr) =>
      access(
        context,
        instr,
        formFor(context, 'LDR', context.fn.typeOf(instr.operands[0])),
        context.result(instr),
      ),
    ),
  ],
  store: [
    releasingStore,
    always('store', (context, instr) => {
      const [value] = instr.operands;
      const form = formFor(
        context,
        'STR',
        context.fn.typeOf(value),
        value.constant?.kind === 'float',
      );
      access(context, instr, form, storedValue(context, value));
    }),
  ],
  fence: [
    always('memory-barrier', (context, { detail }) => {
      if (detail.syncScope?.includes('singlethread')) context.emit(GENERIC.MEMBARRIER, []);
      else
        emit(context, 'DMB', [detail.ordering === 'acquire' ? BARRIER_INNER_LOADS : BARRIER_INNER]);
    }),
  ],
  'spillway.cmpxchg': [
    always('compare-and-swap-loop', (context, instr) => {
      const values = argumentsOf(instr);
      const status = def(context.newRegister(W.gpr), RegFlag.Dead);
      const args = [context.result(instr), status, ...values.map((value) => context.use(value))];
      emit(context, `CMP_SWAP_${context.bitsOf(values[1])}`, args, context.accessDetail(instr));
    }),
  ],
};
