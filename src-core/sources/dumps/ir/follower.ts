/** Keeps a function equal to the latest dump of its IR, by edits. */
import type { Tally } from '../../../explain/llvm/dumps.ts';
import { definedFunctions, type Module } from '../../../ir/module.ts';
import { parseExcerpt, readFunction } from '../../../ir/parser/index.ts';
import { printInstruction } from '../../../ir/printer/instruction.ts';
import { irNaming } from '../../../ir/printer/naming.ts';
import type { Block } from '../../../model/block.ts';
import type { Attribute, InstrDetail } from '../../../model/detail.ts';
import { DUMP_BLOCK_NOTES, DUMP_PREAMBLE } from '../../../model/dump-tables.ts';
import { PARAMETERS, PROPERTIES, REGISTERS, type Func } from '../../../model/func.ts';
import type { Instr, InstrContent } from '../../../model/instr.ts';
import { blockOperand, type Operand } from '../../../model/operand.ts';
import type { VirtReg } from '../../../model/register.ts';
import { InputError } from '../../../support/errors.ts';
import type { Editor } from '../../../timeline/editor.ts';
import { matchOutlines, type Matching } from '../matching.ts';
import * as reshape from '../reshape.ts';
import { placeFragment } from './fragment.ts';
import { withFragment } from './loops.ts';
import {
  IR_LIKENESSES,
  METADATA_NUMBERS,
  outlineIrDump,
  type IrLines,
  type IrOutline,
} from './outline.ts';

export interface IrDump {
  readonly text: string;
  readonly outline: IrOutline;
  /** The dump as a function of its own, with ids that mean nothing outside it. */
  readonly fn: Func;
}

export interface RebuiltDump extends IrDump {
  /** The loop, its preheader and its exits are all the blocks that the function has. */
  readonly isWhole: boolean;
}

/** Throws an `InputError`. */
export function readIrDump(text: string, types: Module['namedTypes']): IrDump {
  const excerpt = parseExcerpt({ path: 'the dump', text }, types);
  const fn = readFunction(excerpt, definedFunctions(excerpt).at(0)?.name ?? '');
  const outline = outlineIrDump(text);
  if (outline.lines.length !== fn.instrCount || outline.blocks.length !== fn.allBlocks.length) {
    throw new InputError('it is not laid out as LLVM prints IR');
  }
  return { text, outline, fn };
}

/**
 * Rebuilding costs the whole function for each loop, which is quadratic. Between two whole dumps,
 * this many instructions are rebuilt at most.
 */
const REBUILDING_BUDGET = 12_000;

export class IrFollower {
  /** How many instructions have been rebuilt since the last whole dump. */
  rebuilt = 0;
  outline = outlineIrDump('');
  private blocks: readonly Block[] = [];
  private instrs: readonly Instr[] = [];

  /** The whole function after a loop pass's dump; undefined when that shows no change. */
  readLoop(text: string, types: Module['namedTypes']): RebuiltDump | undefined {
    const dumped = outlineIrDump(text);
    // An exit block is dumped once for each edge that leads to it.
    const blocks = [...new Map(dumped.blocks.map((block) => [block.label, block])).values()];
    const fragment = { ...dumped, blocks };
    const placement = placeFragment(this.outline, fragment);
    if (placement.isUnchanged) return undefined;
    if (this.rebuilt > REBUILDING_BUDGET) {
      throw new InputError('it has only a loop, and the function is too large to rebuild for each');
    }
    this.rebuilt += this.instrs.length;
    const rebuild = (guesses: boolean): RebuiltDump => {
      const dump = readIrDump(withFragment(this.outline, fragment, placement, guesses), types);
      const replacesAll = placement.replaced.size === this.outline.blocks.length;
      return { ...dump, isWhole: replacesAll && dump.outline.blocks.length === blocks.length };
    };
    try {
      return rebuild(true);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return rebuild(false);
    }
  }

  follow(edit: Editor, { outline, fn: dumped }: IrDump): Tally {
    const tally = { added: 0, removed: 0, changed: 0, moved: 0 };
    const matching = matchOutlines(this.outline, outline, IR_LIKENESSES);
    const details = dumped.allBlocks.map(({ detail }) => detail);
    const blocks = reshape.placeBlocks(edit, this.blocks, matching.blocks, details);
    const registers = this.followRegisters(edit, dumped, matching);
    const translate = (operand: Operand): Operand => {
      if (operand.kind === 'block') return blockOperand(blocks[operand.block].id);
      return operand.isVirtual ? operand.withReg(registers[operand.value]) : operand;
    };
    const restated = outline.lines.map((_, line) => this.isRestated(outline, line, matching));
    const contents = dumped.allInstrs.map((instr, line): InstrContent => ({
      opcode: instr.opcode,
      operands: instr.operands.map(translate),
      detail: restated[line] ? this.instrs[matching.lines[line]].detail : withoutReferences(instr),
    }));
    const matches = matching.lines;
    const isReworded = (line: number): boolean =>
      !sameButForNames(outline.keys[line], this.outline.keys[matches[line]]);
    const change = { old: this.instrs, matches, outline, blocks, contents, isReworded };
    const instrs = reshape.placeInstrs(edit, change, tally);
    reshape.removeOtherBlocks(edit, this.blocks, blocks, [DUMP_BLOCK_NOTES]);
    releaseNames(edit, new Set(registers));
    keepNotes(edit, outline, blocks);
    keepSpellings(edit, outline, instrs, restated);
    reshape.setIfDifferent(edit, PROPERTIES, 0, dumped.properties);
    [this.outline, this.blocks, this.instrs] = [outline, blocks, instrs];
    return tally;
  }

  /** A value stays the same register for as long as the same instruction defines it. */
  private followRegisters(edit: Editor, dumped: Func, { lines }: Matching): VirtReg[] {
    const kept = new Map<number, VirtReg | undefined>();
    dumped.parameters.forEach((reg, index) => kept.set(reg, edit.fn.parameters.at(index)));
    dumped.allInstrs.forEach(({ result }, line) => {
      if (result !== undefined && lines[line] >= 0)
        kept.set(result, this.instrs[lines[line]].result);
    });
    const registers = dumped.registers.entries().map(([id, info]) => {
      const reg = kept.get(id) ?? edit.createRegister(info);
      reshape.setIfDifferent(edit, REGISTERS, reg, info);
      return reg;
    });
    reshape.setIfDifferent(
      edit,
      PARAMETERS,
      0,
      dumped.parameters.map((reg) => registers[reg]),
    );
    return registers;
  }

  /** Whether a line differs from its old one at most in the numbers of values and blocks. */
  private isRestated({ keys, lines }: IrOutline, line: number, matching: Matching): boolean {
    const old = matching.lines[line];
    if (old < 0 || keys[line] !== this.outline.keys[old]) return false;
    if (this.instrs[old].detail.dumped !== undefined) return false;
    const [before, after] = [this.outline.lines[old], lines[line]];
    return (
      before === after || `${before.match(METADATA_NUMBERS)}` === `${after.match(METADATA_NUMBERS)}`
    );
  }
}

function sameButForNames(one: string, other: string): boolean {
  const names = /%(?:"[^"]*"|[-\w$.]*)/g;
  return one === other || one.replace(names, '') === other.replace(names, '');
}

export function keepNotes(edit: Editor, outline: IrLines, blocks: readonly Block[]): void {
  reshape.setIfDifferent(edit, DUMP_PREAMBLE, 0, outline.preamble);
  outline.blocks.forEach(({ note }, index) => {
    const { id } = blocks[index];
    if (edit.fn.table(DUMP_BLOCK_NOTES).get(id)?.[0] !== note)
      edit.set(DUMP_BLOCK_NOTES, id, note === undefined ? undefined : [note]);
  });
}

function keepSpellings(
  edit: Editor,
  { lines }: IrOutline,
  instrs: readonly Instr[],
  restated: readonly boolean[],
): void {
  const naming = irNaming(edit.fn);
  instrs.forEach((instr, line) => {
    if (!restated[line])
      reshape.keepSpelling(edit, instr, printInstruction(edit.fn, instr, naming), lines[line]);
  });
}

/**
 * A dump numbers metadata and attribute groups in its own way. They are kept as text alone, so that
 * nothing looks them up in the module and finds something else.
 */
export function withoutReferences({
  detail,
  location,
  opcode,
}: Pick<Instr, 'detail' | 'location' | 'opcode'>): InstrDetail {
  const { metadata = [], signature, ...rest } = detail;
  const isRecord = opcode.name === 'dbg' && !signature;
  const clauses = [
    ...(location === undefined ? [] : [isRecord ? location : `!dbg ${location}`]),
    ...metadata.map(({ kind, node }) => `!${kind} ${node}`),
  ];
  const unnamed = (attribute: Attribute): Attribute =>
    attribute.name.startsWith('#') ? { name: '', text: attribute.text } : attribute;
  const functionAttributes = signature?.functionAttributes.map(unnamed) ?? [];
  return {
    ...rest,
    ...(signature && { signature: { ...signature, functionAttributes } }),
    ...(clauses.length > 0 && { clauses }),
  };
}

/** A value or a block that is gone gives up its name or number once LLVM uses that again. */
function releaseNames(edit: Editor, live: ReadonlySet<VirtReg>): void {
  const { fn } = edit;
  const spelling = ({ name, inputNumber }: { name?: string; inputNumber?: number }): unknown =>
    name ?? inputNumber;
  const taken = new Set([
    ...[...live].map((reg) => spelling(fn.register(reg))),
    ...fn.blocks().map(({ detail }) => spelling(detail)),
  ]);
  fn.registers.values.forEach((info, id) => {
    if (!info || live.has(id as VirtReg) || !taken.has(spelling(info))) return;
    edit.set(REGISTERS, id, { type: info.type });
  });
  for (const block of fn.allBlocks) {
    if (!block.attached && taken.has(spelling(block.detail))) edit.setBlockDetail(block, {});
  }
}
