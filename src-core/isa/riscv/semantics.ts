/** RV64: its description and semantics, put together for one subtarget. */
import { functionAttribute } from '../../ir/attributes.ts';
import type { DataLayout } from '../../ir/data-layout.ts';
import { machineWith } from '../../machine/machine.ts';
import type { SubtargetRequest } from '../../machine/subtarget.ts';
import type { Func } from '../../model/func.ts';
import { physRegName, type PhysReg } from '../../model/register.ts';
import { throughRegister } from '../calls.ts';
import { RegisterStorage } from '../register-storage.ts';
import { HALF_AS_INTEGER, THREAD_LOCAL_LOOKUP } from '../runtime.ts';
import type { InstructionSet, JumpTableLayout, Semantics } from '../semantics.ts';
import { pointerList } from '../variadics.ts';
import { createAbi, STACK_ALIGNMENT } from './abi.ts';
import { OPERAND_FLAGS } from './addresses.ts';
import { featuresOf, type Features } from './features.ts';
import { RISCV_INTRINSICS } from './intrinsics.ts';
import { opcodeTable } from './opcodes.ts';
import { f, FRM, RA, RISCV_REGISTERS, SAVED_NUMBERS, x } from './registers.ts';
import { ROUNDINGS } from './rows/float.ts';
import { addressAt } from './rows/shapes.ts';

const DATA_LAYOUT = 'e-m:e-p:64:64-i64:64-i128:128-n32:64-S128';
/** They change the registers, or how memory is ordered. */
const UNKNOWN_FEATURES = ['e', 'zfinx', 'zdinx', 'zhinx', 'zhinxmin', 'ztso', 'experimental-ztso'];
/** From this release on, a helper takes a `half` as any other function does. */
const FIRST_WITH_HALF_HELPERS = 17;

function widestView(reg: PhysReg): PhysReg | undefined {
  const number = /^f(\d+)_/.exec(physRegName(reg))?.[1];
  return number === undefined ? undefined : f(Number(number), 'd');
}

/** LLVM 17 moved it from x18, which had to be reserved for it, to `gp`. */
function shadowStackPointers(features: Features): PhysReg[] {
  return features.has('reserve-x18') ? [x(3), x(18)] : [x(3)];
}

function calleeSaved({ abiFloatBits, isAbiKnown }: Features): PhysReg[] {
  const floats = abiFloatBits > 0 && isAbiKnown ? SAVED_NUMBERS : [];
  const view = abiFloatBits === 64 ? 'd' : 'f';
  return [RA, ...SAVED_NUMBERS.map(x), ...floats.map((number) => f(number, view))];
}

/** It depends on the code model and the relocation model, which only the code itself shows. */
function jumpTableLayout(fn: Func): JumpTableLayout {
  const isAbsolute = fn
    .instrs()
    .some(({ operands }) =>
      operands.some(({ kind, modifier }) => kind === 'jump-table' && modifier === 'riscv-hi'),
    );
  return { entryBytes: 4, isRelative: !isAbsolute, addressBytes: 8 };
}

function obstacle(
  { abi }: SubtargetRequest,
  features: Features,
  layout: DataLayout,
): string | undefined {
  if (layout.pointerBits !== 64) return 'RV64 code with 32-bit pointers';
  if (abi?.endsWith('e')) return `code for the ABI ${abi}`;
  const unknown = UNKNOWN_FEATURES.find((name) => features.has(name));
  return unknown && `code with the feature +${unknown}`;
}

function create(request: SubtargetRequest): Semantics {
  const features = featuresOf(request);
  const fixed = [...Array(32).keys()].filter((number) => features.has(`reserve-x${number}`));
  const roles = {
    stackPointer: 'x2',
    linkRegister: 'x1',
    constant: ['x0'],
    reserved: [...[3, 4, 8, 9, ...fixed].map((number) => `x${number}`), 'frm', 'fflags'],
    calleeSaved: calleeSaved(features).map(physRegName),
  };
  const abi = createAbi(features);
  const hasOldHelpers = (request.release ?? Infinity) < FIRST_WITH_HALF_HELPERS;
  const opcodes = opcodeTable(request.release);
  return {
    ...machineWith({ name: 'RISCV', roles, copySize: 4 }, RISCV_REGISTERS, opcodes),
    triple: request.triple,
    dataLayout: DATA_LAYOUT,
    storage: new RegisterStorage(RISCV_REGISTERS, widestView),
    flags: undefined,
    roundingControl: { register: FRM, initial: 0n, shift: 0, modes: ROUNDINGS },
    calls: throughRegister(RA),
    abi,
    jumpTables: jumpTableLayout,
    operandFlags: OPERAND_FLAGS,
    plainOrdering: { load: 'monotonic', store: 'monotonic' },
    fencesAheadOfLoads: true,
    helpers: new Map([THREAD_LOCAL_LOOKUP, ...(hasOldHelpers ? HALF_AS_INTEGER : [])]),
    findsThreadLocals: true,
    assemblyAddress: addressAt,
    intrinsics: RISCV_INTRINSICS,
    strictAlignment: false,
    vaList(signature, layout) {
      const { usedIntegerRegisters, stackBytes } = abi.layOut(signature, layout);
      return pointerList(layout, 8 * usedIntegerRegisters + stackBytes, STACK_ALIGNMENT);
    },
    platformPointers: (module, fn) =>
      functionAttribute(module, fn, 'shadowcallstack') ? shadowStackPointers(features) : [],
    obstacle: (layout) => obstacle(request, features, layout),
  };
}

export const RISCV: InstructionSet = { reads: (triple) => /^riscv64(-|$)/.test(triple), create };
