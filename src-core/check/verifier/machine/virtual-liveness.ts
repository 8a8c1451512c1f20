/** Checks that definitions reach the uses of virtual registers, and that SSA form holds. */
import { isPhi, type Block } from '../../../model/block.ts';
import type { Func } from '../../../model/func.ts';
import type { Instr } from '../../../model/instr.ts';
import { Trait } from '../../../model/opcode.ts';
import type { Operand } from '../../../model/operand.ts';
import type { VirtReg } from '../../../model/register.ts';
import type { Report } from './report.ts';

/** A read that no definition in its own block precedes. */
interface ExposedRead {
  readonly instr: Instr;
  readonly operand: Operand;
  /** For a phi, the block at whose end the value is read. */
  readonly from: Block | undefined;
}

export function checkVirtualLiveness(report: Report): void {
  const { fn } = report;
  const search = new UpwardSearch(fn.allBlocks.length);
  for (const [reg, reads] of exposedReads(report)) {
    search.begin(fn.defs(reg));
    const read = reads.find(({ instr, from }) => search.reachesEntry(from ?? instr.block, !!from));
    if (!read) continue;
    const name = report.registerName(read.operand);
    const problem = fn.defs(reg).length === 0 ? 'is never defined' : 'is not defined on every path';
    report.atInstr(read.instr, 'undefined-virtual-register', `${name} ${problem}`);
  }
}

function exposedReads(report: Report): Map<VirtReg, ExposedRead[]> {
  const { fn } = report;
  const isSsa = fn.has('ssa');
  const exposed = new Map<VirtReg, ExposedRead[]>();
  const lastDefinedIn = new Int32Array(fn.registers.limit).fill(-1);
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let instr = block.first; instr; instr = instr.next) {
      if (instr.is(Trait.Debug)) continue;
      const { operands } = instr;
      for (let index = 0; index < operands.length; index++) {
        const operand = operands[index];
        // A write to a part of a register needs no earlier value in the other parts.
        if (!operand.isVirtual || operand.isDef || !operand.readsReg) continue;
        const from = mergesFrom(fn, instr, index);
        if (!from && lastDefinedIn[operand.value] === block.id) continue;
        const reads = exposed.get(operand.virtReg) ?? [];
        if (reads.push({ instr, operand, from }) === 1) exposed.set(operand.virtReg, reads);
      }
      for (let index = 0; index < operands.length; index++) {
        const operand = operands[index];
        if (!operand.isDef || !operand.isVirtual) continue;
        if (isSsa && lastDefinedIn[operand.value] >= 0) {
          const problem = `${report.registerName(operand)} is defined twice in SSA form`;
          report.atInstr(instr, 'single-definition', problem);
        }
        lastDefinedIn[operand.value] = block.id;
      }
    }
  }
  return exposed;
}

/** For an operand of a phi, the block at whose end it is read. */
export function mergesFrom(fn: Func, instr: Instr, index: number): Block | undefined {
  return isPhi(instr) ? fn.allBlocks.at(instr.operands.at(index + 1)?.value ?? 0) : undefined;
}

/** Walks against the edges from a register's reads to its definitions, each block once. */
export class UpwardSearch {
  private readonly defining: Int32Array;
  private readonly visited: Int32Array;
  private round = 0;

  constructor(blockCount: number) {
    this.defining = new Int32Array(blockCount);
    this.visited = new Int32Array(blockCount);
  }

  begin(definitions: readonly Instr[]): void {
    this.round++;
    for (const { block } of definitions) this.defining[block.id] = this.round;
  }

  reachesEntry(start: Block, fromEnd: boolean): boolean {
    const { defining, visited, round } = this;
    if ((fromEnd && defining[start.id] === round) || visited[start.id] === round) return false;
    visited[start.id] = round;
    const pending = [start];
    for (let block = pending.pop(); block; block = pending.pop()) {
      if (block.attached && !block.previous) return true;
      for (const predecessor of block.predecessors) {
        if (visited[predecessor.id] === round || defining[predecessor.id] === round) continue;
        visited[predecessor.id] = round;
        pending.push(predecessor);
      }
    }
    return false;
  }
}
