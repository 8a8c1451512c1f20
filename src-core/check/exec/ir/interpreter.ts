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
import type { Contract } from '../callees.ts';
import type { Executor, Observer } from '../executor.ts';
import type { Program } from '../program.ts';
import { cannotExecute, Stop, undefinedBehaviour } from '../stop.ts';
import {
  bitsOf,
  buildValue,
  UNWRITTEN_BYTE,
  type Cell,
  type Scalar,
  type Value,
} from '../values.ts';
import { Audit } from '../world/audit.ts';
import type { Frame } from '../world/loans.ts';
import { plainAccess, type World } from '../world/world.ts';
import { Activation } from './activation.ts';
import { believing, held, strictValueOf } from './belief.ts';
import { withChoices } from './choices.ts';
import { partialBytes } from './partial-values.ts';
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
/** Of a `byval` argument, which the optimiser may come to ask more of. */
const COPY_ALIGNMENT = 64;

export class IrInterpreter implements Executor {
  /** By register; the constants follow. SSA never reads a stale one, so runs share them. */
  private readonly values: Value[];
  /** Beside each value that is only partly defined. It stays empty until one is. */
  private readonly bytes: (readonly Cell[] | undefined)[] = [];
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
    const { program, signature, surroundings } = this;
    if (surroundings.believesPromises) world.audit ??= new Audit(program);
    return this.runIn(new Activation(world), program.callees.own(signature), inputs, observer);
  }

  runIn(
    activation: Activation,
    contract: Contract,
    inputs: readonly (readonly Cell[])[],
    observer?: Observer,
  ): readonly Cell[] {
    const { world } = activation;
    // Elsewhere, every state has the attributes that the function ends with.
    const audit =
      this.program.whole || this.surroundings.keepsOwnPromises ? world.audit : undefined;
    const frame = { name: this.fn.name, contract, stack: activation.stack };
    this.receive(activation, frame, inputs, audit);
    let from: Block | undefined;
    for (let block = this.fn.entry; ;) {
      observer?.entered(block, from);
      if (from) this.takePhis(block, from, observer);
      let last = this.runBlock(block, activation, observer);
      while (world.departure === 'jumps') last = this.returnAgain(activation, observer);
      if (world.departure === 'unwinds' && last.opcode !== IR.invoke) world.resume(world.exception);
      if (last.opcode === IR.ret) return this.result(last, world, frame, audit);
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

  private receive(
    activation: Activation,
    frame: Frame,
    inputs: readonly (readonly Cell[])[],
    audit: Audit | undefined,
  ): void {
    const [{ program, fn }, { contract }] = [this, frame];
    const given = contract.parameters.map(({ type, attributes }, index) => {
      const value = program.codec.decode(inputs[index], type);
      return audit ? held(program, program.promises.ofAttributes(attributes), value, type) : value;
    });
    // The pointers of the function that is judged have objects of their own.
    const restrictions = activation.isNested ? activation.world.restrictions : undefined;
    const values = (audit ?? restrictions)?.enter(frame, given) ?? given;
    contract.parameters.forEach(({ copiedBytes }, index) => {
      let value = values[index];
      if (copiedBytes !== undefined) {
        const copy = activation.allocate(`argument ${index + 1}`, copiedBytes, COPY_ALIGNMENT);
        activation.world.copy(copy, value as Scalar, copiedBytes);
        value = audit?.lendCopy(copy, contract.parameters[index]) ?? copy;
      }
      if (index < fn.parameters.length)
        this.assign(fn.parameters[index], value, partialBytes(inputs[index]));
      else activation.extraArguments.push(value);
    });
  }

  private assign(slot: number, value: Value, bytes: readonly Cell[] | undefined): void {
    this.values[slot] = value;
    if (bytes && this.bytes.length === 0) this.bytes.length = this.values.length;
    if (this.bytes.length > 0) this.bytes[slot] = bytes;
  }

  private takePhis(block: Block, from: Block, observer: Observer | undefined): void {
    if (!block.first || !isPhi(block.first)) return;
    const phis = block.phis();
    const taken = phis.map((phi) => {
      const index = incomingIndex(phi, from);
      return index < 0
        ? cannotExecute('a phi with an edge missing')
        : this.slotOf(phi.operands[index]);
    });
    const values = taken.map((slot) => this.values[slot]);
    const bytes = this.bytes.length > 0 ? taken.map((slot) => this.bytes[slot]) : undefined;
    phis.forEach((phi, index) => this.assign(phi.operands[0].value, values[index], bytes?.[index]));
    if (observer) for (const phi of phis) observer.executed(phi, this.valueOf);
  }

  /** Gives the terminator, or a call that did not come back. */
  private runBlock(
    block: Block,
    activation: Activation,
    observer: Observer | undefined,
    after?: Instr,
  ): Instr {
    const { values, bytes } = this;
    const { world } = activation;
    const steps = (this.code[block.id] ??= this.stepsOf(block));
    const rest = after ? steps.slice(steps.findIndex(({ instr }) => instr === after) + 1) : steps;
    for (const { instr, slots, result, fuel, act } of rest) {
      world.instr = instr;
      world.spend(fuel);
      const inputs = new Array<Value>(slots.length);
      for (let index = 0; index < slots.length; index++) inputs[index] = values[slots[index]];
      if (bytes.length > 0)
        activation.inputBytes = slots.some((slot) => bytes[slot])
          ? slots.map((slot) => bytes[slot])
          : undefined;
      const value = act(inputs, activation);
      if (result >= 0) this.assign(result, value, activation.resultBytes);
      activation.resultBytes = undefined;
      observer?.executed(instr, this.valueOf);
      if (world.departure === undefined) continue;
      if (world.departure !== 'marks') return instr;
      [activation.mark, world.departure] = [instr, undefined];
    }
    return block.last?.is(Trait.Terminator)
      ? block.last
      : cannotExecute('a block with no terminator');
  }

  private result(
    ret: Instr,
    world: World,
    frame: Frame,
    audit: Audit | undefined,
  ): readonly Cell[] {
    const [{ program, values, fn }, { contract }] = [this, frame];
    world.restrictions?.leave(frame);
    if (contract.returns === 'never' && (world.leavesOpen || audit))
      undefinedBehaviour('a noreturn function returns');
    const slot = ret.operands.length > 0 ? this.slotOf(ret.operands[0]) : undefined;
    audit?.leave(slot === undefined ? undefined : values[slot]);
    if (slot === undefined) return [];
    const [value, type] = [values[slot], this.signature.type.result];
    const promises = program.promises.ofAttributes(contract.resultAttributes);
    world.require(promises, value, type);
    // The bytes may be those of a NaN, which the promise makes poison.
    const bytes = promises.excludedClasses === 0n ? this.bytes[slot] : undefined;
    if (!audit) return bytes ?? program.codec.encode(value, type);
    if (
      contract.returned >= 0 &&
      bitsOf(value) !== bitsOf(values[fn.parameters[contract.returned]])
    )
      undefinedBehaviour(`@${fn.name} does not return the argument that it promises to`);
    return program.codec.encode(held(program, promises, value, type), type);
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
    if (leavesOpen && program.foreign) return withChoices(instr, this.surroundings, translation);
    return believesPromises ? believing(instr, this.surroundings, translation) : translation.act;
  }

  /** A state that is believed takes no choice for a scalar `undef` or `poison`, so a branch on one shows. */
  private constantOf({ constant }: Operand): [Value, Cell[] | undefined] {
    const { leavesOpen, believesPromises, strictness, program } = this.surroundings;
    if (strictness && constant) return [strictValueOf(constant, this.surroundings), undefined];
    const isExact =
      program.foreign && (leavesOpen || believesPromises) && constant?.type.kind === 'int';
    if (isExact && constant.kind === 'poison') return [undefined, undefined];
    if (isExact && constant.kind === 'undef')
      return [
        undefined,
        new Array<Cell>(program.layout.storeSizeOf(constant.type)).fill(UNWRITTEN_BYTE),
      ];
    return [constant && program.evaluate(constant, this.surroundings), undefined];
  }

  private slotOf(operand: Operand): number {
    if (operand.isVirtual) return operand.value;
    let slot = this.constantSlots.get(operand);
    if (slot === undefined) {
      this.assign((slot = this.values.length), ...this.constantOf(operand));
      this.constantSlots.set(operand, slot);
    }
    return slot;
  }
}
