/** What the optimiser may do to a whole module although a run then looks different. */
import { functionAttribute } from '../../../ir/attributes.ts';
import { definedFunctions, type FunctionHeader, type Module } from '../../../ir/module.ts';
import { readFunction } from '../../../ir/parser/index.ts';
import type { Difference } from '../../../session/reports/bisect.ts';
import { isFixed, type Cell } from '../../exec/values.ts';
import {
  calledLess,
  calleesOf,
  DROPS_ORDERING,
  FORWARDS_COPIES,
  isAtNeedlessCall,
  isLibraryName,
} from '../excuses.ts';
import type { Trial } from './versions.ts';

/** They make two things one, whose addresses nobody may compare. */
const MERGERS = /^(ConstantMerge|MergeFunctions)/;

/** Whether the optimiser knows more of a function than the module says: that of a library, or one defined elsewhere. */
export function isKnownOutside(
  module: Module,
  { name, linkage, defined }: FunctionHeader,
): boolean {
  return (
    linkage === 'available_externally' ||
    (!defined && isLibraryName(name)) ||
    functionAttribute(module, name, 'allockind') !== undefined
  );
}

/** Whether something may change the module's variables before any of its functions is called. */
export function hasConstructors({ source }: Module): boolean {
  return /@llvm\.global_ctors|externally_initialized/.test(source.text);
}

/** Whether a run of `pass`, which made `after` of `before`, may change how a trial looks. */
export function isLicensed(
  pass: string,
  before: Module,
  after: Module,
  { harness: { program }, witness: behaviour }: Trial,
  difference: Difference,
): boolean {
  const isCalledLess = (name: string): boolean =>
    calledLess(calleesIn(before), calleesIn(after)).includes(name);
  const given = behaviour.events.flatMap((one) => (one.kind === 'call' ? one.arguments : []));
  const seen = behaviour.events.flatMap((one) => (one.kind === 'call' ? one.sees : []));
  const spans = [...seen, ...behaviour.written].map(({ cells }) => cells);
  const shown = globalsIn([...given, ...spans, behaviour.result].flat());
  return (
    MERGERS.test(pass) ||
    DROPS_ORDERING.test(pass) ||
    (FORWARDS_COPIES.test(pass) && !given.flat().every(isFixed)) ||
    isAtNeedlessCall(difference, { behaviour, program }, isCalledLess) ||
    shown.some((name) => initialiserOf(before, name) !== initialiserOf(after, name))
  );
}

function calleesIn(module: Module): string[] {
  return definedFunctions(module).flatMap(({ name }) => calleesOf(readFunction(module, name)));
}

function globalsIn(cells: readonly Cell[]): string[] {
  const objects = cells.flatMap((cell) => (typeof cell === 'object' ? cell.pointer.object : []));
  return [...new Set(objects)].filter(({ kind }) => kind === 'global').map(({ name }) => name);
}

/** It tells whether a name, or a number, still stands for the same variable. */
function initialiserOf({ globals, source }: Module, name: string): string | undefined {
  const global = globals.get(name);
  if (global?.kind !== 'variable') return global?.kind;
  const text = source.text.slice(global.span.start, global.span.end);
  return /\b(?:global|constant) (.*?)(?:, (?:align|!dbg) .*)?$/m.exec(text)?.[1];
}
