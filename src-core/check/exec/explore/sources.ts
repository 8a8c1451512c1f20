/** Follows, through one run of IR, which choice of the input each value came from. */
import { incomingIndex } from '../../../ir/instructions.ts';
import { IR } from '../../../ir/opcodes.ts';
import type { Block } from '../../../model/block.ts';
import type { Func } from '../../../model/func.ts';
import type { Instr } from '../../../model/instr.ts';
import type { Operand } from '../../../model/operand.ts';
import { I8 } from '../../../model/type.ts';
import { keyOf } from '../address-space.ts';
import type { Reader } from '../executor.ts';
import { mix } from '../seeded.ts';
import { locationOf } from '../values.ts';
import { choiceKey, Purpose, type Choice } from '../world/chooser.ts';

export class Sources {
  private readonly byRegister: (Choice | undefined)[];
  private readonly byAddress = new Map<number, Choice | undefined>();
  private readonly stored = new Map<number, Operand>();
  private readonly incoming = new Map<Instr, Operand | undefined>();
  private readonly followed = new Set<Choice | undefined>();
  private choicesSeen = 0;

  /** `choices` is the list that the run goes on adding to. */
  constructor(
    private readonly fn: Func,
    private readonly choices: readonly Choice[],
    private readonly seed: number,
  ) {
    this.byRegister = new Array<Choice | undefined>(fn.registers.limit);
  }

  /** Once the arguments are chosen. */
  begin(): void {
    const { fn, choices } = this;
    this.choicesSeen = choices.length;
    fn.parameters.forEach((reg, index) => {
      this.byRegister[reg] = choices.find(({ key }) => key === choiceKey(Purpose.Argument, index));
    });
  }

  of(operand: Operand): Choice | undefined {
    return operand.isVirtual ? this.byRegister[operand.value] : undefined;
  }

  /** The latest choice of the single byte at an address. */
  byteAt(address: number): Choice | undefined {
    return this.choices.findLast((choice) => choice.address === address && choice.type === I8);
  }

  /** The value that a phi took when it was last executed, or that was stored where a load read. */
  incomingOf(instr: Instr): Operand | undefined {
    return this.incoming.get(instr);
  }

  /** Whether memory was accessed through a pointer that came from the choice. */
  isFollowed(choice: Choice): boolean {
    return this.followed.has(choice);
  }

  follow(instr: Instr, valueOf: Reader, from: Block | undefined): void {
    const { opcode, operands } = instr;
    const { choices } = this;
    let source = choices.length > this.choicesSeen ? choices.at(-1) : undefined;
    this.choicesSeen = choices.length;
    if (opcode === IR.load || opcode === IR.store) {
      const key = keyOf(locationOf(valueOf(operands[1]) as bigint));
      source = opcode === IR.store ? this.of(operands[0]) : (source ?? this.byAddress.get(key));
      this.byAddress.set(key, source);
      if (source && opcode === IR.store) this.stored.set(key, operands[0]);
      else if (source) this.incoming.set(instr, this.stored.get(key));
      this.followed.add(this.of(operands[1]));
    }
    if (!operands[0]?.isDef) return;
    this.byRegister[operands[0].value] =
      source ?? (opcode === IR.load ? undefined : this.inherited(instr, valueOf, from));
  }

  /** Where several choices meet, which one is followed differs from run to run. */
  private inherited(instr: Instr, valueOf: Reader, from: Block | undefined): Choice | undefined {
    const { opcode, operands, id } = instr;
    if (opcode === IR.phi && from) {
      const taken = operands[incomingIndex(instr, from)];
      this.incoming.set(instr, taken);
      return this.of(taken);
    }
    let source = opcode === IR.select ? this.of(operands[valueOf(operands[1]) ? 2 : 3]) : undefined;
    const keepsFirst = opcode === IR.select || opcode === IR.getelementptr;
    for (let index = 1; index < operands.length; index++) {
      const next = this.of(operands[index]);
      if (next && (!source || (!keepsFirst && mix(this.seed, id) % 2 === 0))) source = next;
    }
    return source;
  }
}
