/**
 * Builds a row from a destination, some sources and a function of their values. Most x86 opcodes are
 * one operation in many such forms, so a family writes the operation once and lists the forms:
 *
 *     ADD32rr   inPlace(DWORD), register(DWORD)
 *     ADD32rm   inPlace(DWORD), memory(DWORD)
 *     ADD32mi   updated(DWORD), immediate(32)
 */
import type { Cpu } from '../../../model/cpu.ts';
import { Trait, type OpcodeRow, type OperandSpec } from '../../../model/opcode.ts';
import type { PhysReg } from '../../../model/register.ts';
import { EFLAGS } from '../names.ts';
import { ADDRESS, load, relocated, store, type AccessShape } from './address.ts';

const { asIntN, asUintN } = BigInt;

export type { Define } from '../../rows.ts';

/** A register class, and how many bits of a member an instruction uses. */
export interface RegisterShape {
  readonly className: string;
  readonly bits: number;
}

/** Some operands of an instruction. `at` is the index of the first. */
interface Part {
  readonly specs: readonly OperandSpec[];
  readonly traits?: number;
  readonly implicitUses?: readonly PhysReg[];
  readonly implicitDefs?: readonly PhysReg[];
}

export interface Source extends Part {
  readonly read: (cpu: Cpu, at: number) => bigint;
}

/** It comes first. One that can be read gives the first input too. */
export interface Destination extends Part {
  readonly read?: (cpu: Cpu) => bigint;
  readonly write: (cpu: Cpu, value: bigint) => void;
}

/** Inputs are unsigned, and the result is truncated. */
export type Compute = (inputs: readonly bigint[], cpu: Cpu) => bigint;

export type Effects = Omit<Part, 'specs'>;
export const SETS_FLAGS: Effects = { implicitDefs: [EFLAGS] };
export const READS_FLAGS: Effects = { implicitUses: [EFLAGS] };
export const UPDATES_FLAGS: Effects = { ...SETS_FLAGS, ...READS_FLAGS };
export const OTHER: OperandSpec = { role: 'other' };

/** LLVM writes a narrower operation's immediate with either sign, but here the two differ. */
const SIGNED_DWORD: OperandSpec = { ...OTHER, fits: (value) => value === (value | 0) };

/** Which class of an XMM register an operand must have differs between versions of LLVM. */
function specOf(role: 'def' | 'use', { className }: RegisterShape): OperandSpec {
  return /^(GR|VR256)/.test(className) ? { role, className } : { role };
}

export function register(shape: RegisterShape): Source {
  return { specs: [specOf('use', shape)], read: (cpu, at) => asUintN(shape.bits, cpu.getWide(at)) };
}

export function memory(shape: AccessShape): Source {
  return { specs: ADDRESS, traits: Trait.MayLoad, read: (cpu, at) => load(cpu, at, shape) };
}

/** The encoding keeps only `encoded` bits, and the processor extends their sign. */
export function immediate(bits: number, encoded = bits): Source {
  const spec = bits === 64 && encoded === 32 ? SIGNED_DWORD : OTHER;
  return { specs: [spec], read: (cpu, at) => asUintN(bits, asIntN(encoded, relocated(cpu, at))) };
}

export const IMM8 = immediate(8);

export function constant(value: bigint): Source {
  return { specs: [], read: () => value };
}

export function implicit(reg: PhysReg): Source {
  return { specs: [], implicitUses: [reg], read: (cpu) => cpu.getRegister(reg) };
}

/** The two forms of the operand that may be in memory, by their letters in an opcode's name. */
export function registerOrMemory(shape: RegisterShape & AccessShape): ['r' | 'm', Source][] {
  return [
    ['r', register(shape)],
    ['m', memory(shape)],
  ];
}

export function result(shape: RegisterShape): Destination {
  const write: Destination['write'] = (cpu, value) => cpu.setWide(0, asUintN(shape.bits, value));
  return { specs: [specOf('def', shape)], write };
}

export function inPlace(shape: RegisterShape): Destination {
  const { specs, write } = result(shape);
  const tied = { ...specOf('use', shape), tiedTo: 0 };
  return { specs: [...specs, tied], read: (cpu) => asUintN(shape.bits, cpu.getWide(1)), write };
}

export function stored(shape: AccessShape): Destination {
  const write: Destination['write'] = (cpu, value) => store(cpu, 0, shape, value);
  return { specs: ADDRESS, traits: Trait.MayStore, write };
}

export function updated(shape: AccessShape): Destination {
  const traits = Trait.MayLoad | Trait.MayStore;
  return { ...stored(shape), traits, read: (cpu) => load(cpu, 0, shape) };
}

export function inPlaceOrUpdated(shape: RegisterShape & AccessShape): ['r' | 'm', Destination][] {
  return [
    ['r', inPlace(shape)],
    ['m', updated(shape)],
  ];
}

export function intoRegister(reg: PhysReg): Destination {
  const write: Destination['write'] = (cpu, value) => cpu.setRegister(reg, asUintN(64, value));
  return { specs: [], implicitDefs: [reg], write };
}

/** For an instruction that only sets flags, or writes its results itself. */
export const NOWHERE: Destination = { specs: [], write: () => undefined };

/** Makes a source the first input of an instruction that writes nothing, as a comparison. */
export function onlyRead(source: Source): Destination {
  return { ...source, read: (cpu) => source.read(cpu, 0), write: NOWHERE.write };
}

export function row(
  meaning: string,
  destination: Destination,
  sources: readonly Source[],
  compute: Compute,
  effects: Effects = {},
): OpcodeRow {
  const operands = [...destination.specs];
  const starts = sources.map(({ specs }) => operands.push(...specs) - specs.length);
  const parts = [destination, ...sources, effects];
  const { read, write } = destination;
  return {
    meaning,
    operands,
    traits: parts.reduce((all, { traits = 0 }) => all | traits, 0),
    implicitDefs: parts.flatMap(({ implicitDefs = [] }) => implicitDefs),
    implicitUses: parts.flatMap(({ implicitUses = [] }) => implicitUses),
    run(cpu) {
      const inputs = read ? [read(cpu)] : [];
      for (let index = 0; index < sources.length; index++)
        inputs.push(sources[index].read(cpu, starts[index]));
      write(cpu, compute(inputs, cpu));
    },
  };
}

export const first: Compute = ([value]) => value;
