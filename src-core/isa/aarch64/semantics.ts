/** AArch64: its description and semantics, put together for one subtarget. */
import { alignTo } from '../../support/bits.ts';
import { functionAttribute } from '../../ir/attributes.ts';
import type { DataLayout } from '../../ir/data-layout.ts';
import { functionHeader } from '../../ir/module.ts';
import { words } from '../../ir/parser/keywords.ts';
import { throughRegister } from '../calls.ts';
import { NZCV_FLAGS } from '../condition-flags.ts';
import { RegisterStorage } from '../register-storage.ts';
import { pointerList } from '../variadics.ts';
import { AARCH64_HELPERS, AARCH64_INTRINSICS } from './runtime.ts';
import { splitList } from './variadics.ts';
import { machineWith } from '../../machine/machine.ts';
import type { SubtargetRequest } from '../../machine/subtarget.ts';
import { physReg, physRegName, type PhysReg } from '../../model/register.ts';
import type { InstructionSet, Semantics } from '../semantics.ts';
import { createAbi, STACK_ALIGNMENT } from './abi.ts';
import { featuresOf } from './features.ts';
import { CALLEE_SAVED, reservedRegisters } from './frame-policy.ts';
import { LR, numbered, viewAs, XZR } from './names.ts';
import { opcodeTable } from './opcodes.ts';
import { AARCH64_REGISTERS } from './registers.ts';

const DATA_LAYOUT =
  'e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32';

/** The parts of an address, and the tables that lead to one. No row asks where a linker puts things. */
const OPERAND_FLAGS = words(
  'aarch64-page aarch64-pageoff aarch64-nc aarch64-got aarch64-g0 aarch64-g1 aarch64-g2 aarch64-g3 ' +
    'aarch64-dllimport aarch64-coffstub aarch64-tls aarch64-hi12',
);
const SHADOW_STACK_POINTER = numbered('x', 18);

/** A write to a narrow view of a register zeroes the rest of it. */
function widestView(reg: PhysReg): PhysReg {
  const name = physRegName(reg);
  return name.startsWith('w') ? viewAs('x', reg) : physReg(name.replace(/[bhsd](?=\d)/g, 'q'));
}

function dataLayoutOf(triple: string): string {
  const layout = /^aarch64_be/.test(triple) ? DATA_LAYOUT.replace('e', 'E') : DATA_LAYOUT;
  return /^\w+_32\b|ilp32/.test(triple) ? `${layout}-p:32:32` : layout;
}

function obstacle({ triple, features }: SubtargetRequest, layout: DataLayout): string | undefined {
  if (layout.pointerBits !== 64) return 'AArch64 code with 32-bit pointers';
  if (triple.startsWith('arm64ec')) return 'Arm64EC code';
  const saved = features.find((feature) => feature.startsWith('+call-saved-'));
  return saved && `code with the feature ${saved}`;
}

function keptUnder(mask: string): PhysReg[] {
  return AARCH64_REGISTERS.listedIn(mask).filter((reg) => reg !== XZR);
}

function create(request: SubtargetRequest): Semantics {
  const features = featuresOf(request);
  const fixed = features.reserved.map((number) => physRegName(numbered('x', number)));
  const roles = {
    stackPointer: 'sp',
    linkRegister: 'lr',
    flags: 'nzcv',
    constant: ['wzr', 'xzr', 'fpcr'],
    reserved: ['fp', 'x19', ...fixed],
    calleeSaved: CALLEE_SAVED.map(physRegName),
  };
  const abi = createAbi(features);
  return {
    ...machineWith({ name: 'AArch64', roles, copySize: 4 }, AARCH64_REGISTERS, opcodeTable()),
    triple: request.triple,
    dataLayout: dataLayoutOf(request.triple),
    storage: new RegisterStorage(AARCH64_REGISTERS, widestView),
    flags: NZCV_FLAGS,
    calls: throughRegister(LR),
    abi,
    jumpTables: { entryBytes: 4, isRelative: true },
    operandFlags: OPERAND_FLAGS,
    plainOrdering: { load: 'monotonic', store: 'monotonic' },
    helpers: AARCH64_HELPERS,
    intrinsics: AARCH64_INTRINSICS,
    vaList(signature, layout) {
      // What reads the list knows only the C convention.
      const fixed = abi.layOut({ ...signature, convention: 'ccc' }, layout);
      if (features.platform === 'standard') return splitList(fixed, features.hasFloat);
      const inRegisters = features.platform === 'windows' ? 8 * fixed.usedIntegerRegisters : 0;
      return pointerList(layout, inRegisters + alignTo(fixed.stackBytes, 8), STACK_ALIGNMENT);
    },
    platformPointers: (module, fn) =>
      functionAttribute(module, fn, 'shadowcallstack') ? [SHADOW_STACK_POINTER] : [],
    obstacle: (layout) => obstacle(request, layout),
    findsThreadLocals: features.platform === 'standard',
    strictAlignment: features.strictAlignment,
    calleeSavedRegisters(fn, module) {
      const convention = functionHeader(module, fn.name)?.signature.convention;
      const mask = features.preserving.get(convention ?? 'ccc');
      return mask ? keptUnder(mask) : CALLEE_SAVED;
    },
    reservedRegisters: (fn, module) => reservedRegisters(fn, module, features.reserved),
  };
}

export const AARCH64: InstructionSet = {
  reads: (triple) => /^(aarch64|arm64)/.test(triple),
  create,
};
