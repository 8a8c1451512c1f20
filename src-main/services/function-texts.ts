/** The texts that go with one function of a session. They need its module, so they are jobs. */
import { environmentFor } from '../../src-core/compile/environment.ts';
import { listAssembly } from '../../src-core/emit/function.ts';
import { isImported } from '../../src-core/model/dump-tables.ts';
import { sourceLocation } from '../../src-core/ir/debug-info.ts';
import type { InstrId } from '../../src-core/model/instr.ts';
import { withSession } from '../store/session.ts';
import { disclosures, exportFunction, type ExportOptions } from './export-function.ts';
import { stateText, unitOf } from './state.ts';
import { checkedStep, openTimeline } from './timelines.ts';

export interface FunctionAddress {
  /** The path of the session. */
  readonly session: string;
  readonly function: number;
}

export interface AssemblyView {
  readonly lines: readonly string[];
  /** By line: the instruction that it was written from. */
  readonly instrs: readonly (InstrId | undefined)[];
}

export interface SourceView {
  /** The input is first. A file that the session lacks has no text. */
  readonly files: readonly { readonly path: string; readonly text: string | undefined }[];
  /** By `!dbg` node: an index into `files`, and a line. */
  readonly locations: Readonly<Record<string, readonly [number, number]>>;
}

/** The stored assembly. Its lines are tied to instructions if this release writes the same ones. */
export function assemblyView(request: FunctionAddress): Promise<AssemblyView | undefined> {
  return withSession(request.session, (session) => {
    const entry = session.function(request.function);
    const lines = session.assembly(entry.id)?.trimEnd().split('\n');
    const module = lines && unitOf(session, entry.module)?.module;
    if (!lines || !module) return lines && { lines, instrs: [] };
    const { options } = session.info;
    const timeline = openTimeline(session, entry);
    const environment = environmentFor(module, options, entry.name);
    const listing = listAssembly(timeline.seek(timeline.lastStep), environment, options);
    const instrs = listing.lines.flatMap((text, at) =>
      text.split('\n').map(() => listing.instrs[at]),
    );
    return { lines, instrs: instrs.length === lines.length ? instrs : [] };
  });
}

/** Reads only what the session holds, never a file that it names. */
export function sourceView(
  request: FunctionAddress & { readonly locations: readonly string[] },
): Promise<SourceView> {
  return withSession(request.session, (session) => {
    const entry = session.function(request.function);
    const files: SourceView['files'][number][] = [
      session.moduleSource(entry.module) ?? { path: 'The module', text: undefined },
    ];
    const module = request.locations.length > 0 && unitOf(session, entry.module)?.module;
    const locations: Record<string, [number, number]> = {};
    for (const node of request.locations) {
      const place = module && sourceLocation(module, node);
      if (!place) continue;
      let index = files.findLastIndex(({ path }) => path === place.file);
      if (index < 1) index = files.push({ path: place.file, text: session.source(place.file) }) - 1;
      locations[node] = [index, place.line];
    }
    return { files, locations };
  });
}

export function stateFile(
  request: FunctionAddress & { readonly step: number },
): Promise<{ text: string; extension: string }> {
  return withSession(request.session, (session) => {
    const entry = session.function(request.function);
    const timeline = openTimeline(session, entry);
    const fn = timeline.seek(checkedStep(timeline, request.step));
    const extension = fn.has('machine') ? (isImported(fn) ? 'txt' : 'mir') : 'll';
    return { text: stateText(session, entry, fn), extension };
  });
}

export function listDisclosures(request: FunctionAddress & ExportOptions): Promise<string[]> {
  return withSession(request.session, (session) => disclosures(session, request.function, request));
}

export function writeExtract(
  request: FunctionAddress & ExportOptions & { readonly path: string },
): Promise<void> {
  return withSession(request.session, (session) =>
    exportFunction(session, request.function, request.path, request),
  );
}
