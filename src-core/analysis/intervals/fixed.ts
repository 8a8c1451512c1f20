/** Where the code itself needs physical registers: named operands, and the clobbers of calls. */
import { maskKey, type RegisterInfo } from '../../machine/register-info.ts';
import { BLOCK_LIVE_INS } from '../../mir/tables.ts';
import type { Block } from '../../model/block.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import { Trait } from '../../model/opcode.ts';
import { RegFlag, type RegisterMask } from '../../model/operand.ts';
import { physRegName, type PhysReg } from '../../model/register.ts';
import { normalSuccessors } from '../edge-kinds.ts';
import { liveInRegister, type LivenessScope } from '../live-units.ts';
import { endOf, pointOf, Slot, startOf, type Point } from './points.ts';
import type { FixedInterval } from './tables.ts';

/** The calls that share one register mask, in layout order. */
export interface MaskSites {
  readonly mask: RegisterMask;
  readonly points: Point[];
}

export function findMaskSites(fn: Func): MaskSites[] {
  const sites = new Map<string, MaskSites>();
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let instr = block.first; instr; instr = instr.next) {
      if (!instr.is(Trait.Call | Trait.Variadic)) continue;
      for (const { kind, mask } of instr.operands) {
        if (kind !== 'regmask') continue;
        const key = maskKey(mask);
        const known = sites.get(key);
        if (known) known.points.push(pointOf(instr));
        else sites.set(key, { mask, points: [pointOf(instr)] });
      }
    }
  }
  return [...sites.values()];
}

/** The units that the allocator never hands out, and so need not follow. */
function unallocatableUnits({ fn, module, target }: LivenessScope): Uint8Array {
  const { registers } = target;
  const units = new Uint8Array(registers.unitCount).fill(1);
  for (const unit of registers.allocatableUnits()) units[unit] = 0;
  const flags = target.flagsRegister === undefined ? [] : [target.flagsRegister];
  for (const reg of [...flags, ...target.reservedRegisters(fn, module).keys()]) {
    for (const unit of registers.unitsOf(reg)) units[unit] = 1;
  }
  return units;
}

/** By register unit. */
export function computeFixedIntervals(scope: LivenessScope): Map<number, FixedInterval> {
  const { fn, target } = scope;
  const scanner = new UnitScanner(fn, target.registers, unallocatableUnits(scope));
  for (let block = fn.lastBlock; block; block = block.previous) scanner.scan(block);
  return scanner.finish();
}

/** Walks the function backward, so it builds each range backward too. */
class UnitScanner {
  /** Each unit goes by the last register seen to name it, which is the first in the function. */
  private readonly found = new Map<number, { register: PhysReg; range: Point[] }>();
  /** For the units that are live here, where they stop being so. */
  private readonly ends = new Map<number, Point>();

  constructor(
    private readonly fn: Func,
    private readonly registers: RegisterInfo,
    private readonly ignored: Uint8Array,
  ) {}

  scan(block: Block): void {
    const liveIns = this.fn.table(BLOCK_LIVE_INS);
    // It is the unwinder that writes what is live into a landing pad.
    for (const { id } of normalSuccessors(block)) {
      for (const name of liveIns.get(id) ?? []) this.read(liveInRegister(name), endOf(block));
    }
    for (let instr = block.last; instr; instr = instr.previous) {
      if (!instr.is(Trait.Debug)) this.step(instr);
    }
    if (this.ends.size === 0) return;
    for (const [unit, end] of this.ends) this.found.get(unit)?.range.push(end, startOf(block));
    this.ends.clear();
  }

  finish(): Map<number, FixedInterval> {
    const intervals = new Map<number, FixedInterval>();
    for (const [unit, { register, range }] of [...this.found].sort(([a], [b]) => a - b)) {
      intervals.set(unit, { register: physRegName(register), range: range.reverse() });
    }
    return intervals;
  }

  private step(instr: Instr): void {
    for (const operand of instr.operands) {
      if (!operand.isPhysical || !operand.isDef) continue;
      const slot = operand.has(RegFlag.EarlyClobber) ? Slot.EarlyClobber : Slot.Register;
      this.write(operand.physReg, instr, slot);
    }
    for (const operand of instr.operands) {
      if (operand.isPhysical && operand.readsReg) this.read(operand.physReg, pointOf(instr));
    }
  }

  private write(reg: PhysReg, instr: Instr, slot: Slot): void {
    for (const unit of this.registers.unitsOf(reg)) {
      if (this.ignored[unit]) continue;
      const range = this.rangeOf(unit, reg);
      if (range.at(-1) === pointOf(instr, slot)) continue; // written twice, as `w0` and `x0`
      range.push(this.ends.get(unit) ?? pointOf(instr, Slot.Dead), pointOf(instr, slot));
      this.ends.delete(unit);
    }
  }

  private read(reg: PhysReg, point: Point): void {
    for (const unit of this.registers.unitsOf(reg)) {
      if (this.ignored[unit] || this.ends.has(unit)) continue;
      // An input that is also clobbered early must end where its new value begins.
      const early = (point - Slot.Register + Slot.EarlyClobber) as Point;
      this.ends.set(unit, this.rangeOf(unit, reg).at(-1) === early ? early : point);
    }
  }

  private rangeOf(unit: number, register: PhysReg): Point[] {
    const known = this.found.get(unit) ?? { register, range: [] };
    known.register = register;
    this.found.set(unit, known);
    return known.range;
  }
}
