/** What the probe's numbers stand for in one function, and its operands in the model's terms. */
import type { Machine } from '../../machine/machine.ts';
import { readMemoryOperand } from '../../mir/parser/memory.ts';
import { readOperand } from '../../mir/parser/operands.ts';
import { MachineScope } from '../../mir/parser/scope.ts';
import type { Block } from '../../model/block.ts';
import { NO_DETAIL, type InstrDetail, type MemoryOperand } from '../../model/detail.ts';
import type { Instr } from '../../model/instr.ts';
import * as operands from '../../model/operand.ts';
import type { Operand } from '../../model/operand.ts';
import type { VirtReg } from '../../model/register.ts';
import { required } from '../../support/errors.ts';
import type { Writable } from '../../support/writable.ts';
import type { Editor } from '../../timeline/editor.ts';
import type { RawOperands, RawTrailer } from './events.ts';
import { ById } from './id-set.ts';
import type { ProbedTarget } from './target.ts';

enum Kind {
  Virtual,
  Physical,
  Immediate,
  Block,
  Frame,
}

/** An operand's first number holds its kind, `RegFlag` bits, sub-register index and tie. */
const FLAG_SHIFT = 3;
const INDEX_SHIFT = 11;
const TIE_UNIT = 2 ** 22;
/** The bits of the flags `killed` and `dead` in that number. */
export const LIVENESS_BITS = (operands.RegFlag.Kill | operands.RegFlag.Dead) << FLAG_SHIFT;

/** By bit of `MachineInstr::MIFlag`. The third and the fourth mark bundles. */
const FLAG_NAMES = [
  ...['frame-setup', 'frame-destroy', '', '', 'nnan', 'ninf', 'nsz', 'arcp', 'contract', 'afn'],
  ...['reassoc', 'nuw', 'nsw', 'exact', 'nofpexcept', 'nomerge', 'unpredictable', 'noconvergent'],
  ...['nneg', 'disjoint', 'nusw', 'samesign', 'inbounds'],
];
const BUNDLED_WITH_PREVIOUS = 1 << 2;
/** Any other flag is one that MIR cannot spell. */
const NAMED_FLAGS = FLAG_NAMES.reduce((all, name, bit) => (name ? all | (1 << bit) : all), 0);
/** The operand of `CFI_INSTRUCTION`, which would be misread as a register or a mask. */
const DIRECTIVE = /^(\w+ +[$<]|(remember|restore)_state|window_save|negate_ra)/;
const LOCATION = 'debug-location ';

export class Names {
  readonly instrs = new ById<Instr>();
  readonly blocks = new ById<Block>();
  readonly registers = new ById<VirtReg>();
  /** By LLVM's frame index, which is negative for a fixed object. */
  readonly frameObjects = new Map<number, number>();
  readonly scope: MachineScope;
  private readonly spelled = new Map<string, Operand>();
  private readonly accesses = new Map<string, MemoryOperand>();

  /** `tables` is our own machine for the target, if we have one. */
  constructor(
    edit: Editor,
    readonly target: ProbedTarget,
    readonly tables: Machine | undefined,
  ) {
    this.scope = new MachineScope(edit, tables, 'dump');
  }

  /** An edge or a branch may lead to a block that is not in the layout yet. */
  block(id: number): Block {
    let block = this.blocks.get(id);
    if (!block) {
      block = this.scope.edit.addBlock({ number: -1 });
      this.blocks.set(id, block);
      this.scope.edit.removeBlock(block);
    }
    return block;
  }

  register(index: number): VirtReg {
    return this.registers.get(index) ?? required<VirtReg>(undefined, `register %${index}`);
  }

  operands(raw: RawOperands): Operand[] {
    const list = new Array<Operand>(raw.length / 2);
    for (let at = 0; at < list.length; at++) list[at] = this.operand(raw, at);
    return list;
  }

  operand(raw: RawOperands, index: number): Operand {
    const head = raw[2 * index] as number;
    const value = raw[2 * index + 1];
    if (typeof value === 'string') return this.spelled.get(value) ?? this.read(value);
    switch (head & 7) {
      case Kind.Virtual:
        return this.registerOperand(head, this.register(value));
      case Kind.Physical:
        return this.registerOperand(head, this.target.registers[value]);
      case Kind.Immediate:
        return operands.imm(value);
      case Kind.Block:
        return operands.blockOperand(this.block(value).id);
      default:
        return operands.frameOperand(required(this.frameObjects.get(value), 'frame object'));
    }
  }

  /** `original` is the location that the instruction was made with. */
  detail(trailer: RawTrailer, original: string | undefined): InstrDetail {
    const { 0: flags, 1: debugInstrNumber, 2: clauses } = trailer;
    const location = locationIn(trailer);
    const others = location === undefined ? clauses.length : clauses.length - 1;
    const isPlain =
      (flags & (NAMED_FLAGS | BUNDLED_WITH_PREVIOUS)) === 0 &&
      debugInstrNumber === 0 &&
      others === 0;
    if (isPlain && trailer.length === 3 && location === original) return NO_DETAIL;
    const detail: Writable<InstrDetail> = {};
    if (flags & NAMED_FLAGS)
      detail.flags = FLAG_NAMES.filter((name, bit) => name && flags & (1 << bit));
    if (flags & BUNDLED_WITH_PREVIOUS) detail.bundled = true;
    if (debugInstrNumber !== 0) detail.debugInstrNumber = debugInstrNumber;
    if (others > 0) detail.clauses = clauses.slice(0, others);
    if (location !== original) detail.laterLocation = location ?? '';
    if (trailer.length > 3) detail.memory = this.memory(trailer);
    return detail;
  }

  /** For when the fixed objects have been renumbered. */
  forgetAccesses(): void {
    this.accesses.clear();
  }

  private memory(trailer: RawTrailer): MemoryOperand[] {
    return (trailer.slice(3) as string[]).map((text) => {
      let access = this.accesses.get(text);
      if (!access) this.accesses.set(text, (access = readMemoryOperand(text, this.scope)));
      return access;
    });
  }

  private registerOperand(head: number, reg: Operand['reg']): Operand {
    const subReg = this.target.indexNames[(head >> INDEX_SHIFT) & 0x7ff];
    const operand = operands.use(reg, (head >> FLAG_SHIFT) & 0xff, subReg);
    return head < TIE_UNIT ? operand : operand.withTie(Math.floor(head / TIE_UNIT) - 1);
  }

  private read(text: string): Operand {
    let operand = DIRECTIVE.test(text) ? operands.textOperand(text) : readOperand(text, this.scope);
    // Our own tables take a mask that they do not know to preserve nothing.
    if (operand.kind === 'regmask' && this.tables && !operand.mask.preserved) {
      const { name = '' } = operand.mask;
      const { registers } = this.tables;
      const isKnown = registers.registers.some((reg) => registers.preserves({ name }, reg));
      if (!isKnown)
        operand = operands.maskOperand({ name, preserved: this.target.preservedBy(name) });
    }
    this.spelled.set(text, operand);
    return operand;
  }
}

/** It is the last of the clauses. */
export function locationIn({ 2: clauses }: RawTrailer): string | undefined {
  const last = clauses.length === 0 ? '' : clauses[clauses.length - 1];
  return last.startsWith(LOCATION) ? last.slice(LOCATION.length) : undefined;
}
