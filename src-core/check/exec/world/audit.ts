/**
 * Holds a later state of IR to what it promises about memory: its lifetime markers, its alias metadata, and in
 * a whole module, what a function's attributes say that it leaves alone. Breaking one is undefined behaviour.
 *
 * A pointer loses its loan in memory, and an access without one is allowed if any parameter allows it.
 */
import type { Instr } from '../../../model/instr.ts';
import { OUTSIDE } from '../address-space.ts';
import type { Effect, Parameter } from '../callees.ts';
import type { Program } from '../program.ts';
import { undefinedBehaviour } from '../stop.ts';
import {
  locationOf,
  Pointer,
  type Cell,
  type MemoryObject,
  type Scalar,
  type Value,
} from '../values.ts';
import { AliasLog } from './aliasing.ts';
import { lend, loanOf, type Frame } from './loans.ts';

export class Audit {
  /** By descending address. */
  private readonly variables: MemoryObject[] = [];
  private readonly frames: Frame[] = [];
  private readonly aliases: AliasLog | undefined;

  constructor(private readonly program: Program) {
    // A dump has only the numbers of metadata nodes.
    this.aliases = program.whole && new AliasLog(program.aliasRules, () => true);
  }

  declare(name: string, address: number, size: number): void {
    const { variables } = this;
    if (this.program.space.isAllocated(address)) return;
    while (variables.length > 0 && variables[variables.length - 1].address <= address + size)
      variables.pop();
    variables.push({ ...OUTSIDE, kind: 'stack', name, address, size });
  }

  setLifetime(pointer: NonNullable<Scalar>, live: boolean): void {
    const variable = this.variableAt(locationOf(pointer));
    if (!variable) return;
    variable.live = live;
    this.aliases?.forget(variable);
  }

  renewScopes(list: string): void {
    this.aliases?.renewScopes(list);
  }

  /** Gives the inputs, with a loan on each pointer. */
  enter(frame: Frame, inputs: readonly Value[]): Value[] {
    this.frames.push(frame);
    const { parameters } = frame.contract;
    return inputs.map((value, at) =>
      parameters[at].copiedBytes === undefined ? lend(value, frame, parameters[at]) : value,
    );
  }

  /** The function's own copy of a `byval` argument is bound by `readonly` too. */
  lendCopy(copy: Scalar, parameter: Parameter): Value {
    const frame = this.frames[this.frames.length - 1];
    const writes =
      !frame.contract.pure && !parameter.attributes.some(({ name }) => name === 'readonly');
    return lend(copy, frame, { ...parameter, reads: true, writes, forgets: false });
  }

  leave(result: Value): void {
    const frame = this.frames.pop();
    if (frame && loanOf(result, frame)?.parameter.forgets)
      undefinedBehaviour(`@${frame.name} returns a pointer that it promises not to capture`);
    if (!frame || !result || Array.isArray(result)) return;
    const { dereferenceable } = this.program.promises.ofAttributes(frame.contract.resultAttributes);
    if (dereferenceable > 0 && this.isLocal(locationOf(result as bigint | Pointer), frame))
      undefinedBehaviour(`@${frame.name} returns one of its variables as dereferenceable`);
  }

  /** Gives whether the bytes have a value. LLVM speculates loads, so one that breaks a lifetime or an alias rule is only poison. */
  load(at: NonNullable<Scalar>, size: number, instr: Instr | undefined): boolean {
    const isLive = this.access(at, size, 'reads', instr)?.live ?? true;
    return isLive && !this.aliases?.forbidsLoad(locationOf(at), size, instr);
  }

  store(at: NonNullable<Scalar>, cells: readonly Cell[], instr: Instr | undefined): void {
    const [variable, [first]] = [this.access(at, cells.length, 'writes', instr), cells];
    if (variable && !variable.live)
      undefinedBehaviour(`${variable.name} is written outside its lifetime`);
    if (typeof first !== 'object') return;
    for (const frame of this.frames)
      if (!this.isLocal(locationOf(at), frame) && loanOf(first.pointer, frame)?.parameter.forgets)
        undefinedBehaviour(`@${frame.name} stores a pointer that it promises not to capture`);
  }

  /** Something has happened that the outside can see. */
  showEvent(): void {
    const frame = this.frames.find(({ contract }) => contract.pure);
    if (frame) undefinedBehaviour(`@${frame.name} has an effect, but promises to have none`);
  }

  private access(
    at: NonNullable<Scalar>,
    size: number,
    how: keyof Effect,
    instr: Instr | undefined,
  ): MemoryObject | undefined {
    const address = locationOf(at);
    const variable = this.variableAt(address);
    const symbol = this.program.space.symbolAt(address);
    if (how === 'writes')
      this.aliases?.note(variable ?? symbol ?? OUTSIDE, address, size, true, instr);
    for (const frame of symbol?.constant ? [] : this.frames)
      if (!this.allows(frame, at, how))
        undefinedBehaviour(`@${frame.name} ${how} memory that it promises to leave alone`);
    return variable;
  }

  private allows(frame: Frame, at: NonNullable<Scalar>, how: keyof Effect): boolean {
    const { elsewhere, parameters } = frame.contract;
    const loan = loanOf(at, frame);
    if (loan) return loan.parameter[how];
    if (this.isLocal(locationOf(at), frame)) return true;
    // The function may have allocated it.
    if (elsewhere[how] || this.program.space.isAllocated(locationOf(at))) return true;
    const isNamed = at instanceof Pointer && at.object.kind === 'global';
    return parameters.some((one) => (one[how] && !isNamed) || one.copiedBytes !== undefined);
  }

  private isLocal(address: number, { stack }: Frame): boolean {
    return address < stack && address >= this.program.space.allocationsEnd;
  }

  private variableAt(address: number): MemoryObject | undefined {
    if (!this.program.space.inStack(address)) return undefined;
    const variable = this.variables.findLast((one) => address < one.address + one.size);
    return variable && address >= variable.address ? variable : undefined;
  }
}
