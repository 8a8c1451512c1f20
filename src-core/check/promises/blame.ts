/**
 * Moves the blame from a pass that believed a false promise to the pass that made it.
 *
 * LLVM's states hold many promises that are false and harmless, so one alone accuses nobody. But once a
 * step is seen to break the function, we look at the state ahead of it. If that has a false promise about
 * something which the step touched, the step had a right to do as it did. The promise is then followed
 * back to the first state in which it is false on the same input.
 */
import type { Func } from '../../model/func.ts';
import type { Instr, InstrId } from '../../model/instr.ts';
import type { Operand } from '../../model/operand.ts';
import type { Judgement } from '../../session/reports/bisect.ts';
import type { Accusation, Investigation } from '../bisect/investigation.ts';
import { passesOf } from '../bisect/steps.ts';
import type { Comparison, Harness } from '../exec/harness.ts';
import type { Watcher } from '../exec/machine/interpreter.ts';
import { instructionText } from '../exec/tracer.ts';
import type { Behaviour } from '../exec/world/behaviour.ts';
import { DROPS_COPIES, isExtension, VanishingCopies } from './extension.ts';
import { AccessLog, SCHEDULER, type FalseIndependence } from './memory.ts';
import { Believer, promised, type RegisterPromise } from './registers.ts';

const REGISTER_PROMISES: readonly RegisterPromise[] = ['nsw', 'nuw', 'undef', 'dead', 'killed'];
const MOST_TRIED = 50;
const GARBAGE_SEEDS = 8;

interface FalsePromise {
  /** The first makes the promise. */
  readonly instrs: readonly InstrId[];
  /** It completes "says": `nsw`, or `that its memory never changes`. */
  readonly claim: string;
  /** The last state that has it, if that is not the one ahead of the accused steps. */
  readonly lastSeen?: number;
  /** Whether it is false in a state, where `instrs` may have been other instructions. */
  judge(fn: Func, instrs: ReadonlySet<InstrId>): Judgement;
}

/** What the accused steps did. */
interface Deed {
  readonly touched: ReadonlySet<InstrId>;
  /** Removed, or given another opcode. */
  readonly replaced: ReadonlySet<InstrId>;
  /** The registers that the touched instructions name afterwards. */
  readonly registers: readonly Operand[];
  /** Afterwards, each instruction's place in the function. */
  readonly order: ReadonlyMap<InstrId, number>;
}

/** It is false wherever the function has all of the pair's memory operands. */
function madeWithOperands(fn: Func, { liar, other, claim }: FalseIndependence): FalsePromise {
  const operandsOf = (instrs: readonly Instr[]): string[] =>
    instrs.flatMap(({ detail }) => detail.memory ?? []).map((one) => JSON.stringify(one));
  const own = operandsOf([fn.instr(liar), fn.instr(other)]);
  const judge: FalsePromise['judge'] = (state) => {
    const present = new Set(operandsOf(state.instrs()));
    return own.every((one) => present.has(one)) ? 'bad' : 'good';
  };
  return { instrs: [liar, other], claim, judge };
}

export class PromiseTracer {
  constructor(
    private readonly investigation: Investigation,
    private readonly harness: Harness,
    private readonly witness: Behaviour,
  ) {}

  /** `accusation` is of the steps at which behaviour first differs. */
  async reconsider(accusation: Accusation): Promise<Accusation> {
    const { investigation } = this;
    const { timeline, machine } = investigation;
    const ahead = accusation.firstStep - 1;
    if (!investigation.stateAt(ahead).has('machine')) return accusation;
    const deed = this.deedOf(accusation);
    const promise =
      this.findFalsePromise(investigation.stateAt(ahead), deed, accusation) ??
      this.findFalseExtension(accusation);
    if (!promise) return accusation;
    const before = promise.lastSeen ?? ahead;
    const fn = investigation.stateAt(before);
    const text = instructionText(fn, machine, fn.instr(promise.instrs[0]));
    const made = await this.stepsThatMade(promise, before);
    if (!made) {
      investigation.warnings.add(
        `In the input already, \`${text}\` falsely says ${promise.claim}.`,
      );
      return accusation;
    }
    const believedBy = passesOf(timeline, accusation.firstStep, accusation.step).join(', ');
    const summary = `It makes a false promise: \`${text}\` says ${promise.claim}. At step ${accusation.step}, ${believedBy} relies on that. ${accusation.summary}`;
    return { ...accusation, ...made, summary, promise: { instr: promise.instrs[0], believedBy } };
  }

  private deedOf({ firstStep, step }: Accusation): Deed {
    const { investigation } = this;
    const edited = investigation.timeline
      .edits(step, firstStep - 1)
      .flatMap((edit) => ('instr' in edit ? edit.instr : []));
    const opcodes = new Map(
      investigation
        .stateAt(firstStep - 1)
        .instrs()
        .map(({ id, opcode }) => [id, opcode]),
    );
    const after = investigation.stateAt(step).instrs();
    const replaced = edited.filter(
      ({ id, attached, opcode }) => !attached || opcode !== opcodes.get(id),
    );
    return {
      touched: new Set(edited.map(({ id }) => id)),
      replaced: new Set(replaced.map(({ id }) => id)),
      registers: edited.flatMap(({ operands }) => operands.filter(({ isDef }) => isDef)),
      order: new Map(after.map(({ id }, at) => [id, at])),
    };
  }

  private run(fn: Func, watcher: Watcher): Comparison {
    return this.harness.replay(this.harness.stateOf(fn, { watcher }), this.witness).comparison;
  }

  /** Some garbage does no harm by chance, as when only its sign counts. */
  private believing(fn: Func, kind: RegisterPromise, ids: ReadonlySet<InstrId>): Judgement {
    let judgement: Judgement = 'good';
    for (let seed = 0; seed < GARBAGE_SEEDS && judgement === 'good'; seed++)
      ({ judgement } = this.run(fn, new Believer(fn, kind, ids, seed)));
    return judgement;
  }

  private findFalsePromise(fn: Func, deed: Deed, accusation: Accusation): FalsePromise | undefined {
    for (const kind of REGISTER_PROMISES) {
      const judge: FalsePromise['judge'] = (state, ids) => this.believing(state, kind, ids);
      const ids = fn
        .instrs()
        .filter((instr) => this.isRelevant(instr, kind, deed))
        .map(({ id }) => id);
      if (ids.length === 0 || judge(fn, new Set(ids)) !== 'bad') continue;
      const liar = ids.slice(0, MOST_TRIED).find((id) => judge(fn, new Set([id])) === 'bad');
      if (liar !== undefined) return { instrs: [liar], claim: `\`${kind}\``, judge };
    }
    return this.findFalseOperand(fn, deed, accusation);
  }

  /** The coalescer leaves nothing of a `SUBREG_TO_REG` but the copy, which a later pass may drop. */
  private findFalseExtension({
    firstStep,
    step,
    difference,
  }: Accusation): FalsePromise | undefined {
    const { investigation } = this;
    if (!passesOf(investigation.timeline, firstStep, step).some((pass) => DROPS_COPIES.test(pass)))
      return undefined;
    const extensionsAt = (at: number): Instr[] =>
      investigation.stateAt(at).instrs().filter(isExtension);
    const lastSeen = investigation
      .passEnds(firstStep - 1)
      .findLast((end) => investigation.stateAt(end).has('ssa') && extensionsAt(end).length > 0);
    if (lastSeen === undefined) return undefined;
    const liar = extensionsAt(lastSeen)
      .slice(0, MOST_TRIED)
      .find(({ id }) => {
        const comparison = this.run(
          investigation.stateAt(lastSeen),
          new VanishingCopies(new Set([id])),
        );
        return comparison.judgement === 'bad' && comparison.difference.place === difference?.place;
      });
    const judge: FalsePromise['judge'] = (fn, ids) =>
      this.run(fn, new VanishingCopies(ids)).judgement;
    return (
      liar && { instrs: [liar.id], claim: 'that the upper bits are zero already', lastSeen, judge }
    );
  }

  /** A flag matters to whoever replaces the instruction, and liveness to whoever writes the register. */
  private isRelevant(
    instr: Instr,
    kind: RegisterPromise,
    { touched, replaced, registers }: Deed,
  ): boolean {
    const operands = promised(instr, kind);
    if (operands.length === 0) return false;
    if (kind === 'nsw' || kind === 'nuw') return replaced.has(instr.id);
    const overlap = (a: Operand, b: Operand): boolean =>
      a.reg === b.reg ||
      (a.isPhysical &&
        b.isPhysical &&
        !!this.investigation.machine?.registers.overlaps(a.physReg, b.physReg));
    return (
      touched.has(instr.id) ||
      operands.some((one) => registers.some((other) => overlap(one, other)))
    );
  }

  private findFalseOperand(
    fn: Func,
    { touched, order }: Deed,
    { difference, firstStep, step }: Accusation,
  ): FalsePromise | undefined {
    const hasCrashed = difference?.what === 'ending';
    const logOf = (state: Func, ids: ReadonlySet<InstrId>): AccessLog | undefined => {
      const log = new AccessLog(state, ids);
      return this.run(state, log).judgement === 'unknown' ? undefined : log;
    };
    const judgeBy =
      (isFalse: (log: AccessLog) => boolean): FalsePromise['judge'] =>
      (state, ids) => {
        const log = logOf(state, ids);
        return !log ? 'unknown' : isFalse(log) ? 'bad' : 'good';
      };
    const misaligned = hasCrashed ? logOf(fn, touched)?.misaligned() : undefined;
    if (misaligned !== undefined) {
      const judge = judgeBy((log) => log.misaligned() !== undefined);
      return { instrs: [misaligned], claim: 'that its address is more aligned than it is', judge };
    }
    const ids = fn.instrs().map(({ id }) => id);
    const isDisturbed = (a: InstrId, b: InstrId): boolean =>
      !order.has(a) ||
      !order.has(b) ||
      ids.indexOf(a) < ids.indexOf(b) !== Number(order.get(a)) < Number(order.get(b));
    const whole = logOf(fn, new Set(ids));
    const pair = whole?.falseIndependences().find(({ liar, other }) => isDisturbed(liar, other));
    const judge = judgeBy((log) => log.falseIndependences().length > 0);
    if (pair) return { instrs: [pair.liar, pair.other], claim: pair.claim, judge };
    const passes = passesOf(this.investigation.timeline, firstStep, step);
    if (!passes.every((pass) => SCHEDULER.test(pass))) return undefined;
    const swapped = whole?.unrelatedMeetings().find(({ liar, other }) => isDisturbed(liar, other));
    return swapped && madeWithOperands(fn, swapped);
  }

  /** Undefined if it is false at step 0 already. */
  private async stepsThatMade(
    promise: FalsePromise,
    last: number,
  ): Promise<Pick<Accusation, 'firstStep' | 'step'> | undefined> {
    const { investigation } = this;
    const ids = this.withAncestors(promise.instrs, last);
    const judge = (step: number): Judgement => {
      const fn = investigation.stateAt(step);
      return fn.has('machine') ? promise.judge(fn, ids) : 'good';
    };
    // A promise may be dropped and made again, so it is the latest making that counts.
    let bad = last;
    for (const step of [0, ...investigation.passEnds(last)].filter((end) => end < last).reverse()) {
      const judgement = judge(step);
      if (judgement === 'bad') bad = step;
      if (judgement !== 'good') continue;
      const bounds = await investigation.search('execution', { good: step, bad }, judge);
      return { firstStep: bounds.good + 1, step: bounds.bad };
    }
    return undefined;
  }

  /** An instruction that a step put in the place of others may only have inherited their promise. */
  private withAncestors(instrs: readonly InstrId[], last: number): Set<InstrId> {
    const ids = new Set(instrs);
    for (let step = last; step > 0; step--) {
      const moves = this.investigation.timeline
        .edits(step)
        .filter((edit) => edit.kind === 'place-instr');
      if (!moves.some(({ instr, fromBlock }) => !fromBlock && ids.has(instr.id))) continue;
      for (const { instr, toBlock } of moves) if (!toBlock) ids.add(instr.id);
    }
    return ids;
  }
}
