/** The jobs that `runJob` can run on a worker thread. Each is loaded only when it is asked for. */
import type { JobContext } from '../services/job.ts';

export const JOBS = {
  compile: async () => (await import('../services/compile/index.ts')).compile,
  'compile-share': async () => (await import('../services/compile/parallel.ts')).compileShare,
  import: async () => (await import('../services/import/index.ts')).importDumps,
  capture: async () => (await import('../services/capture/index.ts')).capture,
  'probe-share': async () => (await import('../services/probe/recording.ts')).recordShare,
  'kept-run': async () => (await import('../services/probe/kept-run.ts')).recordKeptRun,
  survey: async () => (await import('../services/survey/index.ts')).surveyBuild,
  'capture-file': async () => (await import('../services/survey/timelines.ts')).captureFile,
  rerun: async () => (await import('../services/rerun.ts')).rerun,
  ranking: async () => (await import('../services/comparison.ts')).rankChanges,
  reduce: async () => (await import('../services/reduce/index.ts')).reduce,
  report: async () => (await import('../services/report/index.ts')).report,
  run: async () => (await import('../services/run.ts')).runFunction,
  bisect: async () => (await import('../services/bisect/index.ts')).bisectSession,
  'bisect-share': async () => (await import('../services/bisect/parallel.ts')).bisectShare,
  diff: async () => (await import('../services/diff.ts')).diffSessions,
  assembly: async () => (await import('../services/function-texts.ts')).assemblyView,
  source: async () => (await import('../services/source-view.ts')).sourceView,
  profile: async () => (await import('../services/function-texts.ts')).profileModule,
  'state-file': async () => (await import('../services/function-texts.ts')).stateFile,
  disclosures: async () => (await import('../services/export/index.ts')).listDisclosures,
  export: async () => (await import('../services/export/index.ts')).exportJob,
  choices: async () => (await import('../services/choices.ts')).compilerChoices,
  reallocate: async () => (await import('../services/import/reallocate.ts')).reallocate,
} satisfies Record<string, () => Promise<(request: never, context: JobContext) => unknown>>;

export type JobName = keyof typeof JOBS;
type Job<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;

export type JobRequest<Name extends JobName> = Parameters<Job<Name>>[0];
export type JobResult<Name extends JobName> = Awaited<ReturnType<Job<Name>>>;
