/**
 * Proves that each use of a partly or wholly allocated function reads the value that it read
 * before allocation. It needs no inputs, and knows nothing of the allocator's liveness.
 *
 * Both functions are executed on symbols, a block at a time. Where a use reads values that came
 * into the block, the claim that they are equal is carried back through the predecessors until
 * each path reaches one definition, one constant, or a counterexample.
 *
 *     before          after
 *     %1 = load a     $r0 = load a
 *     %2 = load b     $r0 = load b
 *     store %1        store $r0     needs the first load's symbol, but holds the second's
 *
 * A claim that comes round a loop to a block that has it already is taken to hold, by induction
 * over the path, so each block takes up each claim once and the search ends.
 */
import { reversePostOrder } from '../../analysis/graph.ts';
import { ASSIGNMENTS, FRAME_OBJECTS } from '../../mir/tables.ts';
import type { Block } from '../../model/block.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import type { Operand } from '../../model/operand.ts';
import { physRegName } from '../../model/register.ts';
import type { Violation } from '../../model/violation.ts';
import type { AllocationBaseline } from './baseline.ts';
import { ForeignSummariser } from './foreign.ts';
import { AllocatedSummariser, type Fold, type Obligation } from './obligations.ts';
import type { Exit } from './summary.ts';
import { slotWord, UNDEFINED, UNRECOGNISED, type Sym } from './symbols.ts';

export { allocationBaseline, type AllocationBaseline } from './baseline.ts';

const MOST_VIOLATIONS = 10;
const SYMBOL_RANGE = 2 ** 26;

/** Undefined when the blocks or edges are no longer the baseline's, so that nothing is known. */
export function checkAllocation(baseline: AllocationBaseline, fn: Func): Violation[] | undefined {
  if (!fn.blocks().every((block) => keepsEdges(baseline, block))) return undefined;
  const Summariser = fn.facts.hasForeignPasses ? ForeignSummariser : AllocatedSummariser;
  const allocated = new Summariser(fn, baseline);
  allocated.summarise();
  const prover = new Prover(fn, baseline, allocated.exits);
  const violations: Violation[] = [];
  let failed: Obligation | undefined;
  for (const obligation of allocated.obligations) {
    // The words of one operand follow one another, and make one violation.
    if (failed?.instr === obligation.instr && failed.index === obligation.index) continue;
    const found = prover.refute(obligation);
    if (found === undefined) continue;
    failed = obligation;
    if (violations.push(describe(obligation, found)) === MOST_VIOLATIONS) break;
  }
  return [
    ...allocated.altered.slice(0, MOST_VIOLATIONS).map(describeAltered),
    ...violations,
    ...allocated.folds.flatMap(unmetInputs).slice(0, MOST_VIOLATIONS),
  ];

  function unmetInputs({ instr, inputs, absorbsOne }: Fold): Violation[] {
    const unmet = inputs.filter(({ expected, candidates }) =>
      candidates.every((actual) => !prover.tries(instr, expected, actual)),
    );
    const names = new Set(unmet.map(({ original }) => operandName(fn, original, false)));
    return (absorbsOne && names.size === 1 ? [] : [...names]).map((name) => ({
      rule: 'wrong-value',
      message: `${instr.opcode.name} in ${blockName(instr.block)} needs the value of ${name}, but may find it in none of its operands`,
      instr: instr.id,
      block: instr.block.id,
    }));
  }

  function describe({ instr, operand, original }: Obligation, found: Sym): Violation {
    const definer = baseline.symbols.definerOf(found);
    const culprit = definer === undefined ? undefined : fn.instr(definer);
    const holds = culprit
      ? `what ${culprit.opcode.name} in ${blockName(culprit.block)} left there`
      : baseline.symbols.isConstant(found)
        ? 'another constant'
        : 'an older value';
    const reader = `${instr.opcode.name} in ${blockName(instr.block)}`;
    const wanted = `the value of ${operandName(fn, original, false)}`;
    const message = operand.isReg
      ? `${reader} needs ${wanted}, but ${operandName(fn, operand, true)} may hold ${holds}`
      : `${reader} names @${operand.text}, which is not ${wanted}`;
    return { rule: 'wrong-value', message, instr: instr.id, block: instr.block.id };
  }
}

function describeAltered({ id, opcode, block }: Instr): Violation {
  const message = `${opcode.name} in ${blockName(block)} has another immediate than it had`;
  return { rule: 'altered-instruction', message, instr: id, block: block.id };
}

function keepsEdges({ successors }: AllocationBaseline, block: Block): boolean {
  const before = successors[block.id];
  if (before?.length !== block.successors.length) return false;
  return block.successors.every(({ id }) => before.includes(id));
}

function blockName({ id, detail }: Block): string {
  return `bb.${detail.number ?? id}`;
}

function operandName(fn: Func, operand: Operand, withAssignment: boolean): string {
  if (!operand.isVirtual) return `$${physRegName(operand.physReg)}`;
  const name = `%${fn.registers.get(operand.virtReg)?.label ?? operand.virtReg}`;
  const assigned = withAssignment ? fn.table(ASSIGNMENTS).get(operand.virtReg) : undefined;
  return assigned === undefined ? name : `$${assigned} (${name})`;
}

class Prover {
  /** For each reachable block, the claims about its entry that have been taken up. */
  private readonly claims: (Set<number> | undefined)[] = [];
  private readonly pending: { block: Block; wanted: Sym; held: Sym }[] = [];
  /** The claims that have been taken up for a proof that is allowed to fail. */
  private trail: (readonly [Set<number>, number])[] | undefined;

  constructor(
    private readonly fn: Func,
    private readonly baseline: AllocationBaseline,
    private readonly exits: readonly Exit[],
  ) {
    for (const block of reversePostOrder(fn)) this.claims[block.id] = new Set();
  }

  /** Whether the words are sure to be the expected ones. If not, no claim is left standing. */
  tries(instr: Instr, expected: readonly Sym[], actual: readonly Sym[]): boolean {
    const trail = (this.trail = [] as (readonly [Set<number>, number])[]);
    const holds = expected
      .slice(0, actual.length)
      .every(
        (word, at) => this.refute({ instr, expected: word, actual: actual[at] }) === undefined,
      );
    this.trail = undefined;
    if (!holds) for (const [claims, key] of trail) claims.delete(key);
    return holds;
  }

  /** What the operand may hold instead of the right value, if it may. */
  refute({
    instr,
    expected,
    actual,
  }: Pick<Obligation, 'instr' | 'expected' | 'actual'>): Sym | undefined {
    if (this.pending.length > 0) this.pending.length = 0;
    if (!this.claim(instr.block, expected, actual, true)) return actual;
    for (let next = this.pending.pop(); next; next = this.pending.pop()) {
      const { block, wanted, held } = next;
      if (block === this.fn.entry && !this.holdsOnEntry(wanted, held)) return held;
      // A result from a later block is not what an earlier execution of its instruction made.
      const current = held >= 0 || this.baseline.symbols.isConstant(held);
      for (const from of block.predecessors) {
        const left = this.baseline.exits[from.id].get(wanted);
        const right = this.exits[from.id].get(held);
        if (!this.claim(from, left, right, current)) return right;
      }
    }
    return undefined;
  }

  /** False when the claim fails within the block. What depends on its entry is queued. */
  private claim(block: Block, expected: Sym, actual: Sym, current: boolean): boolean {
    const claims = this.claims[block.id];
    if (!claims || expected === UNDEFINED || actual === UNRECOGNISED) return true;
    const open = expected >= 0 || (actual >= 0 && this.baseline.symbols.isConstant(expected));
    if (!open) return current && this.baseline.symbols.standsFor(actual, expected);
    // Two symbols as one number, which stays exact since each is within the range.
    const key = expected * SYMBOL_RANGE + actual;
    if (claims.has(key)) return true;
    claims.add(key);
    this.trail?.push([claims, key]);
    this.pending.push({ block, wanted: expected, held: actual });
    return true;
  }

  private holdsOnEntry(expected: Sym, actual: Sym): boolean {
    if (expected === actual) return true;
    return expected >= this.baseline.physicalWords && !this.isIncomingSlot(expected);
  }

  private isIncomingSlot(word: number): boolean {
    const frameIndex = Math.floor((word - slotWord(0, 0)) / (slotWord(1, 0) - slotWord(0, 0)));
    return frameIndex >= 0 && this.fn.table(FRAME_OBJECTS).get(frameIndex)?.kind === 'fixed';
  }
}
