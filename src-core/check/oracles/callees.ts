/** The other functions of a module, as they were while LLVM's optimiser worked on them. */
import { functionHeader, isReplaceable, type Module } from '../../ir/module.ts';
import { parseModule } from '../../ir/parser/index.ts';
import { DUMP_PREAMBLE } from '../../model/dump-tables.ts';
import type { Func } from '../../model/func.ts';
import { isMiddleEnd } from '../../sources/dumps/log/header.ts';
import { InputError } from '../../support/errors.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import type { Suspect } from '../bisect/investigation.ts';
import type { CalleeBodies } from '../exec/ir/callee-runner.ts';
import { restoreAttachments } from './attachments.ts';

/** Each callee as the optimiser got it, or as it left it. It does not look at one that is replaceable. */
export function calleeBodies(
  { sibling }: Suspect,
  module: Module,
  when: 'first' | 'last',
): CalleeBodies {
  const bodies = new Map<string, Func | undefined>();
  const read = (name: string): Func | undefined => {
    const header = functionHeader(module, name);
    const timeline = header?.defined && !isReplaceable(header) ? sibling?.(name) : undefined;
    const fn = timeline?.seek(when === 'first' ? 0 : lastOptimised(timeline));
    if (!fn || fn.has('machine')) return undefined;
    restoreAttachments(fn, module);
    return fn;
  };
  return (name) => {
    if (!bodies.has(name)) bodies.set(name, read(name));
    return bodies.get(name);
  };
}

function lastOptimised(timeline: Timeline): number {
  const generating = timeline.passes.find(({ name }) => !isMiddleEnd(name));
  let step = generating ? generating.firstStep - 1 : timeline.lastStep;
  while (step > 0 && !timeline.isSettled(step)) step--;
  return step;
}

/**
 * The optimiser deletes a function that it has inlined everywhere, but earlier states still call it. This
 * gives the module a stand-in for each, with the header that its own timeline ends with.
 */
export function withDeletedFunctions(module: Module, deleted: readonly Timeline[]): Module {
  const standIns = deleted.flatMap((timeline) => {
    const fn = timeline.seek(lastOptimised(timeline));
    const header = fn
      .table(DUMP_PREAMBLE)
      .get(0)
      ?.find((line) => line.startsWith('define '));
    // A dump numbers attribute groups and metadata in its own way.
    const plain = header?.replace(/ #\d+| ![\w.]+ !\d+| comdat(\([^)]*\))?/g, '');
    return plain && !module.globals.has(fn.name) ? `${plain}\n  unreachable\n}\n` : [];
  });
  if (standIns.length === 0) return module;
  try {
    return parseModule({ ...module.source, text: [module.source.text, ...standIns].join('\n') });
  } catch (error) {
    // A header may name a type or a personality that has gone too.
    if (error instanceof InputError) return module;
    throw error;
  }
}
