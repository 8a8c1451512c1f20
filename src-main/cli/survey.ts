/** The command line's side of a surveyed build: making one, and recording its functions when they are needed. */
import type { FunctionEntry } from '../../src-core/session/contents.ts';
import { counted } from '../../src-core/session/reports/words.ts';
import { InputError } from '../../src-core/support/errors.ts';
import { findFunction } from '../services/find-function.ts';
import { jobContext } from '../services/job.ts';
import type { SurveyRequest } from '../services/survey/index.ts';
import { withSession } from '../store/session.ts';
import { tellWhatIsKept } from './recording.ts';
import { deferringSignals, Exit, inform, warn, withProgress } from './terminal.ts';
import { agreeTo } from './trust.ts';

export interface Wanted {
  readonly function?: string;
  readonly trust?: boolean;
}

export async function survey(request: SurveyRequest): Promise<void> {
  const { surveyBuild } = await import('../services/survey/index.ts');
  // A build shows its own progress, which a line of ours would garble.
  const report = await deferringSignals((signal) =>
    request.build
      ? surveyBuild({ ...request, showOutput: true }, jobContext({ signal }))
      : withProgress((context) => surveyBuild(request, context), signal),
  );
  const { files, functions, notices, failure } = report;
  for (const notice of [...notices, ...(failure ? [failure] : [])]) warn(notice);
  await tellWhatIsKept(request.record, request.embedSources !== false);
  inform(`Surveyed ${counted(functions, 'function')} in ${counted(files, 'file')}.`);
  if (failure) process.exitCode = Exit.Finding;
}

/**
 * If the session is a survey, records the function that is named, or else those that `byDefault`
 * picks. They are saved in it, so this happens once.
 */
export async function recordWanted(
  path: string,
  { function: query, trust }: Wanted,
  byDefault: (entry: FunctionEntry) => boolean = () => false,
): Promise<void> {
  if (path === '-') return;
  const wanted = await withSession(path, (session) => {
    if (session.info.origin.kind !== 'surveyed') return [];
    const all = session.functions();
    return query === undefined ? all.filter(byDefault) : [findFunction(all, query)];
  });
  await recordSurveyed(path, wanted, trust);
}

/** `onFault` hears of a file that cannot be recorded. Without it, that is an error. */
export async function recordSurveyed(
  path: string,
  entries: readonly FunctionEntry[],
  trust?: boolean | 'agreed',
  onFault?: (error: InputError) => void,
): Promise<void> {
  if (!entries.some(({ isSurveyed }) => isSurveyed)) return;
  const { byFile, compilationOf, recordInFull } = await import('../services/survey/timelines.ts');
  const files = byFile(entries);
  const names = await withSession(path, async (session) => {
    const commands = files.map(([{ module }]) => compilationOf(session, module).command);
    if (trust !== 'agreed') await agreeTo(session, commands, trust);
    return files.map(([{ module }]) => session.module(module).name);
  });
  for (const [at, file] of files.entries()) {
    const place = files.length > 1 ? ` (file ${at + 1} of ${files.length})` : '';
    inform(`Recording ${counted(file.length, 'function')} of ${names[at]}${place}.`);
    try {
      await withProgress((context) => recordInFull(path, file, context));
    } catch (error) {
      if (!onFault || !(error instanceof InputError)) throw error;
      onFault(error);
    }
  }
}
