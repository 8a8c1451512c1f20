/** x86-64: its description and semantics, put together for one subtarget. */
import { functionAttribute } from '../../ir/attributes.ts';
import { functionHeader, type Module } from '../../ir/module.ts';
import { machineWith } from '../../machine/machine.ts';
import type { SubtargetRequest } from '../../machine/subtarget.ts';
import { physRegName, type PhysReg } from '../../model/register.ts';
import { throughStack } from '../calls.ts';
import { RegisterStorage } from '../register-storage.ts';
import { HALF_AS_INTEGER } from '../runtime.ts';
import type { InstructionSet, Semantics } from '../semantics.ts';
import { pointerList } from '../variadics.ts';
import { createAbi } from './abi.ts';
import {
  conventionOf,
  PRESERVE_MOST,
  PRESERVE_NONE,
  SYSTEM_V,
  WINDOWS,
  type Convention,
} from './conventions.ts';
import { featuresOf, type Features } from './features.ts';
import { X86_FLAGS } from './flags.ts';
import { intrinsicTable } from './intrinsics.ts';
import { passesHalfAsInteger } from './items.ts';
import { RAX, RSP } from './names.ts';
import { opcodeTable } from './opcodes.ts';
import { UNCHANGING, X86_REGISTERS } from './registers.ts';
import { addressOf, OPERAND_FLAGS } from './rows/address.ts';
import { registerSaveList } from './variadics.ts';

const DATA_LAYOUT =
  'e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128';

/**
 * A write of 32 bits zeroes the upper half, and a narrower one keeps the rest. A write to an XMM
 * register zeroes the upper half too. That is true only of AVX's encodings, but code that can see
 * the upper half uses no others.
 */
function zeroExtendsInto(reg: PhysReg): PhysReg | undefined {
  const bits = X86_REGISTERS.bitsOf(reg);
  if (bits !== 32 && bits !== 128) return undefined;
  return X86_REGISTERS.aliasesOf(reg).find((other) => X86_REGISTERS.bitsOf(other) === 2 * bits);
}

/** Releases differ in whether `rax` is kept, or gives back the address of a result in memory. */
function calleeSaved({ mask }: Convention = SYSTEM_V): PhysReg[] {
  return X86_REGISTERS.listedIn(mask).filter((reg) => reg !== RAX);
}

/** A function without caller-saved registers keeps at least as many as under `preserve_mostcc`. */
function ownConvention(features: Features, module: Module, fn: string): Convention | undefined {
  return functionAttribute(module, fn, 'no_caller_saved_registers')
    ? PRESERVE_MOST
    : conventionOf(features, functionHeader(module, fn)?.signature.convention);
}

function create(request: SubtargetRequest): Semantics {
  const features = featuresOf(request);
  const roles = {
    stackPointer: 'rsp',
    flags: 'eflags',
    reserved: UNCHANGING.map((name) => name.toLowerCase()),
    calleeSaved: calleeSaved(conventionOf(features)).map(physRegName),
  };
  const abi = createAbi(features);
  const hasShortPointers = request.triple.endsWith('x32');
  return {
    ...machineWith({ name: 'X86', roles, copySize: 3 }, X86_REGISTERS, opcodeTable()),
    triple: request.triple,
    dataLayout: hasShortPointers ? `${DATA_LAYOUT}-p:32:32` : DATA_LAYOUT,
    storage: new RegisterStorage(X86_REGISTERS, zeroExtendsInto),
    flags: X86_FLAGS,
    calls: throughStack(RSP, 8),
    abi,
    jumpTables: { entryBytes: 4, isRelative: true, addressBytes: 8 },
    operandFlags: OPERAND_FLAGS,
    plainOrdering: { load: 'seq_cst', store: 'release' },
    helpers: new Map(passesHalfAsInteger(features) ? HALF_AS_INTEGER : []),
    intrinsics: intrinsicTable(),
    strictAlignment: false,
    findsThreadLocals: true,
    assemblyAddress: addressOf,
    vaList(signature, layout) {
      const convention = conventionOf(features, signature.convention);
      // What reads the list knows only the C convention.
      const asRead = convention === PRESERVE_NONE ? { ...signature, convention: 'ccc' } : signature;
      const fixed = abi.layOut(asRead, layout);
      if (convention !== WINDOWS) return registerSaveList(fixed, features.vectorBits !== 0);
      return pointerList(
        layout,
        8 * fixed.usedIntegerRegisters + fixed.stackBytes,
        abi.stackAlignment,
      );
    },
    platformPointers: () => [],
    obstacle: ({ pointerBits }) =>
      pointerBits === 64 ? undefined : 'x86-64 code with 32-bit pointers',
    calleeSavedRegisters: (fn, module) => calleeSaved(ownConvention(features, module, fn.name)),
  };
}

export const X86: InstructionSet = {
  reads: (triple) => /^(x86_64|amd64)/.test(triple),
  create,
};
