/**
 * Keeps the lines of the listing from step to step. Most steps change few of those on screen, and a
 * line that is the same object is neither spelled nor painted again. A line holds for as long as all
 * that it was spelled from is identical, which is far quicker to check than to spell.
 */
import { BLOCK_SLOTS, SLOT_INDEXES } from '../../../src-core/analysis/intervals/tables.ts';
import { ASSIGNMENTS, FRAME_OBJECTS } from '../../../src-core/mir/tables.ts';
import { Block } from '../../../src-core/model/block.ts';
import type { Func } from '../../../src-core/model/func.ts';
import { Instr } from '../../../src-core/model/instr.ts';
import type { Frame } from '../../replay/replay.ts';
import type { Row } from '../../replay/rows.ts';
import type { Speller } from '../../replay/speller.ts';
import { lineOf, type Dress, type Line } from './lines.ts';

const MOST_KEPT = 2000;

export class LineCache {
  private readonly kept = new Map<Row, { line: Line; sources: readonly unknown[] }>();

  /** The flow changes with the step, so it is no part of this dress. */
  constructor(
    private readonly speller: Speller,
    private readonly dress: Omit<Dress, 'flow'>,
  ) {}

  lineOf(row: Row, frame: Frame, flow: Dress['flow']): Line {
    const sources = this.sourcesOf(row, frame, flow);
    const known = this.kept.get(row);
    if (sources && known && areIdentical(sources, known.sources)) return known.line;
    const line = lineOf(row, frame, this.speller, { ...this.dress, flow });
    if (this.kept.size >= MOST_KEPT) this.kept.clear();
    // The variable of a reload may be known only from its slot's other accesses.
    if (sources && !line.role) this.kept.set(row, { line, sources });
    return line;
  }

  /** Undefined for a line that the step marks, and for whole lines, which name much more. */
  private sourcesOf(row: Row, { fn, changes }: Frame, flow: Dress['flow']): unknown[] | undefined {
    if (this.dress.showsImplicit) return undefined;
    if (row instanceof Block)
      return changes.blocks.has(row) ? undefined : [flow, ...blockSources(row, fn)];
    if (!(row instanceof Instr) || changes.instrs.has(row)) return undefined;
    return instrSources(row, fn, this.dress.values?.variables.handlingOf(row));
  }
}

function blockSources({ id, detail, successors, probabilities }: Block, fn: Func): unknown[] {
  const own = [fn.has('machine'), detail, fn.table(BLOCK_SLOTS).get(id)?.[0], probabilities];
  return [...own, successors, ...successors.map((successor) => successor.detail)];
}

function instrSources({ id, opcode, detail, operands }: Instr, fn: Func, held: unknown): unknown[] {
  const sources = [fn.has('machine'), opcode, detail, held, fn.table(SLOT_INDEXES).get(id)];
  for (const operand of operands) {
    sources.push(operand);
    if (operand.isVirtual) {
      const reg = operand.virtReg;
      // A register that has no definition shows its class where it is read.
      sources.push(fn.registers.get(reg), fn.table(ASSIGNMENTS).get(reg), fn.defs(reg).length);
    } else if (operand.kind === 'block') sources.push(fn.block(operand.block).detail);
    else if (operand.kind === 'frame') sources.push(fn.table(FRAME_OBJECTS).get(operand.value));
  }
  return sources;
}

function areIdentical(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((item, at) => item === b[at]);
}
