/** One register's turn: the physical registers that it may have, and what is in the way of each. */
import type { MaskSites } from '../../../analysis/intervals/fixed.ts';
import { QUEUE, stageOf, type LiveRange, type Stage } from '../../../analysis/intervals/tables.ts';
import { physRegName, type PhysReg, type VirtReg } from '../../../model/register.ts';
import type { RegisterClass } from '../../../targets/interface/registers.ts';
import type { Allocation } from './allocation.ts';
import { INTERFERENCE } from './policies.ts';
import type { Obstacle, Standing } from './reasons.ts';

export class Turn {
  readonly range: LiveRange;
  readonly weight: number;
  readonly stage: Stage;
  readonly regClass: RegisterClass;
  readonly hinted: PhysReg[] = [];
  /** The hinted registers, then the rest of the allocation order. */
  readonly order: readonly PhysReg[];
  private readonly calls: ReadonlyMap<MaskSites, number>;
  /** What `findFree` found in the way, for each register that it tried. */
  private readonly obstacles = new Map<PhysReg, Obstacle>();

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
    const { registers } = classes.order(this.regClass);
    for (const hint of hints.of(reg)) {
      const register = hints.resolve(reg, hint);
      if (register === undefined || this.hinted.includes(register)) continue;
      if (registers.includes(register)) this.hinted.push(register);
    }
    const { hinted } = this;
    this.order =
      hinted.length === 0
        ? registers
        : [...hinted, ...registers.filter((register) => !hinted.includes(register))];
  }

  get isSpillable(): boolean {
    return this.weight !== Infinity;
  }

  /** The first register in the order that nothing stands in the way of. */
  findFree(except?: PhysReg): PhysReg | undefined {
    for (const register of this.order) {
      if (register === except) continue;
      const obstacle = this.obstacleTo(register);
      if (!obstacle) return register;
      this.obstacles.set(register, obstacle);
    }
    return undefined;
  }

  obstacleTo(register: PhysReg): Obstacle | undefined {
    const immovable = this.immovableObstacleTo(register);
    if (immovable) return immovable;
    const { allocation } = this;
    const overlapping = allocation.matrix.occupants(this.range, register, 1);
    const occupant = allocation.context.policy(INTERFERENCE)(overlapping).at(0);
    if (!occupant) return undefined;
    const { reg, at } = occupant;
    return { registers: physRegName(register), at, by: reg, weight: allocation.weightOf(reg) };
  }

  /** A call or the code's own use of the register, which no eviction can help. */
  immovableObstacleTo(register: PhysReg): Obstacle | undefined {
    const { matrix } = this.allocation;
    const known = this.obstacles.get(register);
    if (known) return typeof known.by === 'number' ? undefined : known;
    for (const sites of matrix.lane(register).calls) {
      const at = this.calls.get(sites);
      if (at !== undefined) return { registers: physRegName(register), at, by: 'call' };
    }
    const at = matrix.fixedConflict(this.reg, this.range, register);
    return at === undefined ? undefined : { registers: physRegName(register), at, by: 'fixed' };
  }

  /** The evidence that every decision on this turn starts from. */
  standing(): Standing {
    const { fn, classes, context } = this.allocation;
    const { text, reserved } = classes.order(this.regClass);
    return {
      stage: this.stage,
      priority: fn.table(QUEUE).get(this.reg) ?? 0,
      weight: this.weight,
      className: this.regClass.name,
      order: text,
      reserved,
      hints: this.hinted.map(physRegName).join(' '),
      obstacles: context.record.keepsReasons ? mergeCalls(this.obstacles.values()) : [],
    };
  }
}

/** One call rules out many registers, which share a row. */
function mergeCalls(obstacles: Iterable<Obstacle>): Obstacle[] {
  const merged: Obstacle[] = [];
  for (const obstacle of obstacles) {
    const last = merged.at(-1);
    if (last?.by !== 'call' || obstacle.by !== 'call' || last.at !== obstacle.at)
      merged.push(obstacle);
    else
      merged[merged.length - 1] = { ...last, registers: `${last.registers} ${obstacle.registers}` };
  }
  return merged;
}
