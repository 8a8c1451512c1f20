/** Ties a function's instructions to the lines of its input and of its source files. */
import {
  describedInModule,
  dumpedLocation,
  NO_NAMES,
  sourceNames,
} from '../../src-core/analysis/variables/source-names.ts';
import { sourceLocation } from '../../src-core/ir/debug-info.ts';
import type { InstrPlace, SourceFile, SourceView } from '../../src-core/session/texts.ts';
import { withSession, type Session } from '../store/session.ts';
import { demangle } from './demangle.ts';
import type { FunctionAddress } from './function-texts.ts';
import { unitOf } from './state.ts';
import { openTimeline } from './timelines.ts';

/** Reads only what the session holds, never a file that it names. */
export function sourceView(request: FunctionAddress): Promise<SourceView> {
  return withSession(request.session, (session) => sourceOf(session, request.function));
}

export function sourceOf(session: Session, id: number): SourceView {
  const entry = session.function(id);
  const input = session.moduleSource(entry.module) ?? { path: 'The module', text: undefined };
  if (!entry.hasTimeline) return { files: [input], places: [], names: NO_NAMES };
  const module = unitOf(session, entry.module)?.module;
  const timeline = openTimeline(session, entry);
  const twins =
    module && timeline.fn.facts.notation === 'dump'
      ? describedInModule(timeline, module)
      : undefined;
  const files: SourceFile[] = [input];
  const places = Array.from(timeline.seek(timeline.lastStep).allInstrs, (instr): InstrPlace => {
    const { line: inputLine = 0, location } = (instr && twins?.get(instr.id)) ?? instr ?? {};
    const found = module && location ? sourceLocation(module, location) : dumpedLocation(instr);
    return found?.line
      ? { inputLine, file: fileIndex(found.file, files, session), line: found.line }
      : { inputLine, file: 0, line: inputLine };
  });
  return { files, places, names: sourceNames(timeline, module, demangle) };
}

/** Adds the file if it is new. A dump's comment names a file without the folder of the compile. */
function fileIndex(name: string, files: SourceFile[], session: Session): number {
  const isNamed = (path: string): boolean => path === name || path.endsWith(`/${name}`);
  const known = files.findLastIndex(({ path }) => isNamed(path));
  if (known > 0) return known;
  const paths = session.sourcePaths();
  const path = paths.includes(name) ? name : (paths.find(isNamed) ?? name);
  return files.push({ path, text: session.source(path) }) - 1;
}
