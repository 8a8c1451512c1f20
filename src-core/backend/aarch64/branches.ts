/** Reads and builds the branches that end a block. */
import { Cond, invert } from '../../isa/aarch64/conditions.ts';
import { build } from '../../isa/aarch64/opcodes.ts';
import type { Block } from '../../model/block.ts';
import type { Func } from '../../model/func.ts';
import type { Instr, InstrContent } from '../../model/instr.ts';
import { Trait } from '../../model/opcode.ts';
import { blockOperand, imm, RegFlag } from '../../model/operand.ts';
import type { BranchAnalysis, BranchCondition } from '../target/instructions.ts';

/** What a conditional branch looks at, and the branch that is taken in the other case. */
export interface BranchTest {
  readonly subject: 'register' | 'bit';
  readonly takenOnZero: boolean;
  readonly opposite: string;
}

/** By opcode name, for all conditional branches but `Bcc`. */
export const BRANCH_TESTS: ReadonlyMap<string, BranchTest> = new Map(
  ['W', 'X'].flatMap((width): [string, BranchTest][] => [
    [`CBZ${width}`, { subject: 'register', takenOnZero: true, opposite: `CBNZ${width}` }],
    [`CBNZ${width}`, { subject: 'register', takenOnZero: false, opposite: `CBZ${width}` }],
    [`TBZ${width}`, { subject: 'bit', takenOnZero: true, opposite: `TBNZ${width}` }],
    [`TBNZ${width}`, { subject: 'bit', takenOnZero: false, opposite: `TBZ${width}` }],
  ]),
);

/** A direct branch names its destination last. */
export function destinationIndex({ opcode }: Instr): number {
  return opcode.operands.length - 1;
}

export function destinationOf(branch: Instr, fn: Func): Block | undefined {
  if (!branch.is(Trait.Branch) || branch.is(Trait.Opaque)) return undefined;
  const operand = branch.operands[destinationIndex(branch)];
  return operand.kind === 'block' ? fn.block(operand.block) : undefined;
}

export function conditionOf(branch: Instr): BranchCondition {
  const operands = branch.operands.slice(0, destinationIndex(branch));
  for (let at = 0; at < operands.length; at++) {
    if (operands[at].has(RegFlag.Kill)) operands[at] = operands[at].withFlags(0, RegFlag.Kill);
  }
  return { opcode: branch.opcode.name, operands };
}

export function analyzeBranch(block: Block, fn: Func): BranchAnalysis | undefined {
  const first = block.firstTerminator;
  if (!first) {
    // An instruction that we do not know may well be a branch.
    return block.last?.is(Trait.Opaque) && block.successors.length > 1 ? undefined : {};
  }
  const second = nextReal(first);
  const taken = destinationOf(first, fn);
  if (!taken || (second && nextReal(second))) return undefined;
  if (first.is(Trait.Barrier)) return second ? undefined : { taken };
  if (!second) return { taken, condition: conditionOf(first) };
  const otherwise = second.is(Trait.Barrier) ? destinationOf(second, fn) : undefined;
  return otherwise && { taken, condition: conditionOf(first), otherwise };
}

function nextReal(instr: Instr): Instr | undefined {
  let at = instr.next;
  while (at?.is(Trait.Debug)) at = at.next;
  return at;
}

export function buildBranch({ taken, condition, otherwise }: BranchAnalysis): InstrContent[] {
  if (!taken) return [];
  const first = build(condition?.opcode ?? 'B', [
    ...(condition?.operands ?? []),
    blockOperand(taken.id),
  ]);
  return otherwise ? [first, build('B', [blockOperand(otherwise.id)])] : [first];
}

export function reverseCondition({
  opcode,
  operands,
}: BranchCondition): BranchCondition | undefined {
  const test = BRANCH_TESTS.get(opcode);
  if (test) return { opcode: test.opposite, operands };
  const code = operands[0].value;
  return code < Cond.AL ? { opcode, operands: [imm(invert(code))] } : undefined;
}
