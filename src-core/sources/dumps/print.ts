/** Prints a state of an imported function as LLVM's dump had it. */
import { formatIndex } from '../../analysis/intervals/points.ts';
import { BLOCK_SLOTS, SLOT_INDEXES } from '../../analysis/intervals/tables.ts';
import { printInstruction } from '../../ir/printer/instruction.ts';
import { irNaming } from '../../ir/printer/naming.ts';
import type { Machine } from '../../machine/machine.ts';
import { assignmentComment } from '../../mir/printer/body.ts';
import * as lines from '../../mir/printer/lines.ts';
import { blockNumber, type Spelling } from '../../mir/printer/spelling.ts';
import { CERTAIN, type Block } from '../../model/block.ts';
import { DUMP_BLOCK_NOTES, DUMP_PREAMBLE } from '../../model/dump-tables.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import type { Naming } from '../../model/naming.ts';
import { joinTokens } from '../../model/token.ts';
import { MACHINE_END } from './machine/outline.ts';

export function printDump(fn: Func, target: Machine | undefined): string {
  const preamble = fn.table(DUMP_PREAMBLE).get(0) ?? [];
  const body = fn.has('machine') ? machineLines({ fn, target, syntax: 'dump' }) : irLines(fn);
  return `${[...preamble, ...body].join('\n')}\n`;
}

/** The line of each instruction, without the labels, the comments and the margin around it. */
export function dumpedInstructions(fn: Func, target: Machine | undefined): string[] {
  if (fn.has('machine'))
    return fn.instrs().map((instr) => instrLine({ fn, target, syntax: 'dump' }, instr));
  const naming = irNaming(fn);
  return fn.instrs().map((instr) => irLine(fn, instr, naming));
}

function irLine(fn: Func, instr: Instr, naming: Naming): string {
  return `  ${instr.detail.dumped ?? printInstruction(fn, instr, naming)}`;
}

const COMMENT_COLUMN = 50;

function irLines(fn: Func): string[] {
  const naming = irNaming(fn);
  const body = fn.blocks().flatMap((block) => {
    const note = fn.table(DUMP_BLOCK_NOTES).get(block.id)?.join(' ') ?? '';
    const label = `${naming.block(block.id).slice(1)}:`.padEnd(COMMENT_COLUMN - 1);
    const labelled = `${label} ${note}`.trimEnd();
    const entryLabel = block.detail.name === undefined ? [] : [labelled];
    const head = block.previous ? ['', labelled] : entryLabel;
    return [...head, ...block.instrs().map((instr) => irLine(fn, instr, naming))];
  });
  return [...body, '}'];
}

export function machineLines(spelling: Spelling): string[] {
  const { fn } = spelling;
  const hasSlots = fn.table(BLOCK_SLOTS).get(fn.entry.id) !== undefined;
  const margin = (slot?: number): string =>
    hasSlots ? `${slot === undefined ? '' : formatIndex(slot)}\t` : '';
  const body = fn.blocks().flatMap((block) => [
    '',
    margin(fn.table(BLOCK_SLOTS).get(block.id)?.[0]) +
      joinTokens(lines.machineBlockTokens(spelling, block)),
    ...blockHead(spelling, block).map((line) => margin() + line),
    ...block.instrs().flatMap((instr) => {
      const line = margin(fn.table(SLOT_INDEXES).get(instr.id)) + instrLine(spelling, instr);
      return instr.detail.bundled && !instr.next?.detail.bundled ? [line, `${margin()}  }`] : line;
    }),
  ]);
  return [...body, '', `${MACHINE_END}${fn.name}.`];
}

function blockHead(spelling: Spelling, block: Block): string[] {
  const liveIns = joinTokens(lines.liveInTokens(spelling, block));
  const successors = joinTokens(lines.successorTokens(spelling, block));
  const shares = block.probabilities?.map(
    (share, at) => `%bb.${blockNumber(spelling, block.successors[at].id)}(${percent(share)}%)`,
  );
  return [
    ...(spelling.fn.table(DUMP_BLOCK_NOTES).get(block.id) ?? []),
    ...(block.successors.length > 0
      ? [`  ${successors}${shares ? `; ${shares.join(', ')}` : ''}`]
      : []),
    ...(liveIns === '' ? [] : [`  ${liveIns}`]),
  ];
}

/** LLVM rounds a half to the even hundredth. */
function percent(probability: number): string {
  const hundredths = (probability / CERTAIN) * 100 * 100;
  const isTie = hundredths % 1 === 0.5;
  return ((isTie ? 2 * Math.round(hundredths / 2) : Math.round(hundredths)) / 100).toFixed(2);
}

function instrLine(spelling: Spelling, instr: Instr): string {
  const { bundled, dumped } = instr.detail;
  const text = dumped ?? joinTokens(lines.machineInstrTokens(spelling, instr));
  const opens = !bundled && instr.next?.detail.bundled ? ' {' : '';
  return `${bundled ? '    ' : '  '}${text}${opens}${assignmentComment(spelling, instr)}`;
}
