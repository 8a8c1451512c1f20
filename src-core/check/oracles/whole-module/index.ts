/**
 * Judges the optimiser on the whole module, where a pass may rely on a function's callers, on its callees
 * or on a private variable.
 *
 * A timeline has one function, and only the last version of the module. So the command is run again under
 * `-opt-bisect-limit`, which gives the module as each run left it. Every version is entered through the same
 * exported function, as at the start of a program: its callees are executed, and its private variables hold
 * their initialisers. Only what another module could see is compared, so no knowledge of this one excuses a difference.
 */
import { definedFunctions, type FunctionHeader, type Module } from '../../../ir/module.ts';
import { DUMP_PREAMBLE } from '../../../model/dump-tables.ts';
import type { Func } from '../../../model/func.ts';
import type { Gap } from '../../../session/reports/bisect.ts';
import { InputError } from '../../../support/errors.ts';
import { Stop } from '../../exec/stop.ts';
import { EVERY_RUN } from '../../real/narrowing.ts';
import type { Optimiser } from '../../real/toolchain.ts';
import { calleesOf } from '../excuses.ts';
import type { Consultation } from '../execution.ts';
import { landmarks, type Route } from '../imported.ts';
import { findCulprit } from './culprit.ts';
import { Versions } from './versions.ts';

/** It is for programs of a reproducer's size. A library would be optimised, and its callees executed, too often. */
const MOST_EXPORTED = 8;
const MOST_BYTES = 500_000;
/** The attributes that rule inputs out. */
const PROMISES = /\b(nonnull|noalias|align \d+|(dereferenceable\w*|range|nofpclass)\([^)]*\))/g;

/** `gaps` are those that the function's own timeline left. Undefined unless a pass is accused. */
export async function consultWholeModule(
  route: Route,
  optimiser: Optimiser,
  gaps: readonly Gap[],
): Promise<Consultation | undefined> {
  const { investigation, module } = route;
  const { timeline, suspect } = investigation;
  if (suspect.failure || module.source.text.length > MOST_BYTES) return undefined;
  const exported = definedFunctions(module).filter(({ linkage }) => linkage === 'external');
  const header = exported.find(({ name }) => name === timeline.fn.name);
  const { optimised } = landmarks(investigation, timeline.lastStep);
  if (!header || exported.length > MOST_EXPORTED || optimised === 0) return undefined;
  const isOpen = gaps.some(({ firstStep }) => firstStep <= optimised);
  if (!isOpen && !trustedInferences(investigation.stateAt(0), module, header)) return undefined;
  try {
    const versions = new Versions(route, optimiser);
    const divergence = await versions.diverge(0, EVERY_RUN);
    return divergence && (await findCulprit(route, versions, optimised));
  } catch (error) {
    if (error instanceof Stop || error instanceof InputError) return undefined;
    throw error;
  }
}

/** A timeline is run with the attributes that the function and its callees have in the end, which may be false. */
function trustedInferences(first: Func, module: Module, header: FunctionHeader): boolean {
  const promisesIn = (text = ''): string => text.match(PROMISES)?.join() ?? '';
  const dumped = first
    .table(DUMP_PREAMBLE)
    .get(0)
    ?.find((line) => line.startsWith('define '));
  const inferred = module.source.text.slice(header.span.start, header.parameterSpan.end);
  const callees = calleesOf(first);
  return (
    promisesIn(dumped) !== promisesIn(inferred) ||
    definedFunctions(module).some(({ name }) => callees.includes(name))
  );
}
