/** Records surveyed functions in full, by capturing their file again. The build's outputs are not touched. */
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Compilation, FunctionEntry } from '../../../src-core/session/contents.ts';
import { InputError, required } from '../../../src-core/support/errors.ts';
import { updateSession } from '../../store/editable-session.ts';
import { SessionError } from '../../store/errors.ts';
import { refuseRedacted } from '../../store/redaction.ts';
import { withSession, type Session } from '../../store/session.ts';
import { checkWritable } from '../../system/atomic-file.ts';
import { withScratchFolder } from '../../system/cleanup.ts';
import { capture } from '../capture/index.ts';
import { jobsOf } from '../capture/jobs.ts';
import { identifyTool } from '../capture/tool.ts';
import { demangle } from '../demangle.ts';
import { jobContext, type JobContext } from '../job.ts';
import { checksumOf } from './figures.ts';
import { BITCODE_FILE } from './rustc.ts';

export interface FileCapture {
  readonly session: string;
  /** The ids of surveyed functions of one module. */
  readonly functions: readonly number[];
  /** Where to write the capture, for `EditableSession.graft`. */
  readonly record: string;
}

const REMEDY = 'capture the build again';

/** Surveyed functions, by their module. */
export function byFile(entries: readonly FunctionEntry[]): FunctionEntry[][] {
  const files = new Map<number, FunctionEntry[]>();
  for (const entry of entries.filter(({ isSurveyed }) => isSurveyed)) {
    if (!files.get(entry.module)?.push(entry)) files.set(entry.module, [entry]);
  }
  return [...files.values()];
}

/** How a module is compiled again. Throws if that would not give the code that was surveyed. */
export function compilationOf(session: Session, module: number): Compilation {
  const { name, compilation } = session.module(module);
  if (!compilation) throw new InputError(`the session does not say how ${name} was compiled`);
  refuseRedacted(compilation.command, session.path);
  return compilation;
}

/** Runs the module's stored command, so the caller must have the user's consent. */
export async function captureFile(
  request: FileCapture,
  context: JobContext = jobContext(),
): Promise<void> {
  const { entries, compilation, bitcode, embedSources } = await withSession(
    request.session,
    (session) => {
      const wanted = request.functions.map((id) => session.function(id));
      const { module } = required(wanted.at(0), 'function to record');
      return {
        entries: wanted,
        compilation: compilationOf(session, module),
        bitcode: session.bitcode(module),
        embedSources: session.info.origin.withoutSources !== true,
      };
    },
  );
  const only = entries.length === 1 ? entries[0].name : undefined;
  const wishes = {
    record: request.record,
    function: only,
    rehearsal: true,
    own: false,
    embedSources,
  };
  await withScratchFolder(async (scratch) => {
    if (bitcode) writeFileSync(join(scratch, BITCODE_FILE), bitcode);
    const command = bitcode
      ? { argv: compilation.command.argv, directory: scratch }
      : await commandForFile(compilation, context.signal);
    await capture({ ...command, ...wishes }, context);
  });
  // llc only stands in for rustc, whose own LLVM may be patched, so there the sizes need not agree.
  await withSession(request.record, (captured) => checkAgainst(entries, captured, !bitcode));
}

/** Where the command compiles several files, this is the job for the one. */
async function commandForFile(
  { command, input, checksum }: Compilation,
  signal: AbortSignal,
): Promise<Compilation['command']> {
  const path = resolve(command.directory, input);
  const now = checksumOf(path);
  if (now !== checksum) {
    throw new InputError(`${path} ${now ? 'has changed since the survey' : 'is gone'}; ${REMEDY}`);
  }
  const jobs = await jobsOf(await identifyTool(command, signal), signal);
  const own = jobs.find((job) => job.input === input);
  return own && jobs.length > 1 ? { ...command, argv: own.argv } : command;
}

function checkAgainst(entries: readonly FunctionEntry[], captured: Session, bySize: boolean): void {
  const sizes = new Map(captured.functions().map(({ name, size }) => [name, size]));
  for (const { name, size } of bySize ? entries : []) {
    const now = sizes.get(name);
    if (size === undefined || now === undefined || now === size) continue;
    const cause = `${demangle(name)} now has ${now} bytes where the build's had ${size}`;
    throw new InputError(`${cause}, so a header or the compiler has changed; ${REMEDY}`);
  }
}

/** Records functions of one module, and saves them in the session's file. */
export async function recordInFull(
  path: string,
  entries: readonly FunctionEntry[],
  context: JobContext,
): Promise<void> {
  checkWritable(path);
  const { module } = entries[0];
  const stamp = (session: Session): string => JSON.stringify(session.module(module).compilation);
  const surveyed = await withSession(path, stamp);
  await withScratchFolder(async (scratch) => {
    const record = join(scratch, 'file.spillway');
    await captureFile({ session: path, functions: entries.map(({ id }) => id), record }, context);
    await withSession(record, (captured) =>
      updateSession(path, (session) => {
        const isSame = entries.every(({ id, name }) => session.function(id).name === name);
        if (!isSame || stamp(session) !== surveyed) {
          throw new SessionError('changed-elsewhere', `${path} was recorded again in the meantime`);
        }
        session.graft(captured, entries);
      }),
    );
  });
}
