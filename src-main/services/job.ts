/** What a long piece of work is: a function from plain data to plain data, with progress and cancel. */

export interface Progress<Detail = unknown> {
  /** `Compiling`, `Reading the log`. */
  readonly stage: string;
  readonly done: number;
  /** Absent while the end is not known. */
  readonly total?: number;
  /** Whatever else this job reports, such as the range that a bisect has narrowed to. */
  readonly detail?: Detail;
}

export interface JobContext<Detail = unknown> {
  /** Throws `CancelledError` once the job is cancelled, so even a loop that never awaits can stop. */
  progress(progress: Progress<Detail>): void;
  /** For child processes and streams. */
  readonly signal: AbortSignal;
}

export interface JobControls<Detail = unknown> {
  readonly onProgress?: (progress: Progress<Detail>) => void;
  readonly signal?: AbortSignal;
}

export class CancelledError extends Error {
  override readonly name: string = 'CancelledError';

  constructor() {
    super('cancelled');
  }
}

/** The context for calling a job on this thread. */
export function jobContext<Detail>(controls: JobControls<Detail> = {}): JobContext<Detail> {
  const { onProgress, signal = new AbortController().signal } = controls;
  return {
    signal,
    progress: (progress) => {
      if (signal.aborted) throw new CancelledError();
      onProgress?.(progress);
    },
  };
}
