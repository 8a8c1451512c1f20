/**
 * Executes a machine function at any settled step: in SSA, partly assigned, with an abstract
 * frame, or final. It is concrete, and what is undefined holds seeded garbage.
 */
import { incomingIndex } from '../../ir/instructions.ts';
import { FRAME_OBJECTS } from '../../mir/tables.ts';
import { isPhi, type Block } from '../../model/block.ts';
import type { Signature } from '../../model/detail.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import { Trait } from '../../model/opcode.ts';
import type { Operand } from '../../model/operand.ts';
import { alignTo } from '../../support/bits.ts';
import type { Target } from '../../targets/interface/target.ts';
import { CODE, RETURN_ADDRESS } from '../address-space.ts';
import type { Executor, Observer } from '../executor.ts';
import type { Program } from '../program.ts';
import { cannotExecute, crash } from '../stop.ts';
import type { Cell, Value } from '../values.ts';
import type { World } from '../world/world.ts';
import { GENERIC_MEANINGS } from './generic.ts';
import { Image } from './image.ts';
import { Linkage } from './linkage.ts';
import { Machine, type Transfer } from './machine.ts';

export interface MachineOptions {
  /** Whether it has its prologue and epilogues. The default is what its properties say. */
  readonly framed?: boolean;
  /** Moves an abstract frame down by some bytes. */
  readonly shift?: number;
}

export class MachineInterpreter implements Executor {
  private readonly machine: Machine;
  private readonly linkage: Linkage;
  private readonly framed: boolean;
  private readonly valueOf = (operand: Operand): Value =>
    operand.isReg ? this.machine.registers.read(this.machine.words.of(operand)) : undefined;

  constructor(
    program: Program,
    private readonly fn: Func,
    signature: Signature,
    target: Target,
    { framed = fn.has('framed'), shift = 0 }: MachineOptions = {},
  ) {
    const image = new Image(program, fn, {
      framed,
      shift,
      absoluteTables: target.assembly.inlinesPools,
    });
    this.framed = framed;
    this.machine = new Machine(fn, target, image);
    this.linkage = new Linkage(this.machine, program, fn, signature, framed);
  }

  run(world: World, inputs: readonly (readonly Cell[])[], observer?: Observer): readonly Cell[] {
    this.machine.reset(world);
    this.declareLocals(world);
    this.linkage.enter(inputs);
    let from: Block | undefined;
    for (let block = this.fn.entry; ;) {
      if (!block.first) world.spend(1);
      observer?.entered(block, from);
      if (from) this.takePhis(block, from);
      const next = this.runBlock(block, world, observer);
      if (typeof next === 'bigint') return this.linkage.leave(next);
      [from, block] = [block, next];
    }
  }

  private declareLocals(world: World): void {
    if (!world.leavesOpen) return;
    for (const [index, { kind, size, alignment, name }] of this.fn.table(FRAME_OBJECTS).entries()) {
      const address = this.machine.image.frameAddresses[index];
      if (kind === 'local') world.declare(`%stack.${name ?? index}`, address, size, alignment);
    }
  }

  private takePhis(block: Block, from: Block): void {
    if (!block.first || !isPhi(block.first)) return;
    const { machine } = this;
    const phis = block.phis();
    const taken = phis.map((phi) => {
      const index = incomingIndex(phi, from);
      if (index < 0) crash('it enters a block by an edge that its phis lack');
      return machine.registers.read(machine.placeOf(phi.operands[index]));
    });
    phis.forEach((phi, index) =>
      machine.registers.write(machine.placeOf(phi.operands[0]), taken[index]),
    );
  }

  /** Gives the next block, or the address that the function returns to. */
  private runBlock(block: Block, world: World, observer: Observer | undefined): Block | bigint {
    const { machine } = this;
    for (let instr = block.first; instr; instr = instr.next) {
      if (instr.is(Trait.Debug)) continue;
      machine.begin(instr);
      world.spend(1);
      this.execute(instr);
      const next = machine.transfer && this.follow(instr, machine.transfer);
      observer?.executed(instr, this.valueOf);
      if (next !== undefined) return next;
    }
    return block.next ?? crash('it runs off the end of the function');
  }

  private execute(instr: Instr): void {
    const { opcode } = instr;
    if (instr.is(Trait.CallFrame)) return this.adjustStack(instr);
    const meaning = opcode.run ?? GENERIC_MEANINGS.get(opcode);
    if (meaning) meaning(this.machine);
    else if (!instr.is(Trait.Meta) && !isPhi(instr)) cannotExecute(opcode.name);
  }

  /** Makes room for stack arguments, below any dynamic allocation. */
  private adjustStack({ opcode, operands }: Instr): void {
    const { machine } = this;
    const { stackPointer, stackAlignment } = machine.target.abi;
    const bytes = BigInt(alignTo(operands[0].value, stackAlignment));
    const change = opcode.name.endsWith('DOWN') ? -bytes : bytes;
    machine.setRegister(stackPointer, machine.getRegister(stackPointer) + change);
  }

  private follow(instr: Instr, transfer: Transfer): Block | bigint | undefined {
    const { machine, linkage } = this;
    const link = machine.getRegister(machine.target.abi.linkRegister);
    if (transfer.kind === 'leave') return link;
    const { kind, address } = transfer;
    if (kind === 'call' || instr.is(Trait.Call)) {
      linkage.call(address, kind === 'jump');
      return kind === 'jump' ? link : undefined;
    }
    if (instr.is(Trait.Return) || (this.framed && address === RETURN_ADDRESS))
      return BigInt(address);
    const block = this.fn.allBlocks[(address - CODE) / 4] as Block | undefined;
    if (!block?.attached) crash(`it jumps to 0x${address.toString(16)}`);
    // A far branch is a call that does not come back.
    for (const reg of instr.opcode.implicitDefs)
      machine.registers.scramble(machine.words.physical(reg).words);
    return block;
  }
}
