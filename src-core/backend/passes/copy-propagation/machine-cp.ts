/**
 * Removes copies between physical registers, within a block. Operands are renamed only when that
 * lets a copy go, since another register may have a longer encoding.
 *
 *     r1 = COPY r0
 *     r2 = ADD r1, 4       =>       r2 = ADD r0, 4
 */
import { liveOuts, type LiveUnits } from '../../../analysis/live-units.ts';
import type { CopyReason } from '../../../explain/passes/copy-propagation.ts';
import type { RegisterInfo } from '../../../machine/register-info.ts';
import { GENERIC } from '../../../mir/opcodes.ts';
import type { Block } from '../../../model/block.ts';
import type { Instr } from '../../../model/instr.ts';
import { Trait } from '../../../model/opcode.ts';
import { RegFlag, type Operand } from '../../../model/operand.ts';
import { physRegName, type PhysReg } from '../../../model/register.ts';
import type { Editor } from '../../../timeline/editor.ts';
import type { Pass, PassContext } from '../pass.ts';

/** How many instructions are looked at on either side of a copy. */
const WINDOW = 40;

export const copyPropagation: Pass = {
  name: 'machine-cp',
  description: 'Removes the copies that allocation left and the code can do without',
  input: 'machine',
  needs: ['no-vregs', 'tracks-liveness'],
  optional: true,
  statistics: { copies: 'copies removed' },
  run(context) {
    const reserved = context.target.reservedRegisters(context.fn, context.module);
    for (const block of context.fn.blocks()) new BlockPropagator(context, block, reserved).run();
  },
};

interface Place {
  readonly instr: Instr;
  readonly index: number;
}

class BlockPropagator {
  private readonly registers: RegisterInfo;
  private liveOut: LiveUnits | undefined;

  constructor(
    private readonly context: PassContext,
    private readonly block: Block,
    private readonly reserved: ReadonlyMap<PhysReg, string>,
  ) {
    this.registers = context.target.registers;
  }

  run(): void {
    // Repeats go first, since renaming would turn them into copies of a register to itself.
    this.sweep((copy, to, from) => this.dropRepeat(copy, to, from));
    this.sweep(
      (copy, to, from) => this.readAtSource(copy, to, from) || this.computeInPlace(copy, to, from),
    );
  }

  private sweep(remove: (copy: Instr, to: PhysReg, from: PhysReg) => boolean): void {
    for (let copy = this.block.first; copy;) {
      const { next, operands } = copy;
      if (this.isPlainCopy(copy) && remove(copy, operands[0].physReg, operands[1].physReg))
        this.context.count('copies');
      copy = next;
    }
  }

  private isPlainCopy({ opcode, operands }: Instr): boolean {
    if (opcode !== GENERIC.COPY || operands.length !== 2 || !operands[1].readsReg) return false;
    const [to, from] = [operands[0].physReg, operands[1].physReg];
    if (this.reserved.has(to) || this.reserved.has(from)) return false;
    return (
      this.registers.bitsOf(to) === this.registers.bitsOf(from) &&
      !this.registers.overlaps(to, from)
    );
  }

  private dropRepeat(copy: Instr, to: PhysReg, from: PhysReg): boolean {
    const earlier = nearest(
      copy,
      'previous',
      (instr) => this.writes(instr, to) || this.writes(instr, from),
    );
    if (!earlier || !this.isPlainCopy(earlier) || earlier.operands[0].has(RegFlag.Dead))
      return false;
    if (!earlier.operands.every(({ reg }) => reg === to || reg === from)) return false;
    const reason: CopyReason = { rule: 'copy-changes-nothing', ...names(to, from) };
    return this.remove(copy, earlier, reason, (edit) => this.keepAlive(edit, earlier, copy, to));
  }

  private readAtSource(copy: Instr, to: PhysReg, from: PhysReg): boolean {
    const reads = this.readsAfter(copy, to);
    if (!reads?.every((place) => this.canRename(place, to, from))) return false;
    const last = reads.at(-1)?.instr;
    if (
      last &&
      nearest(copy, 'next', (instr) => instr === last || this.writes(instr, from)) !== last
    )
      return false;
    const reason: CopyReason = {
      rule: 'copy-read-at-source',
      readers: reads.length,
      ...names(to, from),
    };
    return this.remove(copy, last, reason, (edit) => {
      for (const place of reads) rename(edit, place, from);
      if (last) this.keepAlive(edit, copy, last, from);
    });
  }

  private computeInPlace(copy: Instr, to: PhysReg, from: PhysReg): boolean {
    const touches = (instr: Instr): boolean =>
      [to, from].some((reg) => this.writes(instr, reg) || this.reads(instr, reg).length > 0);
    const instr = nearest(copy, 'previous', touches);
    if (!instr?.operands.at(0)?.isDef || !this.canRename({ instr, index: 0 }, from, to))
      return false;
    if (this.writes(instr, to) || this.readsAfter(copy, from)?.length !== 0) return false;
    const reason: CopyReason = { rule: 'copy-computed-in-place', ...names(to, from) };
    return this.remove(copy, instr, reason, (edit) => rename(edit, { instr, index: 0 }, to));
  }

  private remove(
    copy: Instr,
    other: Instr | undefined,
    reason: CopyReason,
    adjust: (edit: Editor) => void,
  ): boolean {
    const subjects = other ? [copy, other] : [copy];
    return this.context.record.optionalStep({ kind: 'remove', subjects, reason }, (edit) => {
      adjust(edit);
      edit.remove(copy);
    });
  }

  /** All that reads the value that `reg` has after an instruction; undefined if that is not known. */
  private readsAfter(start: Instr, reg: PhysReg): Place[] | undefined {
    const places: Place[] = [];
    let left = WINDOW;
    for (let instr = start.next; instr; instr = instr.next) {
      if (instr.is(Trait.Debug)) continue;
      if (left-- === 0) return undefined;
      for (const index of this.reads(instr, reg)) places.push({ instr, index });
      if (this.writes(instr, reg)) return this.writesAll(instr, reg) ? places : undefined;
    }
    this.liveOut ??= liveOuts(this.context, this.block);
    return this.liveOut.has(reg) ? undefined : places;
  }

  private reads({ operands }: Instr, reg: PhysReg): number[] {
    const indexes: number[] = [];
    for (let index = 0; index < operands.length; index++) {
      const { isPhysical, isUse, physReg } = operands[index];
      if (isPhysical && isUse && this.registers.overlaps(physReg, reg)) indexes.push(index);
    }
    return indexes;
  }

  private writes({ operands }: Instr, reg: PhysReg): boolean {
    for (const one of operands) {
      if (one.isDef && this.registers.overlaps(one.physReg, reg)) return true;
      if (one.kind === 'regmask' && !this.registers.preserves(one.mask, reg)) return true;
    }
    return false;
  }

  private writesAll({ operands }: Instr, reg: PhysReg): boolean {
    const covers = (one: Operand): boolean =>
      one.isDef &&
      this.registers.overlaps(one.physReg, reg) &&
      this.registers.bitsOf(one.physReg) >= this.registers.bitsOf(reg);
    const clobbers = (one: Operand): boolean =>
      one.kind === 'regmask' &&
      !this.registers.aliasesOf(reg).some((part) => this.registers.preserves(one.mask, part));
    return operands.some((one) => covers(one) || clobbers(one));
  }

  /** Whether an explicit operand that is exactly `old` could be `reg`. */
  private canRename({ instr, index }: Place, old: PhysReg, reg: PhysReg): boolean {
    const { opcode, operands, detail } = instr;
    const spec = opcode.operands.at(index);
    if (
      !spec ||
      operands[index].reg !== old ||
      detail.bundled ||
      instr.is(Trait.Meta | Trait.Return)
    )
      return false;
    const isBound =
      spec.tiedTo !== undefined ||
      opcode.operands.some(({ tiedTo, earlyClobber }) => tiedTo === index || earlyClobber);
    const namedAgain = operands.some(
      (one) => one.has(RegFlag.Implicit) && this.registers.overlaps(one.physReg, old),
    );
    if (isBound || namedAgain || (instr.is(Trait.Variadic) && !instr.is(Trait.Call))) return false;
    if (spec.className !== undefined)
      return this.registers.classNamed(spec.className).contains(reg);
    // A copy within one bank must not become a copy between banks.
    return (
      opcode === GENERIC.COPY &&
      this.registers.classes.some(
        (one) => one.allocatable && one.contains(old) && one.contains(reg),
      )
    );
  }

  /** `reg` now lives further than some `killed` flag may say. */
  private keepAlive(edit: Editor, first: Instr, end: Instr, reg: PhysReg): void {
    for (let instr: Instr | undefined = first; instr && instr !== end; instr = instr.next) {
      for (const index of this.reads(instr, reg)) {
        const operand = instr.operands[index];
        if (operand.has(RegFlag.Kill))
          edit.setOperand(instr, index, operand.withFlags(0, RegFlag.Kill));
      }
    }
  }
}

function nearest(
  from: Instr,
  way: 'previous' | 'next',
  stops: (instr: Instr) => boolean,
): Instr | undefined {
  let left = WINDOW;
  for (let instr = from[way]; instr && left > 0; instr = instr[way]) {
    if (instr.is(Trait.Debug)) continue;
    if (stops(instr)) return instr;
    left--;
  }
  return undefined;
}

function rename(edit: Editor, { instr, index }: Place, reg: PhysReg): void {
  edit.setOperand(instr, index, instr.operands[index].withReg(reg).withFlags(0, RegFlag.Kill));
}

function names(to: PhysReg, from: PhysReg): { to: string; from: string } {
  return { to: physRegName(to), from: physRegName(from) };
}
