/** Looks up in a module what a timeline's debug information refers to, so that views need no module. */
import { inliningLines, sourceLocation, unquote } from '../../ir/debug-info.ts';
import { functionHeader, type Module } from '../../ir/module.ts';
import { readFunction } from '../../ir/parser/index.ts';
import { FRAME_OBJECTS, isProbed } from '../../mir/tables.ts';
import type { Func } from '../../model/func.ts';
import type { Instr, InstrId } from '../../model/instr.ts';
import { Trait } from '../../model/opcode.ts';
import { shortTitle } from '../../support/short-name.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import { readDebugRecord } from './debug-records.ts';

export interface SourceVariable {
  readonly name: string;
  /** Where it is declared, or 0. */
  readonly line: number;
}

/** Plain data, which can cross to another process or be embedded in a page. */
export interface SourceNames {
  /** By debug instruction. */
  readonly variables: Readonly<Record<number, SourceVariable | undefined>>;
  /** By frame object, where MIR itself names the variable that lives in it. */
  readonly frameVariables: Readonly<Record<number, SourceVariable | undefined>>;
  /** By instruction: its line in the source, or 0. */
  readonly lines: readonly number[];
  /** By instruction that was inlined: the lines of the calls that it came through, outermost first. */
  readonly callLines: Readonly<Record<number, readonly number[] | undefined>>;
  /** Each mangled symbol that the code names, with the short name that its source has for it. */
  readonly titles: readonly (readonly [symbol: string, title: string])[];
}

export const NO_NAMES: SourceNames = {
  variables: {},
  frameVariables: {},
  lines: [],
  callLines: {},
  titles: [],
};

/** A dump of machine code spells out names and lines, so for it the module may be missing. */
export function sourceNames(
  timeline: Timeline,
  module: Module | undefined,
  demangle = (symbol: string): string => symbol,
): SourceNames {
  const { position, fn } = timeline;
  const isDump = fn.facts.notation === 'dump';
  const twins = module && isDump ? describedInModule(timeline, module) : undefined;
  const variables: Record<number, SourceVariable | undefined> = {};
  const callLines: Record<number, readonly number[]> = {};
  const nodeLines = new Map<string, { line: number; calls: number[] }>();
  const lines = Array.from(
    timeline.seek(timeline.lastStep).allInstrs,
    (instr: Instr | undefined) => {
      if (!instr) return 0;
      const twin = isDump ? twins?.get(instr.id) : instr;
      if (instr.is(Trait.Debug)) {
        const node = readDebugRecord(twin ?? instr)?.variable;
        variables[instr.id] = twin ? variableAt(module, node) : dumpedVariable(instr, node);
      }
      const location = twin?.location;
      if (!module || location === undefined) return dumpedLocation(instr)?.line ?? 0;
      const known = nodeLines.get(location) ?? {
        line: sourceLocation(module, location)?.line ?? 0,
        calls: inliningLines(module, location),
      };
      nodeLines.set(location, known);
      if (known.calls.length > 0) callLines[instr.id] = known.calls;
      return known.line;
    },
  );
  const titles = titlesOf(fn, demangle);
  const frameVariables = timeline
    .seek(0)
    .table(FRAME_OBJECTS)
    .entries()
    .map(([index, { extras }]) => {
      const node = extras?.['debug-info-variable'];
      return [index, typeof node === 'string' ? variableAt(module, node) : undefined] as const;
    });
  timeline.seek(position);
  return {
    variables,
    frameVariables: Object.fromEntries(frameVariables),
    lines,
    callLines,
    titles,
  };
}

function titlesOf({ allInstrs }: Func, demangle: (symbol: string) => string): [string, string][] {
  const symbols = new Set<string>();
  allInstrs.forEach(({ operands }) => {
    for (const { kind, text, constant } of operands) {
      if (kind === 'global' || kind === 'symbol') symbols.add(text);
      else if (constant?.kind === 'global') symbols.add(constant.name);
    }
  });
  return [...symbols].flatMap((symbol) => {
    const title = demangle(symbol);
    return title === symbol ? [] : [[symbol, shortTitle(title)]];
  });
}

function variableAt(module: Module | undefined, node = ''): SourceVariable | undefined {
  const fields = node.startsWith('!') ? module?.metadata(node)?.fields : undefined;
  const name = unquote(fields?.get('name'));
  return name === '' ? undefined : { name, line: Number(fields?.get('line') ?? 0) };
}

function dumpedVariable({ detail }: Instr, text = ''): SourceVariable | undefined {
  const name = /^!"(.+)"$/.exec(text)?.[1];
  const line = Number(/ line no:(\d+)/.exec(detail.comment ?? '')?.[1] ?? 0);
  return name === undefined ? undefined : { name, line };
}

/** LLVM ends a dumped machine instruction with a comment such as `; f.c:6:3 @[ g.c:9:1 ]`. */
export function dumpedLocation(
  instr: Instr | undefined,
): { file: string; line: number } | undefined {
  const match = /^\s*(.+?):(\d+)(?::\d+)?(?: |$)/.exec(instr?.detail.comment ?? '');
  return match ? { file: match[1], line: Number(match[2]) } : undefined;
}

/** For each instruction that has one, an instruction like it whose metadata is the module's. */
export function describedInModule(timeline: Timeline, module: Module): Map<InstrId, Instr> {
  const twins = twinsInModule(timeline, module) ?? new Map<InstrId, Instr>();
  const last = timeline.seek(timeline.lastStep);
  if (!isProbed(last)) return twins;
  last.allInstrs.forEach((instr) => {
    if (instr.opcode.dialect === 'machine') twins.set(instr.id, instr);
  });
  return twins;
}

/**
 * A dump of IR numbers its metadata in its own way, so its `!dbg` means nothing in the module. But
 * one of the dumps shows the function as the module has it, and instructions keep their identity.
 */
export function twinsInModule(timeline: Timeline, module: Module): Map<InstrId, Instr> | undefined {
  const { fn, lastStep } = timeline;
  if (!functionHeader(module, fn.name)?.defined) return undefined;
  const wanted = readFunction(module, fn.name).instrs();
  for (let step = 0; step <= lastStep && !timeline.seek(step).has('machine'); step++) {
    if (fn.instrCount !== wanted.length || !timeline.isSettled(step)) continue;
    const instrs = fn.instrs();
    if (instrs.every(({ opcode }, at) => opcode === wanted[at].opcode)) {
      return new Map(instrs.map(({ id }, at) => [id, wanted[at]]));
    }
  }
  return undefined;
}
