/** What the optimiser may do to a whole module although a run then looks different. */
import type { GlobalValue, Module } from '../../../ir/module.ts';
import type { Program } from '../../exec/program.ts';
import { isFixed, type Cell } from '../../exec/values.ts';
import type { Behaviour } from '../../exec/world/behaviour.ts';
import { DROPS_ORDERING, FORWARDS_COPIES, isLibraryName } from '../excuses.ts';

/** All that the optimiser knows of these is in the attributes that it infers, and in how to print more cheaply. */
const PRINTS = /^(printf|puts|putchar)$/;
const ENDS = /^(abort|exit|__assert_fail)$/;
/** Other mangled names are the program's own. */
const NEW_OR_DELETE = /^_Z(n[wa]|d[la])/;
/** They make two things one, whose addresses nobody may compare. */
const MERGERS = /^(ConstantMerge|MergeFunctions)/;

/** Whether the optimiser knows more than the module says: of a library, of a constructor, or of a definition elsewhere. */
export function reliesOnOutside({ module, callees, space }: Program): boolean {
  const isKnown = ({ kind, name, linkage }: GlobalValue): boolean =>
    linkage === 'available_externally' ||
    (kind === 'function' &&
      (name.startsWith('_Z') ? NEW_OR_DELETE.test(name) : isLibraryName(name)) &&
      !PRINTS.test(name) &&
      !ENDS.test(name) &&
      !callees.at(space.symbol(name).object.address).helper);
  return (
    [...module.globals.values()].some(isKnown) ||
    /@llvm\.global_ctors|allockind|externally_initialized/.test(module.source.text)
  );
}

/** Whether a run of `pass`, which made `after` of `before`, may change how `behaviour` looks. */
export function isLicensed(
  pass: string,
  before: Module,
  after: Module,
  behaviour: Behaviour,
): boolean {
  const given = behaviour.events.flatMap((one) => (one.kind === 'call' ? one.arguments : []));
  const seen = behaviour.events.flatMap((one) => (one.kind === 'call' ? one.sees : []));
  const spans = [...seen, ...behaviour.written].map(({ cells }) => cells);
  const shown = globalsIn([...given, ...spans, behaviour.result].flat());
  return (
    MERGERS.test(pass) ||
    DROPS_ORDERING.test(pass) ||
    (FORWARDS_COPIES.test(pass) && !given.flat().every(isFixed)) ||
    (pass.includes('InstCombine') && printingIn(before) !== printingIn(after)) ||
    shown.some((name) => initialiserOf(before, name) !== initialiserOf(after, name))
  );
}

function globalsIn(cells: readonly Cell[]): string[] {
  const objects = cells.flatMap((cell) => (typeof cell === 'object' ? cell.pointer.object : []));
  return [...new Set(objects)].filter(({ kind }) => kind === 'global').map(({ name }) => name);
}

function printingIn({ source }: Module): string {
  return source.text.match(/@\w*(printf|puts|putchar)\(/g)?.join() ?? '';
}

/** It tells whether a name, or a number, still stands for the same variable. */
function initialiserOf({ globals, source }: Module, name: string): string | undefined {
  const global = globals.get(name);
  if (global?.kind !== 'variable') return global?.kind;
  const text = source.text.slice(global.span.start, global.span.end);
  return /\b(?:global|constant) (.*?)(?:, (?:align|!dbg) .*)?$/m.exec(text)?.[1];
}
