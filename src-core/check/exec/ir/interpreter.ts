/** Executes a function in IR. Each block is turned into closures when it is first reached. */
import { incomingIndex, intrinsicName } from '../../../ir/instructions.ts';
import { IR } from '../../../ir/opcodes.ts';
import { isPhi, type Block, type BlockId } from '../../../model/block.ts';
import type { Signature } from '../../../model/detail.ts';
import type { Func } from '../../../model/func.ts';
import type { Instr } from '../../../model/instr.ts';
import { Trait } from '../../../model/opcode.ts';
import type { Operand } from '../../../model/operand.ts';
import { VOID } from '../../../model/type.ts';
import { CompileError } from '../../../support/errors.ts';
import type { Executor, Observer } from '../executor.ts';
import type { Program } from '../program.ts';
import { cannotExecute, Stop, undefinedBehaviour } from '../stop.ts';
import { bitsOf, buildValue, type Cell, type Scalar, type Value } from '../values.ts';
import { plainAccess, type World } from '../world/world.ts';
import { Activation } from './activation.ts';
import { believing } from './belief.ts';
import { withChoices } from './choices.ts';
import type { Action, Surroundings } from './site.ts';
import { translate, type Translation } from './translate.ts';

interface Step {
  readonly instr: Instr;
  /** Where its inputs are in `values`. */
  readonly slots: readonly number[];
  /** -1 when it has none. */
  readonly result: number;
  readonly fuel: number;
  readonly act: Action;
}

/** An operation on a wide integer or a vector becomes many instructions, or a loop. */
const BITS_PER_FUEL = 32;
const WIDE_DIVISION_FUEL = 100;

export class IrInterpreter implements Executor {
  /** By register; the constants follow. SSA never reads a stale one, so runs share them. */
  private readonly values: Value[];
  private readonly constantSlots = new Map<Operand, number>();
  private readonly code: (readonly Step[] | undefined)[] = [];
  private readonly surroundings: Surroundings;
  private readonly valueOf = (operand: Operand): Value => this.values[this.slotOf(operand)];

  constructor(
    private readonly program: Program,
    private readonly fn: Func,
    private readonly signature: Signature,
    rules: Omit<Surroundings, 'program' | 'fn'>,
  ) {
    this.surroundings = { program, fn, ...rules };
    this.values = new Array<Value>(fn.registers.limit).fill(undefined);
  }

  run(world: World, inputs: readonly (readonly Cell[])[], observer?: Observer): readonly Cell[] {
    return this.runIn(new Activation(world), inputs, observer);
  }

  runIn(
    activation: Activation,
    inputs: readonly (readonly Cell[])[],
    observer?: Observer,
  ): readonly Cell[] {
    const { world } = activation;
    this.receive(activation, inputs);
    let from: Block | undefined;
    for (let block = this.fn.entry; ;) {
      observer?.entered(block, from);
      if (from) this.takePhis(block, from, observer);
      let last = this.runBlock(block, activation, observer);
      while (world.departure === 'jumps') last = this.returnAgain(activation, observer);
      if (world.departure === 'unwinds' && last.opcode !== IR.invoke) world.resume(world.exception);
      if (last.opcode === IR.ret) return this.result(last, world);
      const next = world.departure
        ? last.operands[last.operands.length - 1].block
        : this.successor(last, world);
      world.departure = undefined;
      [from, block] = [last.block, this.fn.block(next)];
    }
  }

  /** `setjmp` returns for a second time. */
  private returnAgain(activation: Activation, observer: Observer | undefined): Instr {
    const { mark } = activation;
    if (!mark) return cannotExecute('a jump to a `setjmp` that is not known');
    activation.world.departure = undefined;
    if (mark.result !== undefined) this.values[mark.result] = 1n;
    return this.runBlock(mark.block, activation, observer, mark);
  }

  private receive(activation: Activation, inputs: readonly (readonly Cell[])[]): void {
    const { callees, codec } = this.program;
    callees.own(this.signature).parameters.forEach(({ type, copiedBytes }, index) => {
      let value = codec.decode(inputs[index], type);
      if (copiedBytes !== undefined) {
        const copy = activation.allocate(`argument ${index + 1}`, copiedBytes, 16);
        activation.world.copy(copy, value as Scalar, copiedBytes);
        value = copy;
      }
      if (index < this.fn.parameters.length) this.values[this.fn.parameters[index]] = value;
      else activation.extraArguments.push(value);
    });
  }

  private takePhis(block: Block, from: Block, observer: Observer | undefined): void {
    if (!block.first || !isPhi(block.first)) return;
    const phis = block.phis();
    const taken = phis.map((phi) => {
      const index = incomingIndex(phi, from);
      return index < 0
        ? cannotExecute('a phi with an edge missing')
        : this.valueOf(phi.operands[index]);
    });
    phis.forEach((phi, index) => (this.values[phi.operands[0].value] = taken[index]));
    if (observer) for (const phi of phis) observer.executed(phi, this.valueOf);
  }

  /** Gives the terminator, or a call that did not come back. */
  private runBlock(
    block: Block,
    activation: Activation,
    observer: Observer | undefined,
    after?: Instr,
  ): Instr {
    const { values } = this;
    const { world } = activation;
    const steps = (this.code[block.id] ??= this.stepsOf(block));
    const rest = after ? steps.slice(steps.findIndex(({ instr }) => instr === after) + 1) : steps;
    for (const { instr, slots, result, fuel, act } of rest) {
      world.instr = instr;
      world.spend(fuel);
      const inputs = new Array<Value>(slots.length);
      for (let index = 0; index < slots.length; index++) inputs[index] = values[slots[index]];
      const value = act(inputs, activation);
      if (result >= 0) values[result] = value;
      observer?.executed(instr, this.valueOf);
      if (world.departure === undefined) continue;
      if (world.departure !== 'marks') return instr;
      [activation.mark, world.departure] = [instr, undefined];
    }
    return block.last?.is(Trait.Terminator)
      ? block.last
      : cannotExecute('a block with no terminator');
  }

  private result(ret: Instr, world: World): readonly Cell[] {
    const { resultAttributes, returns } = this.program.callees.own(this.signature);
    if (returns === 'never' && world.leavesOpen) undefinedBehaviour('a noreturn function returns');
    if (ret.operands.length === 0) return [];
    const [value, type] = [this.valueOf(ret.operands[0]), this.signature.type.result];
    world.require(this.program.promises.ofAttributes(resultAttributes), value, type);
    return this.program.codec.encode(value, type);
  }

  private successor({ opcode, operands }: Instr, world: World): BlockId {
    if (opcode === IR.callbr) {
      const labels = operands.filter(({ kind }) => kind === 'block');
      return labels[this.surroundings.asProcess ? 0 : 1 + world.assemblyExit(labels.length - 1)]
        .block;
    }
    if (opcode === IR.unreachable) undefinedBehaviour('it reaches `unreachable`');
    if (opcode === IR.invoke) return operands[operands.length - 2].block;
    if (opcode === IR.br && operands.length === 1) return operands[0].block;
    const value =
      bitsOf(this.valueOf(operands[0])) ?? undefinedBehaviour('it branches on an undefined value');
    if (opcode === IR.br) return operands[value ? 1 : 2].block;
    if (opcode === IR.switch) {
      const index = operands.findIndex(
        (one, at) => at > 1 && one.constant && this.valueOf(one) === value,
      );
      return operands[index < 0 ? 1 : index + 1].block;
    }
    const id = this.program.labels.blockAt(this.fn, Number(value))?.id;
    const target = operands.find(({ kind, block }) => kind === 'block' && block === id);
    return target?.block ?? undefinedBehaviour('it branches to an address that is not listed');
  }

  private stepsOf(block: Block): Step[] {
    const acts = (instr: Instr): boolean =>
      isPhi(instr) ? !!instr.detail.flags?.length : !instr.is(Trait.Debug);
    const instrs = block.instrs().filter(acts);
    return instrs.map((instr) => {
      try {
        return this.stepFor(instr);
      } catch (error) {
        if (!(error instanceof Stop || error instanceof CompileError)) throw error;
        // It matters only if it is reached.
        const stop = error instanceof Stop ? error : new Stop('unknown', error.message);
        if (
          this.surroundings.asProcess &&
          (!instr.is(Trait.Terminator) || instr.opcode === IR.callbr)
        )
          return this.guessFor(instr, stop);
        return {
          instr,
          slots: [],
          result: -1,
          fuel: 1,
          act: (): never => {
            throw stop;
          },
        };
      }
    });
  }

  /** The run then proves nothing. But it goes on to choose what memory holds, which a process will need. */
  private guessFor(instr: Instr, stop: Stop): Step {
    const { result = -1, operands } = instr;
    const type = result < 0 ? VOID : this.fn.typeOf(operands[0]);
    const isPlain = type.kind === 'int' || type.kind === 'float' || type.kind === 'vector';
    const value = isPlain ? buildValue(this.program.layout, type, () => 1n) : undefined;
    // An intrinsic that makes vectors of a pointer most likely loads them, so they should hold telling values.
    const loaded = type.kind === 'struct' ? type.members.at(0) : type;
    const isPointer = (one: Operand): boolean =>
      one.isVirtual && one.isUse && this.fn.typeOf(one).kind === 'pointer';
    const source = loaded?.kind === 'vector' && intrinsicName(instr) && operands.find(isPointer);
    const act: Action = ([at], { world }) => {
      world.skipped ??= { stop, instr };
      if (source) world.load(at as Scalar, plainAccess(loaded));
      return value;
    };
    return { instr, slots: source ? [source.value] : [], result, fuel: 1, act };
  }

  private stepFor(instr: Instr): Step {
    const { program, fn } = this;
    const translation = translate(instr, this.surroundings);
    const { inputs } = translation;
    const types = [instr.operands[0], ...inputs]
      .filter((one) => one?.isVirtual)
      .map((one) => fn.typeOf(one));
    const bits = Math.max(1, ...types.map((type) => program.layout.bitsOf(type)));
    const loops = bits > 64 && /div|rem|^mul|to[fsu][pi]/.test(instr.opcode.name);
    return {
      instr,
      slots: inputs.map((operand) => this.slotOf(operand)),
      result: instr.result ?? -1,
      fuel: bits <= 64 ? 1 : Math.ceil(bits / BITS_PER_FUEL) * (loops ? WIDE_DIVISION_FUEL : 1),
      act: this.actionFor(instr, translation),
    };
  }

  private actionFor(instr: Instr, translation: Translation): Action {
    const { leavesOpen, believesPromises, program } = this.surroundings;
    if (leavesOpen && program.foreign) return withChoices(instr, this.fn, translation);
    return believesPromises ? believing(instr, this.surroundings, translation) : translation.act;
  }

  private slotOf(operand: Operand): number {
    if (operand.isVirtual) return operand.value;
    let slot = this.constantSlots.get(operand);
    if (slot === undefined) {
      const { constant } = operand;
      const value = constant && this.program.evaluate(constant, this.surroundings);
      this.constantSlots.set(operand, (slot = this.values.push(value) - 1));
    }
    return slot;
  }
}
