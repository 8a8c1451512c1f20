/** Rows that count, test and move single bits, those of BMI among them. */
import type { Cpu } from '../../../model/cpu.ts';
import { Trait, type OpcodeRow } from '../../../model/opcode.ts';
import { RegFlag } from '../../../model/operand.ts';
import { checksum } from '../../checksums.ts';
import { countOnes, leadingZeros, trailingZeros } from '../../lanes.ts';
import { AF, CF, flagIf, OF, PF, resultFlags, setFlags, SF, STATUS, ZF } from '../flags.ts';
import { BYTE, DWORD, FROM_DWORD, FROM_WORD, QWORD, WORD, type Size } from '../names.ts';
import { depositBits, extractField, gatherBits, zeroHighBits } from '../operations/bit-fields.ts';
import { fenced, locked } from './atomics.ts';
import {
  IMM8,
  inPlace,
  memory,
  onlyRead,
  register,
  registerOrMemory,
  result,
  row,
  SETS_FLAGS,
  updated,
  type Compute,
  type Define,
  type Source,
} from './shapes.ts';

/**
 * A source of 0 leaves the destination as it was. LLVM 20 began to rely on that, with an operand
 * that is tied to the result, so the row takes either list of operands.
 */
function scan(size: Size, source: Source, find: (value: bigint) => bigint): OpcodeRow {
  const { specs, write } = result(size);
  return {
    meaning: 'the position of the lowest or the highest set bit',
    operands: specs,
    traits: Trait.Variadic | (source.traits ?? 0),
    ...SETS_FLAGS,
    run(cpu) {
      const start =
        cpu.instr.operands.filter((one) => !one.has(RegFlag.Implicit)).length - source.specs.length;
      const value = source.read(cpu, start);
      setFlags(cpu, flagIf(ZF, value === 0n), STATUS & ~ZF);
      if (value !== 0n) write(cpu, find(value));
      else if (cpu.getWide(0) !== cpu.getWide(start - 1)) write(cpu, cpu.getWide(start - 1));
    },
  };
}

function defineCounts(define: Define, size: Size): void {
  const { bits } = size;
  const zeros =
    (count: (value: bigint, bits: number) => bigint): Compute =>
    ([value], cpu) => {
      const found = count(value, bits);
      setFlags(cpu, flagIf(CF, value === 0n) | flagIf(ZF, found === 0n), STATUS & ~(CF | ZF));
      return found;
    };
  const ones: Compute = ([value], cpu) => (
    setFlags(cpu, flagIf(ZF, value === 0n)),
    countOnes(value)
  );
  for (const [letter, source] of registerOrMemory(size)) {
    const counts = (meaning: string, compute: Compute): OpcodeRow =>
      row(meaning, result(size), [source], compute, SETS_FLAGS);
    const form = `${bits}r${letter}`;
    define(`LZCNT${form}`, counts('count leading zeros', zeros(leadingZeros)));
    define(`TZCNT${form}`, counts('count trailing zeros', zeros(trailingZeros)));
    define(`POPCNT${form}`, counts('count set bits', ones));
    define(
      `BSF${form}`,
      scan(size, source, (value) => trailingZeros(value, bits)),
    );
    define(
      `BSR${form}`,
      scan(size, source, (value) => 63n - leadingZeros(value, 64)),
    );
  }
}

const BIT_CHANGES: readonly [string, string, (value: bigint, bit: bigint) => bigint][] = [
  ['BTS', 'test and set a bit', (value, bit) => value | bit],
  ['BTR', 'test and clear a bit', (value, bit) => value & ~bit],
  ['BTC', 'test and invert a bit', (value, bit) => value ^ bit],
];

function defineTests(define: Define, size: Size): void {
  const { bits } = size;
  const test =
    (change: (value: bigint, bit: bigint) => bigint): Compute =>
    ([value, position], cpu) => {
      const bit = 1n << (position % BigInt(bits));
      setFlags(cpu, flagIf(CF, (value & bit) !== 0n), OF | SF | AF | PF, ZF);
      return change(value, bit);
    };
  const only = (from: Source, position: Source): OpcodeRow =>
    row(
      'test a bit',
      onlyRead(from),
      [position],
      test((value) => value),
      SETS_FLAGS,
    );
  define(`BT${bits}rr`, only(register(size), register(size)));
  define(`BT${bits}ri8`, only(register(size), IMM8));
  define(`BT${bits}mi8`, only(memory(size), IMM8));
  // With memory, a position in a register may select another word. LLVM masks it first.
  const withinWord: Source = {
    ...register(size),
    read: (cpu, at) =>
      cpu.getWide(at) < bits ? cpu.getWide(at) : cpu.refuse('a bit test beyond its word'),
  };
  for (const [name, meaning, change] of BIT_CHANGES) {
    const compute = test(change);
    define(`${name}${bits}rr`, row(meaning, inPlace(size), [register(size)], compute, SETS_FLAGS));
    define(`${name}${bits}ri8`, row(meaning, inPlace(size), [IMM8], compute, SETS_FLAGS));
    define(`${name}${bits}mi8`, row(meaning, updated(size), [IMM8], compute, SETS_FLAGS));
    const atomic = (position: Source): OpcodeRow =>
      row(`${meaning}, atomically`, updated(locked(size)), [position], fenced(compute), SETS_FLAGS);
    define(`LOCK_${name}${bits}m`, atomic(IMM8));
    define(`LOCK_${name}_RM${bits}rm`, atomic(withinWord));
  }
}

function defineManipulation(define: Define, size: Size): void {
  const { bits } = size;
  const flagged = (cpu: Cpu, value: bigint, carry: boolean, alsoUndefined = 0): bigint => {
    setFlags(cpu, resultFlags(value, bits) | flagIf(CF, carry), AF | PF | alsoUndefined);
    return value;
  };
  const other = register(size);
  for (const [letter, source] of registerOrMemory(size)) {
    const rows: [string, string, Source[], Compute][] = [
      [
        'ANDN',
        'bitwise and, with the first inverted',
        [other, source],
        ([a, b], cpu) => flagged(cpu, ~a & b, false),
      ],
      [
        'BLSI',
        'keep only the lowest set bit',
        [source],
        ([a], cpu) => flagged(cpu, a & -a, a !== 0n),
      ],
      [
        'BLSR',
        'clear the lowest set bit',
        [source],
        ([a], cpu) => flagged(cpu, a & (a - 1n), a === 0n),
      ],
      [
        'BLSMSK',
        'a mask up to the lowest set bit',
        [source],
        ([a], cpu) => flagged(cpu, a ^ (a - 1n), a === 0n),
      ],
      [
        'BEXTR',
        'extract a bit field',
        [source, other],
        ([a, b], cpu) => flagged(cpu, extractField(a, b), false, SF),
      ],
      [
        'BZHI',
        'clear the bits from a position up',
        [source, other],
        ([a, b], cpu) => flagged(cpu, zeroHighBits(a, b), (b & 0xffn) >= bits),
      ],
    ];
    const form = `${bits}r${letter}`;
    for (const [name, meaning, sources, compute] of rows)
      define(name + form, row(meaning, result(size), sources, compute, SETS_FLAGS));
    define(
      `PDEP${form}`,
      row('spread bits over a mask', result(size), [other, source], ([a, b]) => depositBits(a, b)),
    );
    define(
      `PEXT${form}`,
      row('pack the bits under a mask', result(size), [other, source], ([a, b]) =>
        gatherBits(a, b),
      ),
    );
  }
}

export function defineBits(define: Define): void {
  for (const size of FROM_WORD) {
    defineCounts(define, size);
    defineTests(define, size);
  }
  for (const size of FROM_DWORD) defineManipulation(define, size);
  for (const [sum, data] of [
    [DWORD, BYTE],
    [DWORD, WORD],
    [DWORD, DWORD],
    [QWORD, BYTE],
    [QWORD, QWORD],
  ]) {
    for (const [letter, source] of registerOrMemory(data))
      define(
        `CRC32r${sum.bits}${letter}${data.bits}`,
        row('add to a CRC-32C', inPlace(sum), [source], ([a, b]) =>
          checksum('CRC32C', a, b, data.bits),
        ),
      );
  }
}
