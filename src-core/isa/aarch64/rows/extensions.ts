/** Rows that only LLVM's code has: the thread pointer, loops that store tags, and optional instructions. */
import type { Cpu } from '../../../model/cpu.ts';
import { Trait } from '../../../model/opcode.ts';
import { checksum } from '../../checksums.ts';
import { countOnes, extend, trailingZeros } from '../../lanes.ts';
import { holds } from '../../condition-flags.ts';
import { NZCV } from '../names.ts';
import {
  ANY,
  BASE,
  CONDITION,
  earlyOut,
  field,
  input,
  line,
  low12,
  out,
  plain,
  put,
  range,
} from './shapes.ts';
import { READS_FLAGS, SYMBOL, THREAD_POINTER, W, WIDTHS, X } from './shapes.ts';
import type { Define, Width } from './shapes.ts';

/** Tags are not modelled, so all that shows of these is their zeroing and what they overwrite. */
function defineTagLoops(define: Define): void {
  for (const name of ['STGloop', 'STGloop_wback', 'STZGloop', 'STZGloop_wback']) {
    const base = name.endsWith('wback') ? { ...input(X.gprSp), tiedTo: 1 } : BASE;
    define(name, {
      meaning: 'store allocation tags over a range, in a loop',
      traits: Trait.MayStore | Trait.SideEffects,
      operands: [earlyOut('GPR64common'), earlyOut(X.gprSp), ANY, base],
      size: 16,
      run(cpu) {
        const [bytes, address] = [field(cpu, 2), cpu.getWide(3)];
        if (name.startsWith('STZ')) cpu.storeWide(address, bytes, 0n);
        // From LLVM 17 on, the loop counts down with `subs`, which leaves the flags of "equal".
        if (cpu.instr.operands.some(({ isDef, reg }) => isDef && reg === NZCV)) cpu.flags = 0b0110;
        put(cpu, 64, 0n);
        cpu.setWide(1, address + BigInt(bytes));
      },
    });
  }
}

export const CHECKSUM_SIZES = { B: 8, H: 16, W: 32, X: 64 };

function defineChecksums(define: Define): void {
  for (const name of ['CRC32', 'CRC32C'] as const) {
    for (const [letter, bits] of Object.entries(CHECKSUM_SIZES)) {
      define(`${name}${letter}rr`, {
        meaning: 'update a cyclic redundancy check',
        operands: [out(W.gpr), input(W.gpr), input((bits === 64 ? X : W).gpr)],
        asm: plain((name + letter).toLowerCase(), 3),
        run: (cpu) => put(cpu, 32, checksum(name, cpu.getWide(1), cpu.getWide(2), bits)),
      });
    }
  }
}

/** The Common Short Sequence Compression extension. */
function defineShortSequences(define: Define, { letter, bits, gpr }: Width): void {
  const unary = (name: string, meaning: string, compute: (value: bigint) => bigint): void =>
    define(`${name}${letter}r`, {
      meaning,
      operands: [out(gpr), input(gpr)],
      asm: plain(name.toLowerCase(), 2),
      run: (cpu) => put(cpu, bits, compute(cpu.getWide(1))),
    });
  unary('ABS', 'absolute value', (value) => (extend(value, bits, true) < 0n ? -value : value));
  unary('CNT', 'count the ones', countOnes);
  unary('CTZ', 'count trailing zeros', (value) => trailingZeros(value, bits));
  for (const name of ['SMAX', 'SMIN', 'UMAX', 'UMIN']) {
    const signed = name.startsWith('S');
    const run = (cpu: Cpu): void => {
      const [a, b] = [1, 2].map((index) => extend(cpu.getWide(index), bits, signed));
      put(cpu, bits, a > b === name.endsWith('MAX') ? a : b);
    };
    for (const [form, last] of Object.entries({
      rr: input(gpr),
      ri: signed ? range(-128, 127) : range(0, 255),
    })) {
      define(name + letter + form, {
        meaning: name.endsWith('MAX') ? 'maximum' : 'minimum',
        operands: [out(gpr), input(gpr), last],
        asm: (format) =>
          line(format, name.toLowerCase(), 0, 1, form === 'ri' ? `#${field(format, 2)}` : 2),
        run,
      });
    }
  }
}

function defineNonTemporal(define: Define, letter: string, className: string, bytes: number): void {
  for (const loads of [true, false]) {
    const [verb, data] = loads ? ['LD', out(className)] : ['ST', input(className)];
    define(`${verb}NP${letter}i`, {
      meaning: `${loads ? 'load' : 'store'} two registers, past the cache`,
      traits: loads ? Trait.MayLoad : Trait.MayStore,
      operands: [data, data, BASE, range(-64, 63)],
      asm: (format) =>
        line(
          format,
          `${verb.toLowerCase()}np`,
          0,
          1,
          `[${format.operand(2)}, #${bytes * field(format, 3)}]`,
        ),
      run(cpu) {
        const first = cpu.getWide(2) + BigInt(bytes * field(cpu, 3));
        for (const index of [0, 1]) {
          const address = first + BigInt(index * bytes);
          if (loads) cpu.setWide(index, cpu.loadWide(address, bytes));
          else cpu.storeWide(address, bytes, cpu.getWide(index));
        }
      },
    });
  }
}

/** What follows the base of each. */
const PREFETCHES = {
  PRFUMi: [range(-256, 255)],
  PRFMroW: [input(W.gpr), range(0, 1), range(0, 1)],
  PRFMroX: [input(X.gpr), range(0, 1), range(0, 1)],
};

export function defineExtensions(define: Define): void {
  define('MOVbaseTLS', {
    meaning: 'the thread pointer',
    operands: [out(X.gpr)],
    run: (cpu) => cpu.setWide(0, THREAD_POINTER),
  });
  defineTagLoops(define);
  defineChecksums(define);
  for (const width of WIDTHS) {
    defineShortSequences(define, width);
    defineNonTemporal(define, width.letter, width.gpr, width.bits / 8);
  }
  for (const [letter, bytes] of Object.entries({ S: 4, D: 8, Q: 16 }))
    defineNonTemporal(define, letter, `FPR${8 * bytes}`, bytes);
  define('G_ADD_LOW', {
    meaning: "add a symbol's offset within its page",
    operands: [{ role: 'def' }, { role: 'use' }, SYMBOL],
    run: (cpu) => put(cpu, 64, cpu.getWide(1) + low12(cpu, 2, 1)),
  });
  for (const [name, address] of Object.entries(PREFETCHES)) {
    const operands = [range(0, 31), BASE, ...address];
    define(name, {
      meaning: 'prefetch',
      traits: Trait.SideEffects,
      operands,
      run: () => undefined,
    });
  }
  define('FMOVDXHighr', {
    meaning: 'copy the upper half of a vector to an integer register',
    operands: [out(X.gpr), input('FPR128'), range(1, 1)],
    run: (cpu) => put(cpu, 64, cpu.getWide(1) >> 64n),
  });
  define('F128CSEL', {
    meaning: 'choose one of two q registers; becomes a branch',
    operands: [out('FPR128'), input('FPR128'), input('FPR128'), CONDITION],
    ...READS_FLAGS,
    run: (cpu) => cpu.setWide(0, cpu.getWide(holds(field(cpu, 3), cpu.flags) ? 1 : 2)),
  });
}
