/**
 * Spills a constant without the stack: folds it into its users, or rematerialises it for each.
 *
 *     %1 = MOV 42
 *     CALL f              =>     CALL f
 *     USE %1                     %2 = MOV 42
 *                                USE %2
 */
import { RegisterAccess, accessTo } from '../../../../../analysis/intervals/liveness.ts';
import { pointOf } from '../../../../../analysis/intervals/points.ts';
import type { Stage } from '../../../../../analysis/intervals/tables.ts';
import type { GreedyReason } from '../../../../../explain/allocation/greedy/reasons.ts';
import type { Instr } from '../../../../../model/instr.ts';
import type { RegisterClass } from '../../../../../machine/register-info.ts';
import { before, type Position } from '../../../../../model/block.ts';
import { Trait } from '../../../../../model/opcode.ts';
import type { Decision } from '../../../../../timeline/step.ts';
import type { StepKind } from '../../../step-kinds.ts';
import { cloneDefinition } from '../../shared/remat.ts';
import type { AllocationEditor } from '../editor.ts';
import type { RematSource } from '../families.ts';
import { FOLDED_INSTRUCTION } from '../policies.ts';
import type { Turn } from '../turn.ts';
import { recomputation } from './recompute.ts';
import type { Reference, Victims } from './victims.ts';

interface Site extends Reference {
  readonly constant: RematSource;
  readonly regClass: RegisterClass;
}

export const isDone = (): Stage => 'done';

/** Code for a terminator goes ahead of them all. */
export function aheadOf({ instr }: Reference): Position {
  return before((instr.is(Trait.Terminator) ? instr.block.firstTerminator : undefined) ?? instr);
}

function readsOf(victims: Victims): Reference[] {
  const reads = ({ instr, reg }: Reference): boolean =>
    (accessTo(reg, instr) & RegisterAccess.Read) !== 0;
  return victims.references().filter((ref) => reads(ref) && !victims.isInternalCopy(ref.instr));
}

export function foldConstant({ allocation, reg: spilled }: Turn, victims: Victims): void {
  const { fn, context, families } = allocation;
  for (const { instr, reg } of readsOf(victims)) {
    const constant = families.constantOf(reg);
    const index = instr.operands.findIndex((operand) => operand.isReg && operand.reg === reg);
    if (!constant || index < 0 || !instr.attached) continue;
    const folded = context.target.instructions.foldLoad(instr, index, constant.instr, fn);
    if (!folded) continue;
    const reason: GreedyReason = {
      rule: 'load-folded',
      load: constant.instr.id,
      from: instr.opcode.name,
      to: folded.opcode.name,
      at: allocation.slots.at(pointOf(instr)),
    };
    context.record.optionalStep({ kind: 'fold', subjects: [spilled, instr], reason }, (edit) => {
      victims.change(edit, (editor) => {
        editor.touch(reg);
        editor.update(instr, context.policy(FOLDED_INSTRUCTION)(folded));
      });
      context.count('folds');
    });
  }
}

export function rematerialise(turn: Turn, victims: Victims): void {
  const { allocation } = turn;
  const { context, families, classes } = allocation;
  const reads = readsOf(victims);
  const sites = reads.flatMap((ref): Site[] => {
    const ahead = aheadOf(ref).before ?? ref.instr;
    const constant = families.constantOf(ref.reg) ?? recomputation(allocation, ref.reg, ahead);
    const regClass =
      constant && families.classToRematerialise(constant, classes.of(ref.reg), aheadOf(ref));
    return constant && regClass && classes.size(regClass) > 0
      ? [{ ...ref, constant, regClass }]
      : [];
  });
  if (sites.length === 0) return;
  const reason = {
    rule: 'rematerialized' as const,
    definition: sites[0].constant.instr.id,
    sites: sites.length,
    blocked: reads.length - sites.length,
  };
  const decision = { kind: 'remat', subjects: [turn.reg], reason } satisfies Decision<
    GreedyReason,
    StepKind
  >;
  if (context.record.declinesOptional(decision)) return;
  context.record.stepWithOutcome(decision, (edit) => {
    const clones: Instr[] = [];
    const { created } = victims.change(edit, (editor) => {
      for (const site of sites) clones.push(rematerialiseAt(editor, site));
      if (reason.blocked > 0) return;
      // Copies that only feed each other round a loop would never be found dead.
      for (const { instr } of victims.references()) {
        if (instr.attached && victims.isInternalCopy(instr)) editor.remove(instr);
      }
    });
    context.count('remats', sites.length);
    const kept = clones.find(({ attached }) => attached);
    return {
      created: [...created.keys()],
      found: kept ? { definition: kept.id } : { isUnused: true },
    };
  });
}

function rematerialiseAt(editor: AllocationEditor, site: Site): Instr {
  const { instr, reg, constant, regClass } = site;
  const fresh = editor.createSibling(reg, isDone, regClass);
  editor.touch(reg);
  const clone = editor.insert(
    aheadOf(site),
    cloneDefinition(constant.content, fresh),
    constant.instr,
  );
  editor.rename(instr, reg, fresh);
  return clone;
}
