/** Keeps a function equal to the latest text of its IR, with work only for the lines that differ. */
import type { Tally } from '../../../explain/llvm/dumps.ts';
import { spellName } from '../../../ir/names.ts';
import type { LocalKey } from '../../../ir/parser/locals.ts';
import { printInstruction } from '../../../ir/printer/instruction.ts';
import type { Block } from '../../../model/block.ts';
import { DUMP_BLOCK_NOTES } from '../../../model/dump-tables.ts';
import { PARAMETERS, PROPERTIES, REGISTERS, type Func } from '../../../model/func.ts';
import type { Instr, InstrContent } from '../../../model/instr.ts';
import type { Naming } from '../../../model/naming.ts';
import { blockOperand, def, use, type Operand } from '../../../model/operand.ts';
import type { VirtReg } from '../../../model/register.ts';
import type { Type } from '../../../model/type.ts';
import type { Editor } from '../../../timeline/editor.ts';
import { keepNotes } from '../../dumps/ir/follower.ts';
import * as reshape from '../../dumps/reshape.ts';
import { ById } from '../id-set.ts';
import type { Pattern } from './patterns.ts';
import { keyIn, type IrText } from './text.ts';

export class IrTextFollower {
  /** The text that the function now says. */
  text: IrText | undefined;
  private blocks: readonly Block[] = [];
  private instrs: readonly Instr[] = [];
  /** Each value and block has one operand, so that comparing them is cheap. */
  private readonly uses = new ById<Operand>();
  private readonly labels = new ById<Operand>();
  /** The values and blocks that are gone, and still have their names. */
  private goneValues: VirtReg[] = [];
  private goneBlocks: Block[] = [];

  /** `text` was read with the help of the one before, which may number its metadata otherwise. */
  follow(edit: Editor, text: IrText, isRenumbered = false): Tally {
    const tally = { added: 0, removed: 0, changed: 0, moved: 0 };
    const { outline, matching } = text;
    const oldValues = this.values(edit.fn);
    const blocks = reshape.placeBlocks(edit, this.blocks, matching.blocks, text.blockDetails);
    const { contents, changed } = this.contents(
      text,
      this.define(edit, text, blocks),
      isRenumbered,
    );
    const change = { old: this.instrs, matches: matching.lines, outline, blocks, contents };
    this.instrs = reshape.placeInstrs(edit, change, tally);
    reshape.removeOtherBlocks(edit, this.blocks, blocks, [DUMP_BLOCK_NOTES]);
    this.releaseNames(edit, text, oldValues);
    keepNotes(edit, outline, blocks);
    this.trySpellings(edit, text, contents);
    reshape.setIfDifferent(edit, PROPERTIES, 0, text.header.properties);
    [this.text, this.blocks] = [text, blocks];
    return { ...tally, changed };
  }

  private values({ parameters }: Func): VirtReg[] {
    const values = [...parameters];
    for (const { result } of this.instrs) if (result !== undefined) values.push(result);
    return values;
  }

  /** The operand for each definition. A value keeps its register while the same line defines it. */
  private define(edit: Editor, text: IrText, blocks: readonly Block[]): (Operand | undefined)[] {
    const { header, patterns, matching, definitions, firstLine } = text;
    const parameters = header.parameters.map((reg, at) =>
      this.value(edit, edit.fn.parameters.at(at), definitions.keys[at], header.register(reg).type),
    );
    const registers = parameters.map(({ virtReg }) => virtReg);
    reshape.setIfDifferent(edit, PARAMETERS, 0, registers);
    const operands: (Operand | undefined)[] = parameters;
    for (const { id } of blocks) {
      if (!this.labels.get(id)) this.labels.set(id, blockOperand(id));
      operands.push(this.labels.get(id));
    }
    for (let line = 0; line < patterns.length; line++) {
      const { type } = patterns[line];
      const old = matching.lines[line] < 0 ? undefined : this.instrs[matching.lines[line]].result;
      operands.push(type && this.value(edit, old, definitions.keys[firstLine + line], type));
    }
    return operands;
  }

  private value(edit: Editor, old: VirtReg | undefined, key?: LocalKey, type?: Type): Operand {
    const reg = old ?? (edit.fn.registers.limit as VirtReg);
    const known = edit.fn.registers.get(reg);
    if (!known || keyIn(known) !== key || !reshape.sameData(known.type, type))
      edit.set(
        REGISTERS,
        reg,
        typeof key === 'string' ? { type, name: key } : { type, inputNumber: key },
      );
    let operand = this.uses.get(reg);
    if (!operand) this.uses.set(reg, (operand = use(reg)));
    return operand;
  }

  /**
   * By line. Undefined where the old instruction is right as it is. An instruction counts as changed
   * even if only a flag, an alignment or its metadata has.
   */
  private contents(
    { patterns, named, matching, outline, firstLine }: IrText,
    defined: readonly (Operand | undefined)[],
    isRenumbered: boolean,
  ): { contents: (InstrContent | undefined)[]; changed: number } {
    const before = this.text?.patterns ?? [];
    let [first, changed] = [0, 0];
    const holds = ({ operands }: Instr, { holes }: Pattern): boolean => {
      for (let at = 0; at < holes.length; at++)
        if (operands[holes[at]] !== defined[named[first + at]]) return false;
      return true;
    };
    const build = (pattern: Pattern, line: number): InstrContent => {
      const { opcode, inputs, holes, detail, printsAlike } = pattern;
      const result = defined[firstLine + line];
      const operands = result ? [def(result.virtReg)] : [];
      for (let at = 0; at < inputs.length; at++) operands.push(inputs[at]);
      for (let at = 0; at < holes.length; at++)
        operands[holes[at]] = defined[named[first + at]] as Operand;
      const dumped = outline.lines[line];
      return { opcode, operands, detail: printsAlike === false ? { ...detail, dumped } : detail };
    };
    const contents = patterns.map((pattern, line) => {
      const old = matching.lines[line];
      const isSame =
        old >= 0 &&
        pattern.saysTheSameAs(before[old], isRenumbered) &&
        holds(this.instrs[old], pattern);
      if (old >= 0 && !isSame) changed++;
      const isRight = isSame && pattern.printsAlike && before[old] === pattern;
      const content = isRight ? undefined : build(pattern, line);
      first += pattern.holes.length;
      return content;
    });
    return { contents, changed };
  }

  /** A value or a block that is gone gives up its name or number once LLVM uses that again. */
  private releaseNames(edit: Editor, { definitions }: IrText, old: readonly VirtReg[]): void {
    const { fn } = edit;
    const isTaken = (key: LocalKey | undefined): boolean =>
      key !== undefined && definitions.find(key) >= 0;
    for (const reg of old)
      if (fn.defs(reg).length === 0 && !fn.parameters.includes(reg)) this.goneValues.push(reg);
    this.goneValues = this.goneValues.filter((reg) => {
      if (!isTaken(keyIn(fn.register(reg)))) return true;
      edit.set(REGISTERS, reg, { type: fn.register(reg).type });
      return false;
    });
    for (const block of this.blocks) if (!block.attached) this.goneBlocks.push(block);
    this.goneBlocks = this.goneBlocks.filter((block) => {
      if (!isTaken(keyIn(block.detail))) return true;
      edit.setBlockDetail(block, {});
      return false;
    });
  }

  /** Prints the first instruction of each pattern, to learn whether its lines must be kept as text. */
  private trySpellings(
    edit: Editor,
    { patterns, outline }: IrText,
    contents: readonly (InstrContent | undefined)[],
  ): void {
    const naming = plainNaming(edit.fn);
    for (let line = 0; line < patterns.length; line++) {
      const [pattern, instr] = [patterns[line], this.instrs[line]];
      if (!contents[line] || pattern.printsAlike || instr.detail.dumped !== undefined) continue;
      const spelled = printInstruction(edit.fn, instr, naming);
      reshape.keepSpelling(edit, instr, spelled, outline.lines[line]);
      pattern.printsAlike ??= instr.detail.dumped === undefined;
    }
  }
}

/** For the values and blocks that are there, no two of which have the same name. */
function plainNaming(fn: Func): Naming {
  const spell = (key: LocalKey | undefined): string =>
    `%${typeof key === 'string' ? spellName(key) : key}`;
  return {
    reg: (reg) => spell(keyIn(fn.register(reg))),
    block: (block) => spell(keyIn(fn.block(block).detail)),
  };
}
