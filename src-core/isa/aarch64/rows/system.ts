/** Rows for atomic accesses, barriers, hints, traps and system registers. */
import type { Atomicity } from '../../../model/ordering.ts';
import { dataBarrier, instructionBarrier } from '../../barriers.ts';
import { Trait, type OpcodeRow, type OperandFormatter } from '../../../model/opcode.ts';
import { LR, numbered, NZCV } from '../names.ts';
import {
  BASE,
  earlyOut,
  field,
  input,
  line,
  out,
  put,
  range,
  SETS_FLAGS,
  sumFlags,
  SYMBOL,
  symbolValue,
  THREAD_POINTER,
  unsigned,
  W,
  widthFor,
  X,
  type Define,
} from './shapes.ts';

const { MayLoad, MayStore, SideEffects } = Trait;
const anyEffect = MayLoad | MayStore | SideEffects;

/** The letter that ends an atomic opcode's name, by the base-2 logarithm of its bytes. */
export const ATOMIC_SIZES = ['B', 'H', 'W', 'X'];

/** A load-acquire never passes a store-release, so together they are sequentially consistent. */
const ORDERED: Atomicity = { ordering: 'seq_cst' };
const EXCLUSIVE: Atomicity = { ordering: 'monotonic', exclusive: true };
const ORDERED_EXCLUSIVE: Atomicity = { ...ORDERED, exclusive: true };

const LOADS = [
  ['LDAR', 'load-acquire', ORDERED],
  ['LDXR', 'load exclusive', EXCLUSIVE],
  ['LDAXR', 'load-acquire exclusive', ORDERED_EXCLUSIVE],
] as const;
const EXCLUSIVE_STORES = [
  ['STXR', 'store exclusive', EXCLUSIVE],
  ['STLXR', 'store-release exclusive', ORDERED_EXCLUSIVE],
] as const;
const BARRIERS = [
  ['DMB', 'data memory barrier', dataBarrier],
  ['DSB', 'data synchronisation barrier', dataBarrier],
  ['ISB', 'instruction synchronisation barrier', instructionBarrier],
] as const;

function compareAndSwapAssembly(format: OperandFormatter, size: string): string {
  const [again, done] = ['cas', 'cas_done'].map((name) =>
    format.label(`${name}${format.instr.id}`),
  );
  const address = `[${format.operand(2)}]`;
  return [
    `${again}:`,
    line(format, `ldaxr${size}`, 0, address),
    line(format, 'cmp', 0, 3, size && `uxt${size}`),
    `b.ne\t${done}`,
    line(format, `stlxr${size}`, 1, 4, address),
    line(format, 'cbnz', 1, again),
    `${done}:`,
  ].join('\n\t');
}

/** It stays whole to the end, since a spill between its load and its store would undo it forever. */
function compareAndSwapRow(bytes: number, size: string): OpcodeRow {
  const { gpr, bits } = widthFor(8 * bytes);
  return {
    meaning: 'atomically replace a value in memory if it is the expected one',
    traits: anyEffect | Trait.NotDuplicable,
    operands: [earlyOut(gpr), earlyOut(W.gpr), input(X.gpr), input(gpr), input(gpr)],
    ...SETS_FLAGS,
    size: 20,
    asm: (format) => compareAndSwapAssembly(format, size),
    run(cpu) {
      const address = cpu.getWide(2);
      const [expected, replacement] = [unsigned(cpu, 3, 8 * bytes), unsigned(cpu, 4, 8 * bytes)];
      const old = cpu.loadWide(address, bytes, ORDERED_EXCLUSIVE);
      if (old === expected) cpu.storeWide(address, bytes, replacement, ORDERED_EXCLUSIVE);
      cpu.flags = sumFlags(old, ~expected, 1n, bits);
      cpu.setWide(0, old);
      cpu.set(1, 0);
    },
  };
}

function defineAtomics(define: Define, letter: string, bytes: number): void {
  const { gpr, bits } = widthFor(8 * bytes);
  const size = bytes < 4 ? letter.toLowerCase() : '';
  for (const [name, meaning, atomicity] of LOADS) {
    define(name + letter, {
      meaning,
      traits: MayLoad | SideEffects,
      operands: [out(gpr), BASE],
      asm: `${name.toLowerCase()}${size}\t{0}, [{1}]`,
      run: (cpu) => put(cpu, bits, cpu.loadWide(cpu.getWide(1), bytes, atomicity)),
    });
  }
  define(`STLR${letter}`, {
    meaning: 'store-release',
    traits: MayStore | SideEffects,
    operands: [input(gpr), BASE],
    asm: `stlr${size}\t{0}, [{1}]`,
    run: (cpu) => cpu.storeWide(cpu.getWide(1), bytes, unsigned(cpu, 0, 8 * bytes), ORDERED),
  });
  for (const [name, meaning, atomicity] of EXCLUSIVE_STORES) {
    define(name + letter, {
      meaning,
      traits: anyEffect,
      operands: [earlyOut(W.gpr), input(gpr), BASE],
      asm: `${name.toLowerCase()}${size}\t{0}, {1}, [{2}]`,
      run(cpu) {
        cpu.storeWide(cpu.getWide(2), bytes, unsigned(cpu, 1, 8 * bytes), atomicity);
        cpu.set(0, 0);
      },
    });
  }
  define(`CMP_SWAP_${8 * bytes}`, compareAndSwapRow(bytes, size));
}

const HINT_NAMES = ['nop', 'yield', 'wfe', 'wfi', 'sev', 'sevl'];
const BARRIER_OPTIONS: Readonly<Record<number, string | undefined>> = {
  9: 'ishld',
  10: 'ishst',
  11: 'ish',
  13: 'ld',
  14: 'st',
  15: 'sy',
};

const TPIDR_EL0 = 0xde82;

/** The generic spelling of a system register's 16-bit number. */
function systemRegister(code: number): string {
  return `S${code >> 14}_${(code >> 11) & 7}_C${(code >> 7) & 15}_C${(code >> 3) & 15}_${code & 7}`;
}

function defineBarriers(define: Define): void {
  for (const [name, meaning, orders] of BARRIERS) {
    const mnemonic = name.toLowerCase();
    define(name, {
      meaning,
      traits: anyEffect,
      operands: [range(0, 15)],
      asm(format) {
        const option = field(format, 0);
        return `${mnemonic}\t${(name === 'ISB' ? undefined : BARRIER_OPTIONS[option]) ?? `#${option}`}`;
      },
      run: (cpu) => cpu.fence(orders(field(cpu, 0))),
    });
  }
  define('CLREX', {
    meaning: 'end an exclusive access',
    traits: anyEffect,
    operands: [range(0, 15)],
    asm: 'clrex\t#{0}',
    run: () => undefined,
  });
}

const UNWIND_CODES = [
  'StackAlloc',
  'SaveReg',
  'SaveReg_X',
  'SaveRegP',
  'SaveRegP_X',
  'SaveFReg',
  'SaveFReg_X',
  'SaveFRegP',
  'SaveFRegP_X',
  'SaveFPLR',
  'SaveFPLR_X',
  'SetFP',
  'AddFP',
  'Nop',
  'PrologEnd',
  'EpilogStart',
  'EpilogEnd',
];

export function defineSystem(define: Define): void {
  for (const code of UNWIND_CODES) {
    const traits = Trait.Meta | Trait.Unwind | Trait.Variadic | SideEffects;
    define(`SEH_${code}`, {
      meaning: 'describe the frame to the Windows unwinder',
      traits,
      size: 0,
    });
  }
  ATOMIC_SIZES.forEach((letter, log) => defineAtomics(define, letter, 1 << log));
  defineBarriers(define);
  define('HINT', {
    meaning: 'a hint to the processor',
    traits: anyEffect,
    operands: [range(0, 127)],
    asm: (format) => HINT_NAMES.at(field(format, 0)) ?? `hint\t#${field(format, 0)}`,
    run: () => undefined,
  });
  define('BRK', {
    meaning: 'breakpoint or trap',
    traits: SideEffects,
    operands: [range(0, 0xffff)],
    asm: 'brk\t#{0}',
    run: (cpu) => cpu.trap(),
  });
  define('PRFMui', {
    meaning: 'prefetch',
    traits: SideEffects,
    operands: [range(0, 31), BASE, range(0, 4095)],
    asm: (format) => `prfm\t#${field(format, 0)}, [${format.operand(1)}, #${8 * field(format, 2)}]`,
    run: () => undefined,
  });
  define('MRS', {
    meaning: 'read a system register',
    traits: SideEffects,
    operands: [out(X.gpr), range(0, 0xffff)],
    ...SETS_FLAGS,
    asm: (format) => line(format, 'mrs', 0, systemRegister(field(format, 1))),
    run: (cpu) =>
      cpu.setWide(
        0,
        field(cpu, 1) === TPIDR_EL0 ? THREAD_POINTER : cpu.refuse('a read of a system register'),
      ),
  });
  define('TLSDESC_CALLSEQ', {
    meaning: 'ask the loader for the offset of thread-local data; it keeps the other registers',
    traits: SideEffects,
    operands: [SYMBOL],
    implicitDefs: [NZCV, LR, numbered('x', 0), numbered('x', 1)],
    size: 16,
    asm(format) {
      const symbol = format.operand(0);
      return [
        `adrp\tx0, :tlsdesc:${symbol}`,
        `ldr\tx1, [x0, :tlsdesc_lo12:${symbol}]`,
        `add\tx0, x0, :tlsdesc_lo12:${symbol}`,
        `.tlsdesccall ${symbol}`,
        'blr\tx1',
      ].join('\n');
    },
    run(cpu) {
      for (const reg of [LR, numbered('x', 1)]) cpu.setRegister(reg, BigInt(cpu.arbitrary() >>> 0));
      cpu.setRegister(numbered('x', 0), symbolValue(cpu, 0));
    },
  });
  define('MSR', {
    meaning: 'write a system register',
    traits: SideEffects,
    operands: [range(0, 0xffff), input(X.gpr)],
    asm: (format) => line(format, 'msr', systemRegister(field(format, 0)), 1),
  });
}
