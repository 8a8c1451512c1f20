/**
 * What the listing calls each thing at each step. With it, any step is put into words as it was
 * then, without moving the timeline there: History shows steps that lie thousands apart.
 */
import { briefly } from '../../src-core/explain/explain.ts';
import type { Vocabulary } from '../../src-core/explain/narrator.ts';
import { frameObjectName } from '../../src-core/mir/printer/spelling.ts';
import type { Block } from '../../src-core/model/block.ts';
import type { Func } from '../../src-core/model/func.ts';
import type { Instr, InstrId } from '../../src-core/model/instr.ts';
import type { Naming } from '../../src-core/model/naming.ts';
import type { Opcode } from '../../src-core/model/opcode.ts';
import type { Operand } from '../../src-core/model/operand.ts';
import type { VirtReg } from '../../src-core/model/register.ts';

/** The values that each of many things has had, with the step at which it took each. */
export class Changes<Value> {
  private readonly lists: ({ step: number; value: Value }[] | undefined)[] = [];

  latest(id: number): Value | undefined {
    return this.lists.at(id)?.at(-1)?.value;
  }

  /** Before its first value, it has that one. */
  at(id: number, step: number): Value | undefined {
    const list = this.lists.at(id);
    return (list?.findLast((change) => change.step <= step) ?? list?.[0])?.value;
  }

  set(id: number, step: number, value: Value): void {
    while (this.lists.length <= id) this.lists.push(undefined);
    if (value !== this.latest(id)) (this.lists[id] ??= []).push({ step, value });
  }
}

interface Head {
  readonly opcode: Opcode;
  readonly first: Operand | undefined;
}

export class NameHistory {
  private readonly heads = new Changes<Head>();
  private readonly blockNumbers = new Changes<number>();
  private readonly labels = new Changes<string>();
  private readonly slots = new Changes<string>();
  private readonly labelled = new Map<string, VirtReg>();

  constructor(private readonly fn: Func) {}

  /** A removed instruction keeps the name that it last had in the listing. */
  noteInstr({ id, attached, opcode, operands }: Instr, step: number): void {
    const first = operands.at(0)?.isDef ? operands[0] : undefined;
    const old = this.heads.latest(id);
    const isSame = old?.opcode === opcode && old.first?.reg === first?.reg;
    if (!old || (attached && !isSame)) this.heads.set(id, step, { opcode, first });
  }

  noteBlock({ id, attached, detail }: Block, step: number): void {
    if (attached) this.blockNumbers.set(id, step, detail.number ?? id);
  }

  noteRegister(reg: VirtReg, step: number): void {
    const info = this.fn.registers.get(reg);
    if (info?.label !== undefined) this.labelled.set(info.label, reg);
    if (info && (info.label !== undefined || this.labels.latest(reg) !== undefined))
      this.labels.set(reg, step, info.label ?? `${reg}`);
  }

  noteSlot(index: number, step: number): void {
    this.slots.set(index, step, frameObjectName({ fn: this.fn, target: undefined }, index));
  }

  opcodeAt(id: InstrId, step: number): Opcode | undefined {
    return this.heads.at(id, step)?.opcode;
  }

  /** The register that machine code calls `%label` at a step. */
  registerCalled(label: string, step: number): VirtReg | undefined {
    const reg = this.labelled.get(label) ?? (Number(label) as VirtReg);
    const isCalled = (this.labels.at(reg, step) ?? `${reg}`) === label;
    return isCalled && reg < this.fn.registers.limit ? reg : undefined;
  }

  /** `ir` names the values and blocks of IR. `isMachine` says which kind of state the step leaves. */
  vocabulary(step: number, isMachine: boolean, ir: Naming): Vocabulary {
    const machine: Naming = {
      reg: (reg) => `%${this.labels.at(reg, step) ?? reg}`,
      block: (id) => `bb.${this.blockNumbers.at(id, step) ?? id}`,
    };
    const naming = isMachine ? machine : ir;
    return {
      reg: (reg) => naming.reg(reg),
      block: (id) => naming.block(id),
      slot: (index) => this.slots.at(index, step) ?? `%stack.${index}`,
      instr: (id) => {
        const head = this.heads.at(id, step);
        if (!head) return 'an instruction';
        const own = head.opcode.dialect !== 'ir' ? machine : sharesNames(this.fn) ? naming : ir;
        return briefly(head.opcode, head.first, own);
      },
    };
  }
}

/**
 * While our own selector works, IR and machine code stand side by side and read each other's values.
 * So the IR then takes the machine's names, or one number would mean two things in one listing.
 */
export function sharesNames({ facts }: Func): boolean {
  return !facts.hasForeignPasses;
}
