/** Instructions that only LLVM's code has. They are executed, and never assembled. */
import type { Cpu } from '../../../model/cpu.ts';
import { Trait, type OpcodeRow, type OperandSpec } from '../../../model/opcode.ts';
import type { Atomicity } from '../../../model/ordering.ts';
import { lane, withLane } from '../../lanes.ts';
import { holds } from '../../condition-flags.ts';
import { CPSR, ZR } from '../names.ts';
import { CONTROL_ROWS } from './control.ts';
import { MEMORY_ROWS, transferWords } from './memory.ts';
import {
  ANY,
  base,
  family,
  input,
  output,
  POOL,
  PREDICATE,
  ranged,
  sized,
  SYMBOLIC,
  tied,
  wide,
} from './shapes.ts';
import { THUMB2_ROWS } from './thumb2.ts';

const { MayLoad, MayStore, SideEffects } = Trait;

function steppedDouble(stores: boolean, first: boolean): OpcodeRow {
  const [data, updated] = stores ? [[1, 2], 0] : [[0, 1], 2];
  const leading = stores
    ? [output('GPR'), input('rGPR'), input('rGPR')]
    : [output('rGPR'), output('rGPR'), output('GPR')];
  return wide({
    meaning: `${stores ? 'store' : 'load'} two words, stepping the base ${first ? 'first' : 'afterwards'}`,
    traits: stores ? MayStore : MayLoad,
    operands: [...leading, tied('GPR', updated), ranged(-1020, 1020, 4), ...PREDICATE],
    run(cpu) {
      const [start, step] = [cpu.get(3), cpu.get(4)];
      transferWords(cpu, stores, data, first ? start + step : start);
      cpu.set(updated, (start + step) >>> 0);
    },
  });
}

/** ARMv8's loads that acquire and stores that release. The exclusive store always succeeds. */
function ordered(stores: boolean, exclusive: boolean): Record<'' | 'H' | 'B', OpcodeRow> {
  const atomicity: Atomicity = { ordering: 'seq_cst', exclusive };
  const status = stores && exclusive ? [{ ...output('rGPR'), earlyClobber: true }] : [];
  const [data, address] = [status.length, status.length + 1];
  const form = (bytes: number): OpcodeRow =>
    wide({
      meaning: `${stores ? 'store-release' : 'load-acquire'}${exclusive ? ' exclusive' : ''}`,
      traits: (stores ? MayStore : MayLoad) | SideEffects,
      operands: [...status, (stores ? input : output)('rGPR'), input('GPR'), ...PREDICATE],
      run(cpu) {
        if (!stores) return cpu.set(0, cpu.load(cpu.get(address), bytes, bytes, atomicity));
        cpu.store(cpu.get(address), bytes, cpu.get(data), bytes, atomicity);
        if (exclusive) cpu.set(0, 0);
      },
    });
  return { '': form(4), H: form(2), B: form(1) };
}

/** ARMv8.1-M's selects, whose inputs may be the zero register. */
function select(otherwise: (value: number) => number): OpcodeRow {
  const read = (cpu: Cpu, index: number): number =>
    cpu.instr.operands[index].reg === ZR ? 0 : cpu.get(index);
  return wide({
    meaning: 'the first input if the condition holds, else what it makes of the second',
    operands: [output('rGPR'), { role: 'use' }, { role: 'use' }, ranged(0, 14)],
    implicitUses: [CPSR],
    run: (cpu) =>
      cpu.set(0, (holds(cpu.get(3), cpu.flags) ? read(cpu, 1) : otherwise(read(cpu, 2))) >>> 0),
  });
}

const prefetch = (...address: OperandSpec[]): OpcodeRow =>
  wide({
    meaning: 'prefetch',
    traits: SideEffects,
    operands: [...address, ...PREDICATE],
    run: () => undefined,
  });
const PREFETCHES = {
  i12: prefetch(base('GPR'), ANY),
  i8: prefetch(base('GPR'), ANY),
  s: prefetch(input('GPR'), input('GPR'), ANY),
};

/** Instructions have no addresses here, so `pc` counts as 0 in what is relative to it. */
function relativeAddress(className: string, fromPool: boolean): OpcodeRow {
  return sized(6, {
    meaning: 'an address, from its distance to pc',
    traits: fromPool ? MayLoad : 0,
    operands: fromPool ? [output(className), POOL, ANY] : [output(className), SYMBOLIC],
    run: (cpu) => cpu.set(0, fromPool ? cpu.load(cpu.get(1), 4) : cpu.get(1)),
  });
}

const unassembled = (row: OpcodeRow): OpcodeRow => ({ ...row, asm: undefined });
const SHIFTS_INTO_CARRY = {
  srl: unassembled(THUMB2_ROWS.t2LSRs1),
  sra: unassembled(THUMB2_ROWS.t2ASRs1),
};

export const IMPORTED_ROWS = {
  ...family('t2LDRD', { _PRE: steppedDouble(false, true), _POST: steppedDouble(false, false) }),
  ...family('t2STRD', { _PRE: steppedDouble(true, true), _POST: steppedDouble(true, false) }),
  t2STR_preidx: unassembled(MEMORY_ROWS.t2STR_PRE),
  t2STRH_preidx: unassembled(MEMORY_ROWS.t2STRH_PRE),
  t2STRB_preidx: unassembled(MEMORY_ROWS.t2STRB_PRE),
  ...family('t2LDA', ordered(false, false)),
  ...family('t2LDAEX', ordered(false, true)),
  ...family('t2STL', ordered(true, false)),
  ...family('t2STLEX', ordered(true, true)),
  ...family('t2PLD', PREFETCHES),
  ...family('t2PLDW', PREFETCHES),
  COPY_STRUCT_BYVAL_I32: sized(4, {
    meaning: 'copy an argument that is passed by value; it becomes loads and stores',
    traits: MayLoad | MayStore,
    operands: [base('GPR'), base('GPR'), ANY, ANY],
    run: (cpu) =>
      cpu.storeWide(cpu.getWide(0), cpu.get(2), cpu.loadWide(cpu.getWide(1), cpu.get(2))),
  }),

  VGETLNi32: wide({
    meaning: 'copy a word of a double to a core register',
    operands: [output('GPR'), input('DPR'), ranged(0, 1), ...PREDICATE],
    run: (cpu) => cpu.setWide(0, lane(cpu.getWide(1), 32, cpu.get(2))),
  }),
  VSETLNi32: wide({
    meaning: 'replace a word of a double',
    operands: [output('DPR'), tied('DPR'), input('GPR'), ranged(0, 1), ...PREDICATE],
    run: (cpu) => cpu.setWide(0, withLane(cpu.getWide(1), 32, cpu.get(3), cpu.getWide(2))),
  }),

  t2CSEL: select((value) => value),
  t2CSINC: select((value) => value + 1),
  t2CSINV: select((value) => ~value),
  t2CSNEG: select((value) => -value),
  t2ABS: sized(6, {
    meaning: 'absolute value; it becomes a comparison and a branch',
    operands: [output('rGPR'), input('rGPR')],
    run: (cpu) => cpu.set(0, Math.abs(cpu.get(1) | 0)),
  }),
  // Their names up to LLVM 17, and then up to 19.
  ...family('t2MOVsrl', { _flag: SHIFTS_INTO_CARRY.srl, _glue: SHIFTS_INTO_CARRY.srl }),
  ...family('t2MOVsra', { _flag: SHIFTS_INTO_CARRY.sra, _glue: SHIFTS_INTO_CARRY.sra }),
  TCRETURNrinotr12: CONTROL_ROWS.TCRETURNri,
  tBLXr_noip: unassembled(CONTROL_ROWS.tBLXr),

  tLDRpci_pic: relativeAddress('tGPR', true),
  t2LDRpci_pic: relativeAddress('rGPR', true),
  tLDRLIT_ga_pcrel: relativeAddress('tGPR', false),
  t2LDRLIT_ga_pcrel: relativeAddress('rGPR', false),
  tPICADD: sized(2, {
    meaning: 'add pc',
    operands: [output('GPR'), tied('GPR'), ANY],
    run: (cpu) => cpu.set(0, cpu.get(1)),
  }),
} satisfies Record<string, OpcodeRow>;
