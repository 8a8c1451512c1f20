/**
 * Tells a state that is endless from one that is only slow. One instruction of step 0 may have become
 * any number, so a long run proves nothing. It counts as endless only when one instruction alone has
 * run far more often than all of step 0's together.
 */
import { functionAttribute } from '../../../ir/attributes.ts';
import type { Func } from '../../../model/func.ts';
import type { Instr } from '../../../model/instr.ts';
import type { Program } from '../program.ts';
import { Stop } from '../stop.ts';

/** A loop that copies bytes goes round this often for each unit of fuel that step 0 spent on them. */
const REPETITION_FACTOR = 16;
const REPETITION_ALLOWANCE = 1000;
/** Showing that a long loop is endless could take hours, so it is left unjudged after this much. */
const MOST_EXTRA_FUEL = 16_000_000;

const PROBE_BYTES = 4096;

/** How many probes the whole stack has room for. */
export function probesOf({ module, space }: Program, { name }: Func): number {
  if (!functionAttribute(module, name, 'probe-stack')) return 0;
  const stated = Number(functionAttribute(module, name, 'stack-probe-size')?.value);
  return (space.stackTop - space.stackLimit) / (stated || PROBE_BYTES);
}

export class RunawayDetector {
  /** What each instruction has spent since the usual fuel ran out. */
  private readonly spent = new Map<Instr | undefined, number>();
  private left = MOST_EXTRA_FUEL;

  /** `probes` gives how often a loop may go round to touch each page of a frame. */
  constructor(
    private readonly spentAtStepZero: number,
    private readonly probes: () => number,
  ) {}

  /** Whether the run may go on. */
  spend(instr: Instr | undefined, fuel: number): boolean {
    this.left -= fuel;
    const spent = (this.spent.get(instr) ?? 0) + fuel;
    this.spent.set(instr, spent);
    const excess = spent - REPETITION_FACTOR * this.spentAtStepZero - REPETITION_ALLOWANCE;
    if (excess > 0 && excess > this.probes()) return false;
    if (this.left < 0) throw new Stop('unknown', 'it runs too long to be judged');
    return true;
  }
}
