/** Answers "why is this reload here?" in one sentence, with the decisions that led to it. */
import type { SourceVariable } from '../../analysis/variables/source-names.ts';
import type { TracedValue } from '../../analysis/variables/values.ts';
import type { TracedAccess, Variables } from '../../analysis/variables/variables.ts';
import type { Func } from '../../model/func.ts';
import type { Instr, InstrId } from '../../model/instr.ts';
import type { VirtReg } from '../../model/register.ts';
import { finish, type Work } from '../../support/work.ts';
import type { Reason } from '../../timeline/step.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import { describeValues, nounPhrase, variableNoun } from '../values.ts';
import { callNear, callsCrossed, type SpillCodePlace } from './crossed-calls.ts';
import type { Spill, Standing } from './greedy/reasons.ts';
import { plural } from './shared.ts';

export interface SpillStory {
  /** The step that spilled the value. */
  readonly step: number;
  /** The evictions, waits and splits of the registers that held it, in order, and that step last. */
  readonly chain: readonly number[];
  readonly sentence: string;
}

const CHAIN_KINDS = ['evict', 'requeue', 'split', 'spill'];

/** What the allocator's steps say, gathered in one walk. It holds for any replay of the recording. */
export interface SpillDecisions {
  /** By register: the steps that took a register from it, or gave it none. */
  readonly setbacks: ReadonlyMap<VirtReg, readonly number[]>;
  /** By the step of a spill. */
  readonly causes: ReadonlyMap<number, Cause>;
}

interface Cause {
  /** What holds the registers. */
  readonly shortage: string;
  /** If calls are part of the cause, those that the value lives across, the hottest first. */
  readonly calls?: readonly InstrId[];
}

export function* readSpillDecisions(timeline: Timeline): Work<SpillDecisions> {
  const { position } = timeline;
  const [setbacks, causes] = [new Map<VirtReg, number[]>(), new Map<number, Cause>()];
  for (let step = 1; step <= timeline.lastStep; step++) {
    if (!CHAIN_KINDS.includes(timeline.kind(step))) continue;
    const { kind, subjects, reason } = timeline.step(step);
    const regs = subjects.flatMap((subject) => (subject.kind === 'reg' ? subject.id : []));
    // LLVM's runs have a step for each store and reload, after the one that decides on them.
    const previous = setbacks.get(regs[0])?.at(-1);
    if (kind === 'spill' && !('standing' in reason) && timeline.kind(previous ?? 0) === 'spill')
      continue;
    for (const reg of kind === 'evict' ? regs.slice(1) : regs.slice(0, 1)) {
      if (!setbacks.get(reg)?.push(step)) setbacks.set(reg, [step]);
    }
    // The evidence names instructions by the slot indexes that they had before the step.
    if (kind === 'spill' && 'standing' in reason)
      causes.set(step, causeOf(reason as Grounds, regs[0], timeline.seek(step - 1)));
    yield;
  }
  timeline.seek(position);
  return { setbacks, causes };
}

export class SpillCauses {
  private readonly timeline: Timeline;

  constructor(
    private readonly variables: Variables,
    private readonly decisions = finish(readSpillDecisions(variables.timeline)),
  ) {
    this.timeline = variables.timeline;
  }

  /** For a spill, a reload or a rematerialisation of the present state. */
  storyAbout(instr: Instr): SpillStory | undefined {
    const { variables } = this;
    const made = variables.rematerialisedAt(instr);
    if (made === undefined) {
      const access = variables.spillAccesses([instr]).at(0);
      return access && this.storyOf(access);
    }
    const step = this.decisionBehind(made);
    const cause = this.decisions.causes.get(step);
    const name = this.nameOf(variables.inOperand(instr, 0), []);
    const pass = this.timeline.passAt(made)?.name;
    const why = cause
      ? this.because(cause, { instr, loads: true })
      : `${pass} found that cheaper than keeping it in a register`;
    const sentence = `${name} is rematerialised here because ${why}.`;
    return { step, chain: this.chainTo(step), sentence };
  }

  /** Takes an access of the present state. */
  storyOf(access: TracedAccess): SpillStory {
    const step = this.decidingStep(access);
    const name = this.nameOf(access.values, this.variables.ofSlot(access.slot, [access]));
    const action = `${name} is ${access.loads ? 'reloaded' : 'spilled'} here`;
    const cause = this.decisions.causes.get(step);
    const sentence = cause
      ? `${action} because ${this.because(cause, access)}.`
      : `${action}${this.observed(access, step)}.`;
    return { step, chain: this.chainTo(step), sentence };
  }

  /** A store that was moved afterwards is there for the sake of its slot's reloads. */
  private decidingStep({ step, slot, values }: TracedAccess): number {
    if (this.timeline.kind(step) !== 'hoist-spill') return this.decisionBehind(step);
    const reload = this.variables
      .spillAccesses()
      .find(
        (other) =>
          other.loads && other.slot === slot && other.values.some((one) => values.includes(one)),
      );
    return this.decisionBehind(reload?.step ?? step);
  }

  /** The spill that a step carries out, or else that step. */
  private decisionBehind(step: number): number {
    const subject = this.timeline.subjects(step).at(0);
    const own = subject?.kind === 'reg' ? this.decisions.setbacks.get(subject.id) : undefined;
    return own?.findLast((at) => at <= step && this.timeline.kind(at) === 'spill') ?? step;
  }

  private chainTo(last: number): number[] {
    const subject = this.timeline.subjects(last).at(0);
    const line = new Set(subject?.kind === 'reg' ? [subject.id] : []);
    for (const reg of line) {
      for (const parent of this.timeline.fn.registers.get(reg)?.origins ?? []) line.add(parent);
    }
    const steps = [...line].flatMap((reg) => this.decisions.setbacks.get(reg) ?? []);
    return [...new Set(steps.filter((step) => step < last).sort((a, b) => a - b)), last];
  }

  private nameOf(values: readonly TracedValue[], inSlot: readonly SourceVariable[]): string {
    const own = describeValues(this.variables, values);
    const noun = own ? nounPhrase(own) : inSlot.length > 0 ? variableNoun(inSlot) : 'a value';
    return noun[0].toUpperCase() + noun.slice(1);
  }

  private because({ shortage, calls }: Cause, place: SpillCodePlace): string {
    if (!calls) return shortage;
    const { fn } = this.timeline;
    const crossed = new Set(calls);
    // A later pass may have made the call anew.
    const counts = ({ id, origins }: Instr): boolean =>
      crossed.has(id) || origins.some((origin) => crossed.has(origin));
    const hottest = calls.length > 0 ? fn.allInstrs.at(calls[0]) : undefined;
    const call = callNear(fn, place, counts) ?? hottest;
    const others = calls.length > 1 ? ` (and ${plural(calls.length - 1, 'other call')})` : '';
    return `it lives across ${call ? this.callName(call) : 'a call'}${others}, and ${shortage}`;
  }

  private callName(call: Instr): string {
    const { variables } = this;
    const callee = call.operands.find(({ kind }) => kind === 'global' || kind === 'symbol');
    const name = callee ? `the call to \`${variables.titleOf(callee.text)}\`` : 'an indirect call';
    const line = variables.lineOf(call);
    return line > 0 ? `${name} on line ${line}` : name;
  }

  /** Without the allocator's evidence, the code still shows whether a call is crossed. */
  private observed(access: TracedAccess, step: number): string {
    const pass = this.timeline.passAt(step)?.name;
    const call = access.loads ? callNear(this.timeline.fn, access, () => true) : undefined;
    const crossing = call ? `, and it lives across ${this.callName(call)}` : '';
    const decision = pass ? ` because ${pass} gave it no register` : ', as it was in the input';
    return decision + crossing;
  }
}

/** Any allocator may give these with a spill. */
type Grounds = Reason &
  Partial<Pick<Spill, 'cause' | 'options'>> & {
    readonly standing: Pick<Standing, 'order' | 'weight' | 'obstacles'>;
  };

function causeOf({ cause, standing, options = [] }: Grounds, reg: VirtReg, fn: Func): Cause {
  if (cause === 'callee-saved-cost')
    return { shortage: 'that costs less than saving another callee-saved register' };
  const calls = standing.obstacles.filter(({ by }) => by === 'call');
  // A call also writes the link register, which shows as the code's own use of it.
  const byCalls = standing.obstacles.filter(
    ({ by, at }) => by === 'call' || (by === 'fixed' && calls.some((call) => call.at === at)),
  );
  const clobbered = byCalls.flatMap(({ registers }) => registers.split(' '));
  const usable = standing.order.split(' ').filter((register) => !clobbered.includes(register));
  const isHeavier = (register: string): boolean =>
    [...options, ...standing.obstacles].some(
      (one) =>
        ('register' in one ? one.register : one.registers) === register &&
        (one.weight ?? -1) >= standing.weight,
    );
  const holders = usable.every(isHeavier) ? 'heavier values' : 'other values';
  const all = (noun: string): string =>
    usable.length === 1 ? `the only ${noun}` : `all ${plural(usable.length, noun)}`;
  if (calls.length === 0)
    return { shortage: `${holders} hold ${all('register')} of its class while it is live` };
  const shortage =
    usable.length === 0
      ? 'no register of its class is callee-saved'
      : `${holders} hold ${all('callee-saved register')} at some point in its life`;
  return { shortage, calls: callsCrossed(fn, reg, calls[0].at) };
}
