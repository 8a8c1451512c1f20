/**
 * Ties each line of LLVM's assembly to the machine instruction that it was written from.
 *
 * Labels and comments give each block's number. Within a block the order is the same on both sides,
 * but the printer writes nothing for some instructions and several lines for others:
 *
 *     $eax = MOV32rr $edi          movl %edi, %eax
 *     $eax = KILL $eax
 *     PseudoCALL @f                auipc ra, …
 *                                  jalr ra
 *
 * So the two lists are aligned as a diff would align them, with a pair scoring for the words that
 * it has in common: the mnemonic, registers, numbers and symbols. No table of any target is needed.
 */
import { machineInstrTokens } from '../../mir/printer/index.ts';
import { blockNumber, type Spelling } from '../../mir/printer/spelling.ts';
import type { Func } from '../../model/func.ts';
import type { Instr, InstrId } from '../../model/instr.ts';
import { joinTokens } from '../../model/token.ts';

const BLOCK_START = /^(?:[.$]?L?BB\d+_(\d+):|\S{1,2} %bb\.(\d+):)/;
const FUNCTION_END = /^\.?Lfunc_end\d+:/;
const INSTRUCTION = /^\s+[a-zA-Z{]/;
const COMMENT = /\s(?:#|\/\/|@|;)\s.*/;
/** These become a directive, a label or a comment at most. */
const WRITES_NO_INSTRUCTION =
  /^(?:DBG_|SEH_|CFI_INSTRUCTION|KILL|IMPLICIT_DEF|BUNDLE|\w*_LABEL|MEMBARRIER|FAKE_USE|PSEUDO_PROBE|JUMP_?TABLE_|CONSTPOOL_ENTRY|ARGUMENT_)/;
/** How far the alignment may stray from the diagonal, beyond the difference in length. */
const BAND = 24;

interface Words {
  /** The opcode or the mnemonic, in lower case. */
  readonly head: string;
  readonly operands: ReadonlySet<string>;
}

/** By line. `fn` is the last state. */
export function linkAssembly(fn: Func, lines: readonly string[]): (InstrId | undefined)[] {
  const spelling: Spelling = { fn, target: undefined, syntax: 'dump' };
  const links = lines.map((): InstrId | undefined => undefined);
  const byNumber = linesByBlock(lines);
  // Assembly without comments has no mark at a block that is only fallen into.
  const runs: { lines: number[]; instrs: Instr[] }[] = [
    { lines: byNumber.get(-1) ?? [], instrs: [] },
  ];
  for (const block of fn.blocks()) {
    const own = byNumber.get(blockNumber(spelling, block.id));
    if (own) runs.push({ lines: own, instrs: [] });
    const written = block.instrs().filter(({ opcode }) => !WRITES_NO_INSTRUCTION.test(opcode.name));
    for (const instr of written) runs[runs.length - 1].instrs.push(instr);
  }
  for (const run of runs.filter(({ instrs }) => instrs.length > 0)) {
    const sources = run.instrs.map((instr) => wordsOfInstr(spelling, instr));
    const owners = align(
      sources,
      run.lines.map((line) => wordsOfLine(lines[line])),
    );
    run.lines.forEach((line, at) => (links[line] = run.instrs[owners[at]].id));
  }
  return links;
}

/** The lines that are instructions. Those ahead of the first mark are under -1. */
function linesByBlock(lines: readonly string[]): Map<number, number[]> {
  let current: number[] = [];
  const blocks = new Map([[-1, current]]);
  for (const [index, line] of lines.entries()) {
    const start = BLOCK_START.exec(line);
    if (start) blocks.set(Number(start.at(1) ?? start[2]), (current = []));
    else if (INSTRUCTION.test(line)) current.push(index);
    else if (FUNCTION_END.test(line)) break;
  }
  return blocks;
}

function wordsIn(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[a-z_]\w*|\d+/g));
}

function wordsOfLine(line: string): Words {
  const [, head = '', rest = ''] = /^\s*(\w*)(.*)/.exec(line.replace(COMMENT, '')) ?? [];
  return { head: head.toLowerCase(), operands: wordsIn(rest) };
}

function wordsOfInstr(spelling: Spelling, instr: Instr): Words {
  const text = instr.detail.dumped ?? joinTokens(machineInstrTokens(spelling, instr));
  const explicit = text.replace(/<regmask[^>]*>|, (?:implicit|debug-).*| :: .*/g, '');
  return { head: instr.opcode.name.toLowerCase(), operands: wordsIn(explicit) };
}

function likeness(instr: Words, line: Words): number {
  const mnemonic = instr.head.includes(line.head.slice(0, 3)) ? 2 : 0;
  let shared = 0;
  for (const word of line.operands) if (instr.operands.has(word)) shared++;
  return mnemonic + (2 * shared) / Math.max(1, line.operands.size);
}

/**
 * For each line, the index of its instruction. `best[i]` is the score of the lines so far when the
 * last of them belongs to instruction i. Staying on an instruction or skipping one has a cost, so
 * lists of equal length pair off one to one unless their words say otherwise.
 */
function align(instrs: readonly Words[], lines: readonly Words[]): number[] {
  const [STAY, SKIP] = [2, 2];
  const surplus = instrs.length - lines.length;
  const rows: { first: number; from: Int32Array }[] = [];
  let [previousFirst, previous] = [-1, Float64Array.of(0)];
  lines.forEach((line, row) => {
    const first = Math.min(instrs.length - 1, Math.max(0, row + Math.min(0, surplus) - BAND));
    const end = Math.min(instrs.length, row + Math.max(0, surplus) + BAND);
    const [best, from] = [new Float64Array(end - first), new Int32Array(end - first)];
    // The best way to arrive from an earlier instruction, kept up to date as the index grows.
    let [arrival, source] = [-Infinity, -1];
    for (let index = Math.min(previousFirst + 1, first); index < end; index++) {
      const before = previous[index - 1 - previousFirst] ?? -Infinity;
      arrival -= SKIP;
      if (before >= arrival) [arrival, source] = [before, index - 1];
      if (index < first) continue;
      const stay = (previous[index - previousFirst] ?? -Infinity) - STAY;
      best[index - first] = Math.max(stay, arrival) + likeness(instrs[index], line);
      from[index - first] = stay > arrival ? index : source;
    }
    rows.push({ first, from });
    [previousFirst, previous] = [first, best];
  });
  const totals = [...previous].map((score, at) => score + SKIP * at);
  let index = previousFirst + totals.indexOf(totals.reduce((a, b) => Math.max(a, b)));
  const owners: number[] = [];
  for (const { first, from } of rows.reverse()) {
    owners.push(index);
    index = from[index - first];
  }
  return owners.reverse();
}
