/**
 * A module's private variables hold their initialisers only until its first call. So on most inputs a few calls
 * of its exported functions come ahead of the one that is judged. The seed decides them, and their results are events.
 */
import { functionHeader } from '../../../ir/module.ts';
import type { Type } from '../../../model/type.ts';
import type { Executor, Observer } from '../executor.ts';
import { findFormat } from '../floats.ts';
import type { Program } from '../program.ts';
import { Dice, mix } from '../seeded.ts';
import { spell } from '../show.ts';
import { buildValue, type Cell } from '../values.ts';
import type { World } from '../world/world.ts';
import { Activation } from './activation.ts';
import type { CalleeRunner } from './callee-runner.ts';

const COUNTS = [0, 0, 1, 1, 2, 3];
export const EARLIER_CALL = 'the earlier call ';

export class AfterEarlierCalls implements Executor {
  constructor(
    private readonly program: Program,
    private readonly names: readonly string[],
    private readonly runner: CalleeRunner,
    private readonly executor: Executor,
  ) {}

  run(world: World, inputs: readonly (readonly Cell[])[], observer?: Observer): readonly Cell[] {
    const dice = new Dice(mix(world.seed, COUNTS.length));
    for (let count = dice.pick(COUNTS); count > 0; count--)
      this.call(world, dice.pick(this.names), dice);
    return this.executor.run(world, inputs, observer);
  }

  private call(world: World, name: string, dice: Dice): void {
    const { program } = this;
    const signature = functionHeader(program.module, name)?.signature;
    if (!signature) return;
    const types = signature.type.parameters;
    const inputs = types.map((type) =>
      buildValue(program.layout, type, (scalar) => this.choose(scalar, dice)),
    );
    const { address } = program.space.symbol(name).object;
    const around = { program, leavesOpen: world.leavesOpen };
    const result = this.runner.run(around, address, signature, inputs, new Activation(world));
    const given = inputs.map((value, at) => spell(program, value, types[at])).join(', ');
    world.signal(`${EARLIER_CALL}@${name}(${given})`, result?.length ? [result] : []);
  }

  private choose(type: Type, dice: Dice): bigint {
    const { space, layout } = this.program;
    if (type.kind === 'pointer') return space.heapPointer(dice.below(2 ** 30));
    const small = dice.below(dice.pick([2, 5, 40])) - dice.pick([0, 0, 0, 3]);
    const bits = layout.bitsOf(type);
    return (
      findFormat(type)?.fromNumber(small) ??
      BigInt.asUintN(bits, dice.percent(80) ? BigInt(small) : dice.bits(bits))
    );
  }
}
