/** One register's turn: the physical registers that it may have, and what is in the way of each. */
import {
  QUEUE,
  stageOf,
  type LiveRange,
  type Stage,
} from '../../../../analysis/intervals/tables.ts';
import type { Obstacle, Standing } from '../../../../explain/allocation/greedy/reasons.ts';
import type { RegisterClass } from '../../../../machine/register-info.ts';
import { physRegName, type PhysReg, type VirtReg } from '../../../../model/register.ts';
import { joined } from '../../../../support/lists.ts';
import type { AllocationOrder } from '../shared/orders.ts';
import type { Allocation } from './allocation.ts';
import type { Crossing } from './matrix.ts';
import { INTERFERENCE } from './policies.ts';

export class Turn {
  readonly range: LiveRange;
  readonly weight: number;
  readonly stage: Stage;
  readonly regClass: RegisterClass;
  readonly hinted: PhysReg[] = [];
  private readonly classOrder: AllocationOrder;
  private readonly calls: readonly Crossing[];
  /** What `findFree` found in the way of each register that no call rules out. */
  private obstacles: Obstacle[] = [];

  constructor(
    readonly allocation: Allocation,
    readonly reg: VirtReg,
  ) {
    const { fn, classes, hints, matrix } = allocation;
    this.range = allocation.rangeOf(reg);
    this.weight = allocation.weightOf(reg);
    this.stage = stageOf(fn, reg);
    this.regClass = classes.of(reg);
    this.calls = matrix.callsCrossed(this.range);
    this.classOrder = classes.order(this.regClass);
    for (const hint of hints.of(reg)) {
      const register = hints.resolve(reg, hint);
      if (register === undefined || this.hinted.includes(register)) continue;
      if (this.classOrder.registers.includes(register)) this.hinted.push(register);
    }
  }

  /** The hinted registers, then the rest of the allocation order. */
  get order(): readonly PhysReg[] {
    const { hinted } = this;
    const { registers } = this.classOrder;
    if (hinted.length === 0) return registers;
    return joined(
      hinted,
      registers.filter((register) => !hinted.includes(register)),
    );
  }

  get isSpillable(): boolean {
    return this.weight !== Infinity;
  }

  /** The first register in the order that nothing stands in the way of. */
  findFree(except?: PhysReg): PhysReg | undefined {
    this.obstacles = [];
    const { hinted } = this;
    for (const register of hinted) if (register !== except && this.tries(register)) return register;
    for (const register of this.classOrder.registers) {
      if (register !== except && !hinted.includes(register) && this.tries(register))
        return register;
    }
    return undefined;
  }

  isFree(register: PhysReg): boolean {
    return !this.isClobbered(register) && !this.obstacleTo(register);
  }

  /** Whether a call or the code's own use of the register is in the way, which no eviction helps. */
  isRuledOut(register: PhysReg): boolean {
    if (this.isClobbered(register)) return true;
    return this.allocation.matrix.fixedConflict(this.reg, this.range, register) !== undefined;
  }

  /** The evidence that every decision on this turn starts from. */
  standing(): Standing {
    const { fn } = this.allocation;
    const { text, reserved } = this.classOrder;
    return {
      stage: this.stage,
      priority: fn.table(QUEUE).get(this.reg) ?? 0,
      weight: this.weight,
      className: this.regClass.name,
      order: text,
      reserved,
      hints: this.hinted.length === 0 ? '' : this.hinted.map(physRegName).join(' '),
      obstacles: joined(this.callObstacles(), this.obstacles),
    };
  }

  /** As `isFree`, and notes what is in the way. */
  private tries(register: PhysReg): boolean {
    if (this.isClobbered(register)) return false;
    const obstacle = this.obstacleTo(register);
    if (obstacle) this.obstacles.push(obstacle);
    return !obstacle;
  }

  private isClobbered(register: PhysReg): boolean {
    if (this.calls.length === 0) return false;
    const { calls } = this.allocation.matrix.lane(register);
    for (const { sites } of this.calls) if (calls.includes(sites)) return true;
    return false;
  }

  private obstacleTo(register: PhysReg): Obstacle | undefined {
    const { allocation } = this;
    const fixed = allocation.matrix.fixedConflict(this.reg, this.range, register);
    if (fixed !== undefined) return { registers: physRegName(register), at: fixed, by: 'fixed' };
    const overlapping = allocation.matrix.occupants(this.range, register, 1);
    const occupant = allocation.context.policy(INTERFERENCE)(overlapping).at(0);
    if (!occupant) return undefined;
    const { reg, at } = occupant;
    return { registers: physRegName(register), at, by: reg, weight: allocation.weightOf(reg) };
  }

  /** One call rules out many registers, which share a row. */
  private callObstacles(): Obstacle[] {
    if (this.calls.length === 0) return [];
    const { matrix } = this.allocation;
    const order = this.classOrder.registers;
    return this.calls
      .map(({ sites, at }): Obstacle => ({
        registers: matrix.clobbered(sites, order),
        at,
        by: 'call',
      }))
      .filter(({ registers }) => registers !== '');
  }
}
