/** Reads the `body` of a function in a .mir file. */
import { atEnd, isPhi, type Block } from '../../model/block.ts';
import type { Instr } from '../../model/instr.ts';
import { Trait } from '../../model/opcode.ts';
import { InputError, type SourceText } from '../../support/errors.ts';
import { BLOCK_LIVE_INS, GUESSED_SUCCESSORS } from '../tables.ts';
import { isBlockHeader, readBlockHeader, readLiveIns, readSuccessors } from './block-lines.ts';
import { readInstruction } from './instruction.ts';
import { SyntaxFault } from './pieces.ts';
import type { MachineScope } from './scope.ts';

/** Some whole lines of a file. */
export interface Excerpt extends SourceText {
  readonly firstLine: number;
}

const NO_ORIGINS: readonly never[] = [];
/** The names that most targets give to jumps and returns, for opcodes that no table describes. */
const LIKELY_BARRIER =
  /^(t2?)?B$|^BR$|RET|^JMP|^TAILJMP|BR_JT|^Pseudo(BR|TAIL)|^G_BR(JT|INDIRECT)?$/;

export class BodyReader {
  private readonly lines: readonly string[];
  private readonly unstated = new Set<Block>();
  private block: Block | undefined;
  private inBundle = false;

  constructor(
    private readonly body: Excerpt,
    private readonly scope: MachineScope,
  ) {
    this.lines = body.text.split('\n');
  }

  /** Comes first, since jump tables and branches refer to blocks ahead of their labels. */
  declareBlocks(): void {
    const { edit, blocks } = this.scope;
    this.eachLine((line) => {
      if (!isBlockHeader(line)) return;
      const { number, detail } = readBlockHeader(line);
      if (blocks.has(number)) throw new SyntaxFault(`bb.${number} is defined twice`, line);
      const block = edit.addBlock(number === blocks.size ? detail : { ...detail, number });
      blocks.set(number, block.id);
      this.unstated.add(block);
    });
  }

  readBlocks(): void {
    this.eachLine((line, number) => this.readLine(line, number));
    for (const block of this.unstated) this.guessSuccessors(block);
  }

  private eachLine(read: (line: string, number: number) => void): void {
    this.lines.forEach((lineText, index) => {
      const text = lineText.trim();
      const line = this.body.firstLine + index;
      try {
        if (text !== '' && !text.startsWith(';')) read(text, line);
      } catch (error) {
        if (!(error instanceof SyntaxFault)) throw error;
        const column = Math.max(lineText.indexOf(error.fragment), lineText.search(/\S/)) + 1;
        const place = { path: this.body.path, line, column, lineText: lineText.trimEnd() };
        throw new InputError(error.message, place);
      }
    });
  }

  private readLine(line: string, number: number): void {
    const { block, scope } = this;
    const [, list, items = ''] = /^(successors|liveins)\s*:(.*)$/.exec(line) ?? [];
    if (isBlockHeader(line)) {
      if (this.inBundle) throw new SyntaxFault("the bundle before this has no '}'");
      this.block = block ? block.next : scope.edit.fn.entry;
    } else if (!block) throw new SyntaxFault("expected a block's label, such as 'bb.0:'");
    else if (list === 'successors') this.addSuccessors(block, items);
    else if (list === 'liveins') {
      const earlier = scope.edit.fn.table(BLOCK_LIVE_INS).get(block.id) ?? [];
      scope.edit.set(BLOCK_LIVE_INS, block.id, [...earlier, ...readLiveIns(items)]);
    } else this.addInstructions(block, line, number);
  }

  private addSuccessors(block: Block, list: string): void {
    const { blocks, probabilities } = readSuccessors(list, this.scope);
    const all = [...block.successors, ...blocks];
    this.scope.edit.setSuccessors(
      block,
      all,
      all.length === blocks.length ? probabilities : undefined,
    );
    this.unstated.delete(block);
  }

  private addInstructions(block: Block, line: string, number: number): void {
    if (/^\}\s*(;.*)?$/.test(line)) {
      if (!this.inBundle) throw new SyntaxFault("this '}' closes no bundle");
      this.inBundle = false;
      return;
    }
    const head = /^([^;]*?)\s*\{\s*(;.*)?$/.exec(line)?.[1];
    const { location, ...content } = readInstruction(head ?? line, this.scope, this.inBundle);
    this.scope.edit.insert(atEnd(block), content, { origins: NO_ORIGINS, line: number, location });
    if (head !== undefined) this.inBundle = true;
  }

  /** As llc does: the blocks that its instructions name, and the next one if control can reach it. */
  private guessSuccessors(block: Block): void {
    const { edit } = this.scope;
    const instrs = block.instrs().filter((instr) => !isPhi(instr) && !instr.is(Trait.Debug));
    const named = instrs.flatMap(({ operands }) => operands.filter(({ kind }) => kind === 'block'));
    const successors = new Set(named.map((operand) => edit.fn.block(operand.block)));
    const last = instrs.at(-1);
    if (block.next && !(last && isBarrier(last))) successors.add(block.next);
    edit.setSuccessors(block, [...successors]);
    if (last?.is(Trait.Opaque) || last?.detail.bundled) {
      edit.set(
        GUESSED_SUCCESSORS,
        block.id,
        [...successors].map(({ id }) => id),
      );
    }
  }
}

function isBarrier(instr: Instr): boolean {
  return instr.is(Trait.Opaque) ? LIKELY_BARRIER.test(instr.opcode.name) : instr.is(Trait.Barrier);
}
