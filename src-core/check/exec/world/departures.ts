/**
 * Decides which of step 0's calls leave by another way than a return: by an exception, or by a `longjmp`
 * to the function's own `setjmp`.
 */
import { expandGroups } from '../../../ir/attributes.ts';
import { calleeName } from '../../../ir/instructions.ts';
import { IR } from '../../../ir/opcodes.ts';
import { printTypedConstant } from '../../../ir/printer/constants.ts';
import { afterPhis, type Block } from '../../../model/block.ts';
import type { Func } from '../../../model/func.ts';
import type { Instr } from '../../../model/instr.ts';
import type { Contract } from '../callees.ts';
import type { Program } from '../program.ts';
import type { Dice } from '../seeded.ts';
import type { MemoryObject } from '../values.ts';
import type { Call } from './world.ts';
import type { Extent } from './exposure.ts';

/** `marks` is the first return of `setjmp`, and `jumps` goes back there. */
export type Departure = 'unwinds' | 'marks' | 'jumps';

const UNWINDING_PERCENT = 25;
const JUMPING_PERCENT = 40;
const SETJMP = /^_*(sig)?setjmp$/;

export function isSetjmp(instr: Instr): boolean {
  return instr.opcode === IR.call && SETJMP.test(calleeName(instr) ?? '');
}

/**
 * Code generation numbers the types that a function catches in an order of its own. So an exception
 * has a known selector only if there is one such type, which is number 1, or if it matches none.
 */
export function selectorOf(fn: Func): bigint {
  const pads = fn.instrs().filter(({ opcode }) => opcode === IR.landingpad);
  const types = pads.flatMap(({ inputs }) =>
    inputs.map(({ constant }) => constant && printTypedConstant(constant)),
  );
  const hasFilter = pads.some(({ detail }) => detail.handlers?.includes('filter'));
  return new Set(types).size === 1 && !hasFilter ? 1n : 0n;
}

function isInLoop(start: Block): boolean {
  const reached = new Set(start.successors);
  for (const block of reached) for (const next of block.successors) reached.add(next);
  return reached.has(start);
}

export class Departures {
  /** What C leaves indeterminate after the jump: variables that were written, or came to life, meanwhile. */
  readonly sinceMark = { written: [] as Extent[], born: [] as MemoryObject[] };
  private phase: 'unmarked' | 'marked' | 'over' = 'unmarked';

  constructor(
    private readonly program: Program,
    private readonly selector: bigint,
  ) {}

  get isMarked(): boolean {
    return this.phase === 'marked';
  }

  choose(instr: Instr, call: Call, contract: Contract, dice: Dice): Departure | undefined {
    if (isSetjmp(instr)) {
      this.phase = this.phase === 'unmarked' && !isInLoop(instr.block) ? 'marked' : 'over';
      return 'marks';
    }
    if (this.mayUnwind(instr, call) && dice.percent(UNWINDING_PERCENT)) return 'unwinds';
    const { reads, writes } = contract.elsewhere;
    const mayJump =
      this.isMarked && reads && writes && contract.returns !== 'always' && !call.isTail;
    if (!mayJump || !dice.percent(JUMPING_PERCENT)) return undefined;
    this.phase = 'over';
    return 'jumps';
  }

  private mayUnwind(instr: Instr, { address, signature }: Call): boolean {
    if (instr.opcode !== IR.invoke) return false;
    const { module, callees } = this.program;
    const attributes = [signature, callees.at(address).declared].flatMap(
      (one) => one?.functionAttributes ?? [],
    );
    if (expandGroups(module, attributes).some(({ name }) => name === 'nounwind')) return false;
    const target = instr.block.successors.find(({ id }) => id === instr.operands.at(-1)?.block);
    const pad = target && afterPhis(target).before;
    if (pad?.opcode !== IR.landingpad) return false;
    if (this.selector === 1n) return pad.inputs.length > 0;
    const catchesAll = pad.inputs.some(({ constant }) => constant?.kind === 'null');
    return pad.hasFlag('cleanup') && !catchesAll && !pad.detail.handlers?.includes('filter');
  }
}
