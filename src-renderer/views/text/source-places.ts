/** Ties a function's instructions to the lines of its source. */
import type { Instr } from '../../../src-core/model/instr.ts';
import type { SourceView } from '../../../src-main/services/function-texts.ts';
import type { Frame } from '../../replay/replay.ts';
import { subjectOfKey, type SubjectKey } from '../../replay/subjects.ts';
import { request } from '../../state/bridge.ts';
import type { Debugger } from '../../state/debugger.svelte.ts';

const sources = new WeakMap<Debugger, Promise<SourceView>>();

/** Asked for once, since answering means reading the whole module. */
export function sourceOf(debug: Debugger): Promise<SourceView> {
  let source = sources.get(debug);
  if (!source) {
    const nodes = debug.replay.timeline.fn.allInstrs.flatMap((instr) => instr?.location ?? []);
    source = request('function.source', {
      function: debug.entry.id,
      locations: [...new Set(nodes)],
    });
    sources.set(debug, source);
  }
  return source;
}

/** The instruction that stands for the selection or, with none, for the step. */
export function instrInFocus(
  { fn, changes }: Frame,
  selection: SubjectKey | undefined,
): Instr | undefined {
  if (selection === undefined) return [...changes.instrs.keys()].at(0);
  const subject = subjectOfKey(selection);
  if (subject.kind === 'instr') return fn.instr(subject.id);
  return subject.kind === 'reg' ? fn.defs(subject.id).at(0) : fn.block(subject.id).first;
}

/** An index into the view's files, and a line. */
export function placeOf(
  instr: Instr | undefined,
  source: SourceView,
): readonly [number, number] | undefined {
  return instr?.location === undefined ? undefined : source.locations[instr.location];
}
