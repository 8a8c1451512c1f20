/** The side tables of a machine function that MIR also has. */
import type { Constant } from '../model/constant.ts';
import type { BlockId } from '../model/block.ts';
import type { InstrId } from '../model/instr.ts';
import type { Func } from '../model/func.ts';
import type { VirtReg } from '../model/register.ts';
import { defineTable } from '../model/table.ts';

/** MIR's YAML, with every scalar as a string. */
export type YamlValue = string | readonly YamlValue[] | YamlRecord;
export interface YamlRecord {
  readonly [field: string]: YamlValue | undefined;
}

/** A stack object's part in a stack protector: the copy of the guard, or why it is kept near that. */
export type GuardRole = 'guard' | 'large-array' | 'small-array' | 'address-taken';

export interface FrameObject {
  /** A `fixed` object, such as an incoming argument, has its offset from the start. */
  readonly kind: 'local' | 'spill' | 'fixed' | 'variable-sized';
  readonly size: number;
  readonly alignment: number;
  /** From the stack pointer on entry. Frame lowering gives it to the objects that are not fixed. */
  readonly offset?: number;
  readonly name?: string;
  /** The `alloca` that it was selected from. */
  readonly alloca?: InstrId;
  readonly guardRole?: GuardRole;
  /** The callee-saved register that it holds. */
  readonly savedRegister?: string;
  /** Nothing writes it while the function runs. */
  readonly immutable?: boolean;
  /** The N of `%stack.N` or `%fixed-stack.N`, when that is not its key. */
  readonly number?: number;
  /** Its other fields, as MIR wrote them. */
  readonly extras?: YamlRecord;
}

/** The slot of a callee-saved register is of the same kind, but holds no spill. */
export function isSpillSlot(object: FrameObject | undefined): boolean {
  return object?.kind === 'spill' && !object.savedRegister;
}

export interface FrameInfo {
  readonly hasCalls?: boolean;
  readonly hasVariableSizedObjects?: boolean;
  readonly frameAddressTaken?: boolean;
  readonly returnAddressTaken?: boolean;
  readonly maxCallFrameSize?: number;
  /** Set by frame lowering. */
  readonly stackSize?: number;
  /** Where shrink wrapping has put the prologue and the epilogues. */
  readonly savePoints?: readonly BlockId[];
  readonly restorePoints?: readonly BlockId[];
  /** MIR has those as lists, as it does from LLVM 22 on. */
  readonly listsPoints?: boolean;
}

export interface PoolEntry {
  readonly constant: Constant;
  readonly alignment: number;
  /** The value as the input wrote it. */
  readonly text?: string;
  /** `text` was not understood, and `constant` is only a stand-in. */
  readonly opaque?: boolean;
  readonly extras?: YamlRecord;
}

export interface FunctionLiveIn {
  readonly register: string;
  readonly virtReg?: VirtReg;
}

export const FRAME_OBJECTS = defineTable<FrameObject>('frame-objects');
/** By frame object, where the probe reports them: the source variables that never leave it. */
export const FRAME_VARIABLES =
  defineTable<readonly { readonly name: string; readonly line: number }[]>('frame-variables');
/** At key 0. */
export const FRAME_INFO = defineTable<FrameInfo>('frame-info');
export const CONSTANT_POOL = defineTable<PoolEntry>('constant-pool');
export const JUMP_TABLES = defineTable<readonly BlockId[]>('jump-tables');
/** At key 0. */
export const FUNCTION_LIVE_INS = defineTable<readonly FunctionLiveIn[]>('function-live-ins');
/** By block: the names of the physical registers that are live into it. */
export const BLOCK_LIVE_INS = defineTable<readonly string[]>('block-live-ins');
/** By virtual register: the name of the physical register that it lives in. */
export const ASSIGNMENTS = defineTable<string>('assignments');
/** At key 0, for a function that was read from MIR: the fields that no other table holds. */
export const MIR_FIELDS = defineTable<YamlRecord>('mir-fields');
/** By block: its successors, where MIR left them out and an opaque instruction makes them a guess. */
export const GUESSED_SUCCESSORS = defineTable<readonly BlockId[]>('guessed-successors');
/** An instruction's number and operand, those that took their place, and a sub-register index. */
export const DEBUG_SUBSTITUTIONS = defineTable<readonly number[]>('debug-substitutions');
/** At key 0, for machine code that the probe has followed: the text of the IR that it came from. */
export const SELECTED_IR = defineTable<string>('selected-ir');

/** Whether it is machine code that the probe has followed. Its metadata has the module's numbers. */
export function isProbed(fn: Func): boolean {
  return fn.table(SELECTED_IR).get(0) !== undefined;
}
