/** Prints a state of a session's function as a file that LLVM reads. */
import { printState } from '../../src-core/backend/compile/print.ts';
import { printFunctionDocument } from '../../src-core/mir/printer/index.ts';
import { isProbed } from '../../src-core/mir/tables.ts';
import { readUnit, type Unit } from '../../src-core/mir/unit.ts';
import type { Func } from '../../src-core/model/func.ts';
import type { FunctionEntry } from '../../src-core/session/contents.ts';
import { printDump } from '../../src-core/sources/dumps/print.ts';
import { printProbedState } from '../../src-core/sources/probe/print.ts';
import { InputError } from '../../src-core/support/errors.ts';
import { damagedSession } from '../store/errors.ts';
import type { Session } from '../store/session.ts';
import { machineOf, targetOf } from './timelines.ts';

/** A session's module, read once. An imported log may have none. */
export function unitOf(session: Session, module: number): Unit | undefined {
  const known = session.parsedModules;
  if (!known.has(module)) {
    const source = session.moduleSource(module);
    known.set(module, source && readUnit(source));
  }
  return known.get(module);
}

/** `fn` is a state of the entry's timeline. The text is .ll, .mir, or the dump that it was imported from. */
export function stateText(session: Session, entry: FunctionEntry, fn: Func): string {
  const probed = isProbed(fn) && unitOf(session, entry.module);
  if (probed) return printProbedState(probed.module, fn, machineOf(session, entry));
  if (fn.facts.notation === 'dump') return printDump(fn, targetOf(session, entry));
  const unit = unitOf(session, entry.module);
  if (unit && !unit.functions.some(({ name }) => name === fn.name)) {
    throw damagedSession(session.path, `its module lacks ${fn.name}`);
  }
  if (unit) return printState(unit, fn, session.info.options);
  if (fn.has('machine')) return printFunctionDocument(fn, targetOf(session, entry));
  throw new InputError(`the session lacks the module of ${entry.name}; import it with --module`);
}
