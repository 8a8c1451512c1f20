/** Joins the two registers of a copy, when they never hold different values at the same time. */
import { dominatorTree } from '../../../../analysis/dominators.ts';
import type { CoalescerReason } from '../../../../explain/allocation/coalescer.ts';
import type { RegisterClass } from '../../../../machine/register-info.ts';
import { GENERIC } from '../../../../mir/opcodes.ts';
import type { Instr } from '../../../../model/instr.ts';
import { RegFlag } from '../../../../model/operand.ts';
import type { VirtReg } from '../../../../model/register.ts';
import { missing } from '../../../../support/errors.ts';
import { joined } from '../../../../support/lists.ts';
import type { Editor } from '../../../../timeline/editor.ts';
import type { PassContext } from '../../pass.ts';
import type { Classes } from '../shared/classes.ts';
import { isFullCopy } from '../shared/operands.ts';
import { asMove, isSameMove, type Move } from './move.ts';
import type { Overlap, Webs } from './webs.ts';

export class Joiner {
  /** The registers that came out of a join. */
  readonly survivors = new Set<VirtReg>();

  constructor(
    private readonly context: PassContext,
    private readonly classes: Classes,
    private readonly webs: Webs,
  ) {}

  /** Returns why the copy must stay, if it must. */
  join(copy: Instr, move: Move): CoalescerReason | undefined {
    const { whole, part, index } = move;
    if (whole === part) {
      if (index === '') this.removeIdentity(copy);
      return undefined;
    }
    const [wholeClass, partClass] = [this.classes.of(whole), this.classes.of(part)];
    const common = this.context.target.registers.matchingSuperClass(wholeClass, partClass, index);
    if (!common || this.classes.size(common) === 0) {
      return { rule: 'no-common-class', classes: [wholeClass.name, partClass.name], index };
    }
    const redundant = new Set([copy]);
    const conflict = this.webs.findConflict(whole, part, (overlap) => {
      if (!this.isRedundant(overlap, move)) return false;
      redundant.add(overlap.definition);
      return true;
    });
    if (conflict) return { rule: 'values-differ', ...conflict, definition: conflict.definition.id };
    this.merge(copy, move, common, redundant);
    return undefined;
  }

  /** Whether a definition gives its register the value that the other one already holds. */
  private isRedundant({ definition, live }: Overlap, move: Move): boolean {
    if (isSameMove(move, asMove(definition))) return true;
    if (move.index !== '') return false;
    if (definition.opcode === GENERIC.IMPLICIT_DEF) return true;
    const twin = this.context.fn.definition(live);
    return twin !== undefined && this.copiesSameValue(twin, definition);
  }

  /** Both copy one register, which cannot be written between the first and the second. */
  private copiesSameValue(first: Instr, second: Instr): boolean {
    if (!isFullCopy(first) || !isFullCopy(second)) return false;
    const source = first.operands[1];
    if (!source.isVirtual || source.reg !== second.operands[1].reg) return false;
    const origin = this.context.fn.definition(source.virtReg);
    return origin !== undefined && this.dominates(origin, first) && this.dominates(first, second);
  }

  private dominates(a: Instr, b: Instr): boolean {
    const { slots } = this.webs;
    if (a.block === b.block) return slots.of(a) < slots.of(b);
    return dominatorTree(this.context.fn).dominates(a.block, b.block);
  }

  private merge(copy: Instr, move: Move, common: RegisterClass, redundant: Set<Instr>): void {
    const { context } = this;
    const { index } = move;
    const keepsPart = index === '' && this.outranks(move.part, move.whole);
    const [survivor, absorbed] = keepsPart ? [move.part, move.whole] : [move.whole, move.part];
    this.classes.change(survivor, common, 'class-narrowed-to-join');
    const reason: CoalescerReason = { rule: 'registers-joined', index, removed: redundant.size };
    const subjects = [survivor, absorbed, copy];
    context.record.optionalStep({ kind: 'coalesce', subjects, reason }, (edit) => {
      this.webs.merge(survivor, absorbed);
      for (const instr of redundant) edit.remove(instr);
      for (const instr of joined(context.fn.references(absorbed), context.fn.debugUses(absorbed))) {
        this.substitute(edit, instr, { whole: survivor, part: absorbed, index });
      }
      this.survivors.add(survivor);
      context.count('joined');
    });
  }

  /** The register with more references stays, so that no reference is rewritten often. */
  private outranks(a: VirtReg, b: VirtReg): boolean {
    const { fn } = this.context;
    const lead = fn.defs(a).length + fn.uses(a).length - fn.defs(b).length - fn.uses(b).length;
    return lead > 0 || (lead === 0 && a < b);
  }

  private substitute(edit: Editor, instr: Instr, { whole, part, index }: Move): void {
    const { registers } = this.context.target;
    instr.operands.forEach((operand, at) => {
      if (operand.value !== part || !operand.isReg) return;
      const inner = operand.subReg;
      const subReg = index && inner ? registers.composeIndexes(index, inner) : index || inner;
      const moved = operand.withReg(whole, subReg ?? missing(`${inner} part of ${index}`));
      // The rest of `whole` is dead wherever `part` is written, or they would not be joined.
      const startsAfresh = index !== '' && inner === '' && operand.isDef;
      edit.setOperand(instr, at, startsAfresh ? moved.withFlags(RegFlag.Undef) : moved);
    });
  }

  private removeIdentity(copy: Instr): void {
    const reason: CoalescerReason = { rule: 'copy-to-itself' };
    this.context.record.optionalStep({ kind: 'remove-copy', subjects: [copy], reason }, (edit) => {
      edit.remove(copy);
    });
  }
}
