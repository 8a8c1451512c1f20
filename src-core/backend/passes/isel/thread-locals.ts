/** Chooses how thread-local data is found, by what the linker can know of it (ELF's TLS models). */
import { moduleFlag } from '../../../ir/attributes.ts';
import { argumentsOf } from '../../../ir/instructions.ts';
import {
  globalNamedBy,
  hasLocalLinkage,
  type GlobalValue,
  type Module,
} from '../../../ir/module.ts';
import type { Instr } from '../../../model/instr.ts';
import { required } from '../../../support/errors.ts';

export type ThreadLocalModel =
  /** It is in the executable, at an offset from the thread pointer that the linker fills in. */
  | 'local-exec'
  /** It is in a library that is loaded at the start, and the loader puts its offset in the GOT. */
  | 'initial-exec'
  /** It may be in a library that is loaded later, so the loader must be asked. */
  | 'dynamic';

export function threadLocalModel(module: Module, global: GlobalValue): ThreadLocalModel {
  const { threadLocalModel: stated, dsoLocal } = global;
  if (stated === 'localexec') return 'local-exec';
  const isLibrary = moduleFlag(module, 'PIC Level') && !moduleFlag(module, 'PIE Level');
  if (isLibrary) return stated === 'initialexec' ? 'initial-exec' : 'dynamic';
  const isLocal = dsoLocal || hasLocalLinkage(global);
  return isLocal ? 'local-exec' : 'initial-exec';
}

/** The variable that a call of `llvm.threadlocal.address` asks for. */
export function threadLocalOf(module: Module, call: Instr): GlobalValue {
  const name = globalNamedBy(argumentsOf(call)[0].constant) ?? '';
  return required(module.globals.get(name), 'thread-local variable');
}
