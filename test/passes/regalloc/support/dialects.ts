/** The instructions that generated functions are made of, for each target. */
import type { Random } from '../../../support/random.ts';

/** What a dialect may ask of the function that is being generated. */
export interface Writer {
  readonly random: Random;
  /** A value of the class that is available here. */
  input(className: string): string;
  /** A new register; later instructions may read it unless it is `private`. */
  output(className: string, visibility?: 'private'): string;
  emit(...lines: string[]): void;
}

export interface Dialect {
  readonly triple: string;
  /** The classes of the values, that of the arguments first. */
  readonly classes: readonly string[];
  readonly argumentRegisters: readonly string[];
  /** Sets of registers to allocate from, as patterns of their names. */
  readonly registerSets: readonly RegExp[];
  readonly constants: string;
  /** Gives every class a first value. */
  start(writer: Writer): void;
  readonly operations: readonly ((writer: Writer) => void)[];
  /** What follows the result of an instruction that makes one value of the first class from two. */
  combine(a: string, b: string): string;
  branch(writer: Writer, taken: string): void;
  jump(to: string): string;
  readonly return: string;
}

const ALWAYS = '14, $noreg';
const POOL_LOAD = `${ALWAYS} :: (load (s32) from constant-pool)`;
const THUMB_CALL = 'csr_aapcs, implicit-def dead $lr, implicit $sp, implicit $r0, implicit $r1';

function thumbBinary(opcode: string) {
  return (w: Writer) => {
    const inputs = `${w.input('tgpr')}, ${w.input('tgpr')}`;
    w.emit(`${w.output('tgpr')}, dead $cpsr = ${opcode} ${inputs}, ${ALWAYS}`);
  };
}

function thumbCall(w: Writer, call: string) {
  w.emit(`$r0 = COPY ${w.input('tgpr')}`, `$r1 = COPY ${w.input('tgpr')}`);
  w.emit(`${call}, ${THUMB_CALL}, implicit-def $r0`, `${w.output('tgpr')} = COPY $r0`);
}

export const THUMB: Dialect = {
  triple: 'thumbv6m-unknown-linux-gnueabi',
  classes: ['tgpr'],
  argumentRegisters: ['$r0', '$r1'],
  registerSets: [/^r[012]$/, /^r[014]$/, /^r[045]$/, /^r[0-245]$/, /./],
  constants: `
  - { id: 0, value: 'ptr bitcast (ptr @sink to ptr)', alignment: 4 }
  - { id: 1, value: 'i32 305419896', alignment: 4 }`,
  start: (w) => w.emit(`%callee:tgpr = tLDRpci %const.0, ${POOL_LOAD}`),
  operations: [
    ...['tADDrr', 'tSUBrr', 'tEOR', 'tEOR', 'tMUL', 'tORR'].map(thumbBinary),
    (w) => w.emit(`${w.output('tgpr')}, dead $cpsr = tMOVi8 ${w.random.below(256)}, ${ALWAYS}`),
    (w) => w.emit(`${w.output('tgpr')} = tLDRpci %const.1, ${POOL_LOAD}`),
    (w) => {
      const [from, wide] = [w.input('tgpr'), w.output('gpr', 'private')];
      w.emit(`${wide} = COPY ${from}`, `${w.output('tgpr')} = COPY ${wide}`);
    },
    (w) => {
      // The flags are live between these two, where reloads and constants will want to go.
      const [a, b, c, d] = [0, 1, 2, 3].map(() => w.input('tgpr'));
      w.emit(`${w.output('tgpr')}, $cpsr = tADDrr ${a}, ${b}, ${ALWAYS}`);
      w.emit(`${w.output('tgpr')}, dead $cpsr = tADC ${c}, ${d}, ${ALWAYS}, implicit $cpsr`);
    },
    (w) => thumbCall(w, `tBL ${ALWAYS}, @sink`),
    (w) => thumbCall(w, `tBLXr ${ALWAYS}, %callee`),
  ],
  branch(w, taken) {
    w.emit(`tCMPr ${w.input('tgpr')}, ${w.input('tgpr')}, ${ALWAYS}, implicit-def $cpsr`);
    w.emit(`tBcc ${taken}, ${w.random.pick([2, 3, 4, 10, 11])}, $cpsr`);
  },
  combine: (a, b) => `, dead $cpsr = tADDrr ${a}, ${b}, ${ALWAYS}`,
  jump: (to) => `tB ${to}, ${ALWAYS}`,
  return: `tBX_RET ${ALWAYS}, implicit $r0`,
};

/** Adds classes that can widen, and pairs that overlap the single registers. */
export const THUMB2: Dialect = {
  ...THUMB,
  triple: 'thumbv7m-unknown-linux-gnueabi',
  classes: ['tgpr', 'rgpr', 'gprpair'],
  registerSets: [/^r[0145](_|$)/, /^r([0-3]|8|9)(_|$)/, /^r([0-5]|12)(_|$)/, /./],
  start(w) {
    THUMB.start(w);
    thumb2Unary('rgpr', 'tgpr')(w);
    makePair(w);
  },
  operations: [
    ...THUMB.operations,
    makePair,
    thumb2Unary('rgpr', 'tgpr'),
    thumb2Unary('tgpr', 'rgpr'),
    thumb2Unary('tgpr', 'tgpr'),
    (w) => {
      const half = `${w.input('gprpair').split(':')[0]}.gsub_${w.random.below(2)}`;
      w.emit(`${w.output(w.random.pick(['rgpr', 'tgpr']))} = COPY ${half}`);
    },
  ],
};

function thumb2Unary(to: string, from: string) {
  return (w: Writer) => {
    const input = w.input(from);
    w.emit(`${w.output(to)} = t2EORri ${input}, 85, ${ALWAYS}, $noreg`);
  };
}

function makePair(w: Writer) {
  const halves = `${w.input('rgpr')}, %subreg.gsub_0, ${w.input('tgpr')}, %subreg.gsub_1`;
  w.emit(`${w.output('gprpair')} = REG_SEQUENCE ${halves}`);
}

const A64_CALL =
  'csr_aarch64_aapcs, implicit-def dead $lr, implicit $sp, implicit $w0, implicit $w1';

function a64Binary(opcode: string, className: string) {
  return (w: Writer) => {
    const inputs = `${w.input(className)}, ${w.input(className)}`;
    w.emit(`${w.output(className)} = ${opcode} ${inputs}`);
  };
}

function a64Unary(to: string, from: string, form: (input: string) => string) {
  return (w: Writer) => {
    const text = form(w.input(from).split(':')[0]);
    w.emit(`${w.output(to)} = ${text}`);
  };
}

export const AARCH64: Dialect = {
  triple: 'aarch64-unknown-linux-gnu',
  classes: ['gpr32', 'gpr64', 'fpr64'],
  argumentRegisters: ['$w0', '$w1'],
  registerSets: [/^([wx][012]|d[01])$/, /^([wx](0|1|19)|d[08])$/, /^([wx](0|8|19|20|21)|d.)$/, /./],
  constants: '[]',
  start(w) {
    w.emit(`${w.output('gpr64')} = MOVi64imm 81985529216486895`);
    a64Unary('fpr64', 'gpr64', (from) => `COPY ${from}`)(w);
  },
  operations: [
    ...['ADDWrr', 'EORWrr', 'SUBWrr'].map((opcode) => a64Binary(opcode, 'gpr32')),
    ...['ADDXrr', 'EORXrr'].map((opcode) => a64Binary(opcode, 'gpr64')),
    (w) => w.emit(`${w.output('gpr32')} = MOVi32imm ${w.random.below(60_000)}`),
    (w) => w.emit(`${w.output('gpr32')} = COPY $wzr`),
    a64Unary('gpr32', 'gpr64', (from) => `COPY ${from}.sub_32`),
    a64Unary('gpr32', 'gpr32', (from) => `MOVKWi ${from}, 77, 16`),
    a64Unary('gpr64', 'gpr64', (from) => `UBFMXri ${from}, 29, 63`),
    a64Unary('fpr64', 'gpr64', (from) => `COPY ${from}`),
    a64Unary('gpr64', 'fpr64', (from) => `COPY ${from}`),
    (w) => {
      const inputs = `${w.input('gpr32')}, ${w.input('gpr32')}`;
      const narrow = w.output('gpr32');
      w.emit(`${narrow} = ADDWrr ${inputs}`);
      w.emit(`${w.output('gpr64')} = SUBREG_TO_REG 0, ${narrow}, %subreg.sub_32`);
    },
    (w) => {
      const [from, blank] = [w.input('gpr32'), w.output('gpr64', 'private')];
      const wide = w.output('gpr64', 'private');
      w.emit(
        `${blank} = IMPLICIT_DEF`,
        `${wide} = INSERT_SUBREG ${blank}, ${from}, %subreg.sub_32`,
      );
      w.emit(`${w.output('gpr64')} = SBFMXri ${wide}, 0, 31`);
    },
    (w) => {
      w.emit(`$w0 = COPY ${w.input('gpr32')}`, `$w1 = COPY ${w.input('gpr32')}`);
      w.emit(`BL @sink, ${A64_CALL}, implicit-def $w0`, `${w.output('gpr32')} = COPY $w0`);
    },
  ],
  branch(w, taken) {
    const [a, b] = [w.input('gpr32'), w.input('gpr32')];
    // This terminator reads a register, so copies ahead of it overlap their source.
    if (w.random.below(2) === 0) return w.emit(`TBZW ${a}, ${w.random.below(4)}, ${taken}`);
    w.emit(`dead $wzr = SUBSWrr ${a}, ${b}, implicit-def $nzcv`);
    w.emit(`Bcc ${w.random.pick([2, 3, 4, 10, 11])}, ${taken}, implicit $nzcv`);
  },
  combine: (a, b) => ` = ADDWrr ${a}, ${b}`,
  jump: (to) => `B ${to}`,
  return: 'RET_ReallyLR implicit $w0',
};

export const DIALECTS = { thumbv6m: THUMB, thumbv7m: THUMB2, aarch64: AARCH64 };
