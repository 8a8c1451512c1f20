/** Spells instructions, blocks and registers for the window, through the core's two printers. */
import { irTokens } from '../../src-core/ir/printer/instruction.ts';
import type { Machine } from '../../src-core/machine/machine.ts';
import * as machine from '../../src-core/mir/printer/lines.ts';
import { blockNumber, registerName } from '../../src-core/mir/printer/spelling.ts';
import { CERTAIN, type Block, type BlockId } from '../../src-core/model/block.ts';
import type { Func } from '../../src-core/model/func.ts';
import type { Instr } from '../../src-core/model/instr.ts';
import type { Naming } from '../../src-core/model/naming.ts';
import { RegFlag, type Operand } from '../../src-core/model/operand.ts';
import type { VirtReg } from '../../src-core/model/register.ts';
import type { Token as PrintedToken, TokenKind } from '../../src-core/model/token.ts';
import type { Timeline } from '../../src-core/timeline/timeline.ts';
import { percent } from '../ui/format.ts';
import { sharesNames } from './name-history.ts';
import { blockKey, regKey, type SubjectKey } from './subjects.ts';
import { ValueNames } from './value-names.ts';

export interface Token {
  readonly text: string;
  readonly kind: TokenKind;
  /** What clicking it selects. */
  readonly subject?: SubjectKey;
  /** The physical register that a virtual one is assigned to. */
  readonly home?: string;
  /** The operand that it is part of. */
  readonly operandIndex?: number;
  /** The source variable in that operand, on the operand's last token. */
  readonly variable?: { readonly name: string; readonly isSelected: boolean };
}

const SUCCESSORS_SHOWN = 8;

export function textOf(tokens: readonly Token[]): string {
  return tokens.map(({ text }) => text).join('');
}

/** Whether a token is missing from another spelling of its line. */
export function differs(tokens: readonly Token[], other: readonly Token[], index: number): boolean {
  const { text, kind } = tokens[index];
  if (kind === 'punctuation') return false;
  if (tokens.length === other.length) return text !== other[index].text;
  return !other.some((token) => token.text === text);
}

export class Speller implements Naming {
  readonly fn: Func;
  private valueNames: ValueNames;

  constructor(
    private readonly timeline: Timeline,
    readonly target: Machine | undefined,
  ) {
    this.fn = timeline.fn;
    this.valueNames = new ValueNames(timeline);
  }

  private get irNaming(): Naming {
    return this.irNamingAt(this.timeline.position);
  }

  irNamingAt(step: number): Naming {
    return this.valueNames.at(step);
  }

  reg(reg: VirtReg): string {
    return this.fn.has('machine') ? registerName(this.fn, reg) : this.irNaming.reg(reg);
  }

  block(id: BlockId): string {
    return this.fn.has('machine') ? `bb.${blockNumber(this, id)}` : this.irNaming.block(id);
  }

  /** Unless it is to be `complete`, without implicit operands, long masks and trailing metadata. */
  instr(instr: Instr, complete: boolean): Token[] {
    const printed =
      instr.opcode.dialect === 'ir'
        ? irTokens(this.fn, instr, sharesNames(this.fn) ? this : this.irNaming)
        : machine.machineInstrTokens(this, instr);
    return (complete ? printed : essentials(printed, instr)).map(adopt);
  }

  text(instr: Instr, complete: boolean): string {
    return textOf(this.instr(instr, complete));
  }

  /** The label, and on the same line, where the block leads and what is live into it. */
  header(block: Block, complete: boolean): Token[] {
    if (!this.fn.has('machine')) {
      const text = `${this.block(block.id).slice(1)}:`;
      return [{ text, kind: 'block', subject: blockKey(block.id) }];
    }
    const liveIns = complete ? machine.liveInTokens(this, block) : [];
    const label = machine.machineBlockTokens(this, block);
    return [
      ...(complete ? label : label.map(withoutIrBlock)).map(adopt),
      ...this.successors(block),
      ...(liveIns.length > 0 ? [comment('  '), ...liveIns.map(adopt)] : []),
    ];
  }

  private successors({ successors, probabilities }: Block): Token[] {
    const shown = successors.slice(0, SUCCESSORS_SHOWN).flatMap(({ id }, index): Token[] => {
      const share = successors.length > 1 ? probabilities?.[index] : undefined;
      return [
        comment(index === 0 ? '  → ' : ', '),
        { text: this.block(id), kind: 'block', subject: blockKey(id) },
        comment(share === undefined ? '' : ` ${percent(share / CERTAIN)}`),
      ];
    });
    return successors.length > SUCCESSORS_SHOWN ? [...shown, comment(', …')] : shown;
  }

  /** Takes in the IR values and blocks that passes have added or renamed up to the present step. */
  nameValues(): void {
    this.valueNames = new ValueNames(this.timeline);
  }
}

function comment(text: string): Token {
  return { text, kind: 'metadata' };
}

function adopt({ text, kind, reg, block, operandIndex }: PrintedToken): Token {
  const subject =
    reg !== undefined ? regKey(reg) : block !== undefined ? blockKey(block) : undefined;
  return { text, kind, subject, operandIndex };
}

/** The number of a block in the IR would push its successors out of sight. */
function withoutIrBlock(token: PrintedToken): PrintedToken {
  return { ...token, text: token.text.replace(/ \(%ir-block\.\d+\)|%ir-block\.\d+, /, '') };
}

function isImplicit(operand: Operand): boolean {
  return operand.has(RegFlag.Implicit) && !operand.isVirtual;
}

function essentials(tokens: readonly PrintedToken[], { operands, opcode }: Instr): PrintedToken[] {
  const kept: PrintedToken[] = [];
  for (const token of tokens) {
    const operand = operands[token.operandIndex ?? -1] as Operand | undefined;
    const isTrailer = token.kind === 'metadata' && !operand && opcode.name !== 'dbg';
    // The clobbers of inline assembly are what it says.
    const isHidden = operand && isImplicit(operand) && !opcode.name.startsWith('INLINEASM');
    if (isHidden && kept.at(-1)?.text === ', ') kept.pop();
    const text = operand?.isReg ? token.text.replace('renamable ', '') : token.text;
    if (isHidden || isTrailer || text === '') continue;
    const isListedMask = operand?.kind === 'regmask' && !operand.mask.name;
    kept.push({ ...token, text: isListedMask ? '<regmask>' : text });
  }
  return kept;
}
