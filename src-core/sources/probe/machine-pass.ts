/** Records one run of a machine pass: a step for each group of events that changes something. */
import type { LlvmPass } from '../../explain/llvm/probe-reasons.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import type { Operand } from '../../model/operand.ts';
import type { VirtReg } from '../../model/register.ts';
import type { Writable } from '../../support/writable.ts';
import type { Editor } from '../../timeline/editor.ts';
import type { Recorder } from '../../timeline/recorder.ts';
import type { Decision } from '../../timeline/step.ts';
import type { Changes, CodeFollower } from './code.ts';
import type { FunctionEvent, InstrEvent, RawOperands } from './events.ts';
import { NO_STACK, type Group } from './group.ts';
import type { Content } from './instructions.ts';
import { LIVENESS_BITS } from './names.ts';

export interface MachinePass {
  readonly title: string;
  readonly spansFunctions: boolean;
  readonly groups: readonly Group[];
  /** What was found only when the pass had returned. Undefined if it never did. */
  readonly remainder: readonly FunctionEvent[] | undefined;
  /** For the step that holds all of a pass's work. */
  readonly whole?: Partial<Pick<Group, 'prepare'>> & {
    readonly kind: string;
    finish?(edit: Editor): void;
  };
}

const UNFINISHED = { rule: 'llvm-pass' };

/**
 * A step is settled when it ends its pass, or ends a decision of a known shape in a pass all of
 * whose work the hooks have seen. So whether it is depends on what follows it, and the next group
 * is looked for before the step is closed.
 */
export function recordMachinePass(recorder: Recorder, code: CodeFollower, pass: MachinePass): void {
  const { groups, remainder } = pass;
  const isAllSeen = remainder !== undefined && isSlight(remainder, pass, code, recorder.fn);
  let position = 0;
  const advance = (): Group | undefined => {
    while (position < groups.length) {
      const group = groups[position++];
      for (const event of group.events) code.take(event);
      if (code.changesCode() || group.isDecision) return group;
    }
    if (position++ > groups.length || !remainder) return undefined;
    for (const event of remainder) code.take(event);
    return code.changesAnything() ? remainderGroup(pass, recorder) : undefined;
  };
  const firstStep = recorder.stepCount + 1;
  for (let next = advance(); next;) {
    const group = next;
    const decision: Writable<Decision> = {
      kind: 'pass',
      subjects: [],
      reason: UNFINISHED,
      unsettled: true,
    };
    recorder.step(decision, (edit) => {
      group.prepare?.(edit);
      const changes = code.apply(edit, group.replacesNothing);
      const isWhole = isAllSeen && group.isWhole && definesAllThatItUses(edit.fn, changes);
      ({
        kind: decision.kind,
        subjects: decision.subjects,
        reason: decision.reason,
      } = group.describe(changes, edit));
      next = advance();
      if (next && position > groups.length && isAllSeen) {
        code.apply(edit);
        next = undefined;
      }
      decision.unsettled = next || !remainder ? !isWhole : false;
    });
  }

  function remainderGroup(
    { title, spansFunctions, whole }: MachinePass,
    { stepCount }: Recorder,
  ): Group {
    return {
      events: [],
      replacesNothing: true,
      isWhole: true,
      prepare: whole?.prepare,
      describe: ({ instrs }, edit): Decision<LlvmPass> => {
        whole?.finish?.(edit);
        const { added, removed, changed, moved } = instrs.tally;
        const isRemainder = stepCount >= firstStep;
        const { stack } = NO_STACK;
        const reason: Writable<LlvmPass> = {
          rule: 'llvm-pass',
          title,
          isRemainder,
          added,
          removed,
          changed,
          moved,
          stack,
        };
        if (spansFunctions) reason.spansFunctions = true;
        return { kind: whole?.kind ?? 'pass', subjects: [], reason };
      },
    };
  }
}

/** Whether what the hooks missed is no more than side tables, and the flags `killed` and `dead`. */
function isSlight(
  remainder: readonly FunctionEvent[],
  { groups }: MachinePass,
  code: CodeFollower,
  fn: Func,
): boolean {
  if (groups.length === 0) return false;
  const late = new Map<number, InstrEvent>();
  for (const event of remainder) {
    if (event[0] === 'instr') late.set(event[1], event);
    else if (event[0] === 'layout' || (event[0] === 'block' && fn.has('no-vregs'))) return false;
  }
  if (late.size === 0) return true;
  const seen = new Map<number, Omit<Content, 'trailer'>>();
  for (const { events } of groups) {
    for (const event of events) {
      if (event[0] === 'instr' && late.has(event[1]))
        seen.set(event[1], { opcode: event[2], operands: event[3] });
    }
  }
  for (const [id, { 2: opcode, 3: operands }] of late) {
    const old = seen.get(id) ?? code.instrs.contentOf(id);
    if (old?.opcode !== opcode || !sameButForLiveness(old.operands, operands)) return false;
  }
  return true;
}

function sameButForLiveness(one: RawOperands, other: RawOperands): boolean {
  if (one.length !== other.length) return false;
  for (let at = 0; at < one.length; at += 2) {
    const differing = (one[at] as number) ^ (other[at] as number);
    if ((differing & ~LIVENESS_BITS) !== 0 || one[at + 1] !== other[at + 1]) return false;
  }
  return true;
}

/** A last guard against a cut in the middle of a decision. */
function definesAllThatItUses(fn: Func, { instrs: { added, removed, changed } }: Changes): boolean {
  const mostDefinitions = fn.has('ssa') ? 1 : Infinity;
  const isDefined = ({ isVirtual, virtReg }: Operand): boolean => {
    if (!isVirtual) return true;
    const { length } = fn.defs(virtReg);
    return length === 0 ? !isRead(fn, virtReg) : length <= mostDefinitions;
  };
  const isWhole = ({ operands }: Instr): boolean => operands.every(isDefined);
  return added.every(isWhole) && removed.every(isWhole) && changed.every(isWhole);
}

function isRead(fn: Func, reg: VirtReg): boolean {
  return fn
    .uses(reg)
    .some(({ operands }) => operands.some((one) => one.readsReg && one.reg === reg));
}
