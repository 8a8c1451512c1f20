/** Writes one instruction from its row. */
import type { DataLayout } from '../../ir/data-layout.ts';
import { linkValue } from '../../ir/fold.ts';
import type { Module } from '../../ir/module.ts';
import { asmGroups, AsmOperandKind } from '../../mir/inline-asm.ts';
import { GENERIC } from '../../mir/opcodes.ts';
import { CONSTANT_POOL, JUMP_TABLES } from '../../mir/tables.ts';
import type { BlockId } from '../../model/block.ts';
import type { Constant } from '../../model/constant.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import { Trait, type OperandFormatter } from '../../model/opcode.ts';
import type { Operand } from '../../model/operand.ts';
import { CompileError, required } from '../../support/errors.ts';
import type { Target } from '../target/target.ts';
import { DataWriter, linkExpression } from './data.ts';
import { functionTag, symbolName, withOffset } from './symbols.ts';

const ASM_ESCAPES: Readonly<Record<string, string>> = { $: '$', '(': '{', '|': '|', ')': '}' };

export class InstructionWriter implements OperandFormatter {
  private current: Instr | undefined;
  private readonly tag: string;

  constructor(
    readonly fn: Func,
    private readonly module: Module,
    private readonly target: Target,
    private readonly layout: DataLayout,
  ) {
    this.tag = functionTag(module, fn.name);
  }

  get instr(): Instr {
    return required(this.current, 'instruction being written');
  }

  /** Its text, which may be several lines; undefined when it emits nothing. */
  write(instr: Instr): string | undefined {
    this.current = instr;
    const { asm, name } = instr.opcode;
    if (typeof asm === 'function') return asm(this);
    if (asm !== undefined) return this.fill(asm);
    if (instr.opcode === GENERIC.INLINEASM) return this.inlineAssembly();
    if (instr.opcode === GENERIC.CFI_INSTRUCTION) return cfiDirective(instr.operands[0].text);
    if (instr.is(Trait.Meta)) return undefined;
    throw new CompileError(`there is no assembly for the instruction ${name}`, instr.line);
  }

  operand(index: number): string {
    const operand = this.instr.operands[index];
    if (operand.isReg) return this.register(operand);
    if (operand.kind === 'imm') return String(operand.data ?? operand.value);
    const symbol = this.symbol(operand);
    return operand.modifier ? this.target.assembly.relocate(symbol, operand.modifier) : symbol;
  }

  label(suffix: string): string {
    return `.L${this.tag}_${suffix}`;
  }

  blockLabel(block: BlockId): string {
    return `.LBB${this.tag}_${this.fn.block(block).detail.number ?? block}`;
  }

  poolLabel(index: number): string {
    return `.LCPI${this.tag}_${index}`;
  }

  jumpTableLabel(index: number): string {
    return `.LJTI${this.tag}_${index}`;
  }

  poolData(index: number): string[] {
    const entry = this.fn.table(CONSTANT_POOL).get(this.instr.operands[index].value);
    const { constant } = required(entry, 'pool entry');
    // Thread-local data has no address until it runs, so its entry is its offset in the thread's block.
    if (constant.kind === 'global' && this.module.globals.get(constant.name)?.threadLocal)
      return [`\t.long\t${symbolName(this.module, constant.name)}(TPOFF)`];
    const data = new DataWriter(this.module, this.layout, this.instr.line);
    data.write(constant);
    return data.finish();
  }

  tableTargets(index: number): string[] {
    const blocks = this.fn.table(JUMP_TABLES).get(this.instr.operands[index].value);
    return required(blocks, 'jump table').map((block) => this.blockLabel(block));
  }

  constant(constant: Constant): string {
    return linkExpression(this.module, required(linkValue(constant, this.layout), 'link value'));
  }

  /** `{2}` stands for an operand. Any other brace is the assembler's, as in a register list. */
  private fill(template: string): string {
    let text = '';
    for (const part of partsOf(template))
      text += typeof part === 'number' ? this.operand(part) : part;
    return text;
  }

  private register(operand: Operand): string {
    if (!operand.isVirtual) return this.target.assembly.registerName(operand.physReg);
    const { opcode, line } = this.instr;
    throw new CompileError(`${opcode.name} still has the virtual register %${operand.value}`, line);
  }

  private symbol(operand: Operand): string {
    switch (operand.kind) {
      case 'block':
        return this.blockLabel(operand.block);
      case 'pool':
        return withOffset(this.poolLabel(operand.value), operand.flags);
      case 'jump-table':
        return this.jumpTableLabel(operand.value);
      case 'global':
      case 'symbol':
        return withOffset(symbolName(this.module, operand.text), operand.value);
      case 'constant':
        return this.constant(required(operand.constant, 'constant'));
      case 'text':
        return operand.text;
      default: {
        const { opcode, line } = this.instr;
        throw new CompileError(`${opcode.name} still has a ${operand.kind} operand`, line);
      }
    }
  }

  private inlineAssembly(): string {
    const { comment } = this.target.assembly;
    const text = this.instr.operands[0].text.replace(
      /\$(?:([$(|)])|(\d+)|\{(\d*)(?::(\w+))?\})/g,
      (_, escape?: string, bare?: string, braced?: string, modifier: string = '') => {
        if (escape) return ASM_ESCAPES[escape];
        const group = bare ?? braced;
        return group ? this.inlineOperand(Number(group), modifier) : this.special(modifier);
      },
    );
    return `${comment}APP\n\t${text}\n\t${comment}NO_APP`;
  }

  private special(name: string): string {
    if (name === 'uid') return `${this.tag}0${String(this.instr.id).padStart(7, '0')}`;
    if (name === 'comment') return this.target.assembly.comment;
    if (name === 'private') return '.L';
    throw new CompileError(`inline assembly has the unknown operand \${:${name}}`, this.instr.line);
  }

  private inlineOperand(number: number, modifier: string): string {
    const { operands, line } = this.instr;
    const group = asmGroups(this.instr).at(number);
    if (!group) throw new CompileError(`inline assembly has no operand $${number}`, line);
    const operand = operands[group.first];
    const plain = this.operand(group.first);
    if (modifier === 'c' && !operand.isReg) return plain;
    if (modifier === 'n' && operand.kind === 'imm') return String(-operand.wideValue);
    const isMemory = group.kind === AsmOperandKind.Memory;
    const text = this.target.assembly.inlineOperand(operand, plain, modifier, isMemory);
    if (text !== undefined) return text;
    throw new CompileError(
      `inline assembly cannot apply '${modifier}' to operand $${number}`,
      line,
    );
  }
}

const templateParts = new Map<string, readonly (string | number)[]>();

/** The text of a template, with the indexes of its operands in their places. */
function partsOf(template: string): readonly (string | number)[] {
  let parts = templateParts.get(template);
  if (!parts) {
    parts = template.split(/\{(\d+)\}/).map((part, at) => (at % 2 === 0 ? part : Number(part)));
    templateParts.set(template, parts);
  }
  return parts;
}

/** MIR's spelling is the directive's, but for the sigils and a raw escape's commas. */
function cfiDirective(text: string): string {
  const spelled = text.replaceAll('$', '').replace('negate_ra_sign_state', 'negate_ra_state');
  return `.cfi_${spelled.trim()}`;
}
