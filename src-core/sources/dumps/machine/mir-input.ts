/** Words a function of a .mir file as LLVM would dump it, so that a log's dumps can follow it. */
import type { Machine } from '../../../machine/machine.ts';
import { blockNumber, registerName, type Spelling } from '../../../mir/printer/spelling.ts';
import * as tables from '../../../mir/tables.ts';
import type { Func } from '../../../model/func.ts';
import { machineLines } from '../print.ts';
import { MACHINE_START } from './outline.ts';
import { returnAddressBytes } from './preamble.ts';

const PROPERTY_NAMES = [
  ['ssa', 'IsSSA'],
  ['no-phis', 'NoPHIs'],
  ['tracks-liveness', 'TracksLiveness'],
  ['no-vregs', 'NoVRegs'],
] as const;

type Areas = Record<'fixed-stack' | 'stack', tables.FrameObject[]>;

export function dumpOfMir(fn: Func, target: Machine | undefined): string {
  const spelling: Spelling = { fn, target, syntax: 'dump' };
  const properties = PROPERTY_NAMES.filter(([own]) => fn.has(own)).map(([, name]) => name);
  const areas = objectsAsRead(fn);
  return [
    `${MACHINE_START}${fn.name}: ${properties.join(', ')}`,
    ...titled('Frame Objects:', frameObjects(areas, target)),
    ...titled('Jump Tables:', jumpTables(spelling)),
    ...titled('Constant Pool:', poolEntries(fn)),
    ...liveIns(fn),
    ...machineLines(spelling).map((line) => renumbered(line, areas)),
  ].join('\n');
}

function titled(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [title, ...lines] : [];
}

/**
 * In the order that LLVM numbers them once it has read the file. It closes the gaps that dead objects
 * leave, and it counts the fixed ones from the newest, which reverses them.
 */
function objectsAsRead(fn: Func): Areas {
  const entries = fn.table(tables.FRAME_OBJECTS).entries();
  const all = entries.map(([key, object]) => ({ ...object, number: object.number ?? key }));
  return {
    'fixed-stack': all.filter(({ kind }) => kind === 'fixed').reverse(),
    stack: all.filter(({ kind }) => kind !== 'fixed'),
  };
}

function renumbered(line: string, areas: Areas): string {
  return line.replace(/%((?:fixed-)?stack)\.(\d+)/g, (_, area: keyof Areas, written: string) => {
    return `%${area}.${areas[area].findIndex(({ number }) => number === Number(written))}`;
  });
}

/** A dump counts the fixed objects up to -1. */
function frameObjects(
  { 'fixed-stack': fixed, stack }: Areas,
  target: Machine | undefined,
): string[] {
  return [...fixed, ...stack].map(({ kind, size, alignment, offset = 0 }, place) => {
    const extent = kind === 'variable-sized' ? 'variable sized' : `size=${size}`;
    const mark = kind === 'fixed' ? ', fixed' : '';
    const dumped = offset + returnAddressBytes(target);
    const location = dumped === 0 ? '' : `${dumped > 0 ? '+' : ''}${dumped}`;
    return `  fi#${place - fixed.length}: ${extent}, align=${alignment}${mark}, at location [SP${location}]`;
  });
}

function jumpTables(spelling: Spelling): string[] {
  const all = spelling.fn.table(tables.JUMP_TABLES).entries();
  return all.map(([id, blocks]) => {
    const names = blocks.map((block) => `%bb.${blockNumber(spelling, block)}`);
    return `%jump-table.${id}: ${names.join(' ')}`;
  });
}

/** A dump leaves out an entry's type. */
function poolEntries(fn: Func): string[] {
  const pool = fn.table(tables.CONSTANT_POOL).entries();
  return pool.map(([id, { text = '', alignment }]) => {
    return `  cp#${id}: ${text.replace(/^(?:<.*?>|\S+) /, '')}, align=${alignment}`;
  });
}

function liveIns(fn: Func): string[] {
  const all = (fn.table(tables.FUNCTION_LIVE_INS).get(0) ?? []).map(({ register, virtReg }) =>
    virtReg === undefined ? `$${register}` : `$${register} in ${registerName(fn, virtReg)}`,
  );
  return all.length > 0 ? [`Function Live Ins: ${all.join(', ')}`] : [];
}
