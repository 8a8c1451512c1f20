/**
 * Finds an access to the memory beside another's, and brings the two together in one instruction:
 *
 *     ldr x1, [x0];  add x3, x3, #1;  ldr x2, [x0, #8]     =>     ldp x1, x2, [x0];  add x3, x3, #1
 *
 * The search runs forward from the first access until its base changes. To meet, either the second
 * moves up or the first moves down. The one that moves may not pass an access that may alias it,
 * nor an instruction with which it shares a register that either of them writes. If only a shared
 * data register is in the way, renaming may free it. Each way that fails is kept for the refusal.
 */
import type { Attempt, Obstacle } from '../../../explain/targets/aarch64-load-store.ts';
import { before } from '../../../model/block.ts';
import type { Instr, InstrContent } from '../../../model/instr.ts';
import { Trait } from '../../../model/opcode.ts';
import type { Operand } from '../../../model/operand.ts';
import { physRegName } from '../../../model/register.ts';
import { madeFrom, type Editor } from '../../../timeline/editor.ts';
import type { StepKind } from '../../passes/step-kinds.ts';
import { names, reads, writes } from '../liveness.ts';
import {
  accessOf,
  between,
  clearKills,
  findNear,
  implicitOperands,
  isFrameCode,
  mergedDetail,
  orderingOf,
  withoutKill,
  writesBack,
  writtenIn,
  type Access,
} from './access.ts';
import { substituteDebugValues } from './debug-values.ts';
import { memoryObstacle, registerObstacle } from './motion.ts';
import { applyRenaming, planRenaming, type Renaming } from './rename.ts';
import { refuse, rewrite, type Scope } from './scope.ts';

/** One way to merge: pairing, or widening a zero store. */
export interface Merger {
  readonly kind: StepKind;
  readonly rule: 'ldst-paired' | 'ldst-zero-stores-merged';
  /** Whether the later access is of a kind that goes with the earlier one. */
  matches(first: Access, second: Access): boolean;
  /** What forbids the merged instruction, wherever it is put. `low` has the lower address. */
  obstacle(scope: Scope, low: Access, high: Access): Obstacle | undefined;
  /** The merged instruction without its detail, and any that must follow it. */
  build(low: Access, high: Access, base: Operand): InstrContent[];
  statistics(first: Access): string[];
}

/** `up` puts the merged instruction where the first was, `down` where the second was. */
interface Motion {
  readonly direction: 'up' | 'down';
  readonly renaming?: Renaming;
}

/** How much further than the limit to look, only to say that the limit was the obstacle. */
const REPORTING_MARGIN = 2;

function byAddress(first: Access, second: Access): [low: Access, high: Access] {
  return first.offset < second.offset ? [first, second] : [second, first];
}

function markingObstacle({ hasWindowsCfi }: Scope, { instr }: Access): Obstacle | undefined {
  if (hasWindowsCfi && isFrameCode(instr)) return { kind: 'windows-unwind' };
  const suppressed = instr.detail.memory?.some(({ flags }) =>
    flags?.some((flag) => flag.includes('suppress-pair')),
  );
  return orderingOf(instr) ?? (suppressed ? { kind: 'suppressed' } : undefined);
}

/** Tries each way to bring the two together, and notes in `failed` why those before did not work. */
function chooseMotion(
  scope: Scope,
  first: Access,
  second: Access,
  failed: Attempt[],
): Motion | undefined {
  const crossed = between(first.instr, second.instr);
  const works = (way: string, obstacle: Obstacle | undefined): boolean => {
    if (obstacle) failed.push({ way, obstacle });
    return !obstacle;
  };
  const renamed = (direction: Motion['direction']): Motion | undefined => {
    if (
      !scope.context.flag('renaming') ||
      !scope.context.fn.has('tracks-liveness') ||
      writesBack(first)
    )
      return undefined;
    const plan = planRenaming(scope, first, second);
    if ('mentions' in plan) return { direction, renaming: plan };
    failed.push({ way: 'rename the first register', obstacle: plan });
    return undefined;
  };
  const reg = first.data.physReg;
  if (first.form.loads && names(second.data, reg)) {
    if (
      !works(
        'move the second up',
        writtenIn(crossed, reg) ?? memoryObstacle(scope, second, crossed),
      )
    )
      return undefined;
    works('keep their registers', { kind: 'same-register', register: physRegName(reg) });
    return renamed('up');
  }
  if (
    works(
      'move the second up',
      memoryObstacle(scope, second, crossed) ?? registerObstacle(second, crossed),
    )
  )
    return { direction: 'up' };
  const cfi = crossed.find((instr) => instr.is(Trait.Unwind));
  if (
    !works(
      'move the first down',
      cfi ? { kind: 'cfi', by: cfi.id } : memoryObstacle(scope, first, crossed),
    )
  )
    return undefined;
  if (works('move the first down', registerObstacle(first, crossed))) return { direction: 'down' };
  const onlyItsData = !first.form.loads && implicitOperands(first.instr).length === 0;
  return onlyItsData ? renamed('down') : undefined;
}

function replaceBoth(
  edit: Editor,
  merger: Merger,
  first: Access,
  second: Access,
  { direction }: Motion,
): void {
  const crossed = between(first.instr, second.instr);
  const [stays, moves] = direction === 'up' ? [first, second] : [second, first];
  moves.instr.operands.forEach((operand, index) => {
    if (!operand.isPhysical || !operand.isUse) return;
    if (direction === 'down') clearKills(edit, crossed, operand.physReg);
    else if (crossed.some((instr) => reads(instr, operand.physReg)))
      edit.setOperand(moves.instr, index, withoutKill(operand));
  });
  const originals = [first.instr, second.instr];
  const [low, high] = byAddress(first, second).map((access) => accessOf(access.instr) ?? access);
  const [merged, ...rest] = merger.build(low, high, stays.instr.operands[stays.form.base]);
  const operands = [...merged.operands, ...originals.flatMap(implicitOperands)];
  const contents = [
    { opcode: merged.opcode, operands, detail: mergedDetail(...originals) },
    ...rest,
  ];
  const made = contents.map((content) =>
    edit.insert(before(stays.instr), content, madeFrom(first.instr, second.instr)),
  );
  substituteDebugValues(edit, originals, made);
  for (const instr of originals) edit.remove(instr);
}

function tryPartner(scope: Scope, merger: Merger, first: Access, second: Access): boolean {
  const subjects = [first.instr, second.instr];
  const [low, high] = byAddress(first, second);
  const obstacle =
    markingObstacle(scope, first) ??
    markingObstacle(scope, second) ??
    merger.obstacle(scope, low, high);
  if (obstacle) return refuse(scope, merger.kind, subjects, obstacle);
  const failed: Attempt[] = [];
  const motion = chooseMotion(scope, first, second, failed);
  if (!motion) return refuse(scope, merger.kind, subjects, failed);
  if (motion.renaming && !applyRenaming(scope, motion.renaming, subjects)) return false;
  const reason = {
    rule: merger.rule,
    opcode: merger.build(low, high, first.instr.operands[first.form.base])[0].opcode.name,
    base: physRegName(first.base),
    offsets: [first.offset, second.offset],
    direction: motion.direction,
    crossed: between(first.instr, second.instr).length,
    failed,
  };
  return rewrite(scope, merger.kind, subjects, reason, merger.statistics(first), (edit) =>
    replaceBoth(edit, merger, first, second, motion),
  );
}

/** After the base has changed, the same offsets are a near miss only if nothing says otherwise. */
function seemRelated(first: Access, second: Access): boolean {
  const [a, b] = [first, second].map(({ instr }) => instr.detail.memory?.[0]?.base);
  return a?.kind !== 'value' || b?.kind !== 'value' || a.reg === b.reg;
}

/** Merges `first` with the nearest later access that it can. */
export function mergeWithLater(scope: Scope, merger: Merger, first: Access): boolean {
  const limit = scope.context.number('scan-limit');
  const overwritesBase = first.form.loads && names(first.data, first.base);
  let baseWriter = overwritesBase ? first.instr : undefined;
  let merged = false;
  findNear(first.instr, 'next', limit * REPORTING_MARGIN, (instr) => {
    const second = accessOf(instr);
    const adjacent =
      second?.base === first.base && Math.abs(second.offset - first.offset) === first.bytes;
    if (!adjacent || !merger.matches(first, second)) {
      if (!baseWriter && writes(instr, first.base)) baseWriter = instr;
      return false;
    }
    const subjects = [first.instr, instr];
    if (baseWriter) {
      if (seemRelated(first, second))
        refuse(scope, merger.kind, subjects, {
          kind: 'written',
          by: baseWriter.id,
          register: physRegName(first.base),
        });
      return true;
    }
    if (!findNear(first.instr, 'next', limit, (near: Instr) => near === instr)) {
      return !refuse(scope, merger.kind, subjects, {
        kind: 'scan-limit',
        option: 'scan-limit',
        limit,
      });
    }
    merged = tryPartner(scope, merger, first, second);
    return merged || writes(instr, first.base);
  });
  return merged;
}
