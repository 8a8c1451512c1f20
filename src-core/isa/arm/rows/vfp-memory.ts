/** Loads and stores of floating-point registers. Their addresses must be multiples of 4. */
import type { Cpu } from '../../../model/cpu.ts';
import { Trait, type OpcodeRow } from '../../../model/opcode.ts';
import { vfpOffset } from '../immediates.ts';
import { family, input, listedIndexes, output, PREDICATE, ranged, tied, wide } from './shapes.ts';
import { precisions, type Precision } from './vfp.ts';

const { MayLoad, MayStore, Variadic } = Trait;

function transfer(cpu: Cpu, stores: boolean, index: number, address: number, bytes: number): void {
  if (address % 4 !== 0) cpu.fault('the address of a floating-point access is not a multiple of 4');
  if (stores) cpu.storeWide(BigInt(address >>> 0), bytes, cpu.getWide(index));
  else cpu.setWide(index, cpu.loadWide(BigInt(address >>> 0), bytes));
}

/** The base may be a pool entry, which the assembler reaches from `pc`. */
function single(stores: boolean): (precision: Precision) => OpcodeRow {
  return ({ className, format }) =>
    wide({
      meaning: `${stores ? 'store' : 'load'} a floating-point register`,
      traits: stores ? MayStore : MayLoad,
      operands: [
        (stores ? input : output)(className),
        { ...input('GPR'), kinds: ['frame', 'pool'] },
        // FastISel gives `$noreg` for no offset.
        { ...ranged(0, 511), kinds: ['reg'] },
        ...PREDICATE,
      ],
      slotAddress: { base: 1, offset: 2 },
      asm: `${stores ? 'vstr' : 'vldr'}{c} {0}, {address1}`,
      run: (cpu) => transfer(cpu, stores, 0, cpu.get(1) + vfpOffset(cpu.get(2)), format.bits / 8),
    });
}

/** The registers are consecutive, and listed in order. */
function multiple(stores: boolean, bytes: number): Record<'IA' | 'IA_UPD' | 'DB_UPD', OpcodeRow> {
  const form = (direction: 'ia' | 'db', updates: boolean): OpcodeRow =>
    wide({
      meaning: `${stores ? 'store' : 'load'} several floating-point registers`,
      traits: Variadic | (stores ? MayStore : MayLoad),
      operands: [...(updates ? [output('GPR'), tied('GPR')] : [input('GPR')]), ...PREDICATE],
      asm: `${stores ? 'vstm' : 'vldm'}${direction}{c} {0}${updates ? '!' : ''}, {list}`,
      run(cpu) {
        const indexes = listedIndexes(cpu.instr);
        const [base, size] = [cpu.get(updates ? 1 : 0), bytes * indexes.length];
        const start = direction === 'db' ? base - size : base;
        if (updates) cpu.set(0, (direction === 'db' ? start : base + size) >>> 0);
        indexes.forEach((index, at) => transfer(cpu, stores, index, start + bytes * at, bytes));
      },
    });
  return { IA: form('ia', false), IA_UPD: form('ia', true), DB_UPD: form('db', true) };
}

export const VFP_MEMORY_ROWS = {
  ...precisions('VLDR', single(false)),
  ...precisions('VSTR', single(true)),
  ...family('VLDMS', multiple(false, 4)),
  ...family('VLDMD', multiple(false, 8)),
  ...family('VSTMS', multiple(true, 4)),
  ...family('VSTMD', multiple(true, 8)),
} satisfies Record<string, OpcodeRow>;
