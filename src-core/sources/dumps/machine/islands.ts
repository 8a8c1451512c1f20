/** Arm's constant islands copy entries of the pool, and instructions then name a copy by its label. */
import type { PoolEntry } from '../../../mir/tables.ts';
import type { Instr } from '../../../model/instr.ts';

/** The copies that `instrs` make and `pool` lacks, by label. LLVM's own pool never lists them. */
export function islandCopies(
  pool: { get(index: number): PoolEntry | undefined },
  instrs: Iterable<Instr>,
): [label: number, entry: PoolEntry][] {
  const copies: [number, PoolEntry][] = [];
  for (const { opcode, operands } of instrs) {
    if (opcode.name !== 'CONSTPOOL_ENTRY' || operands.length < 2) continue;
    const [label, entry] = [operands[0].value, pool.get(operands[1].value)];
    if (entry && isPlausible(label) && !pool.get(label)) copies.push([label, entry]);
  }
  return copies;
}

/** A damaged log must not make the table huge. */
function isPlausible(label: number): boolean {
  return label >= 0 && label < 1_000_000;
}
