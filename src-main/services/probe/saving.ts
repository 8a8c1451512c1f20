/** Writes one run of the probe to a session, as a module with its functions. */
import type { Problem } from '../../../src-core/session/contents.ts';
import type { Crash } from '../../../src-core/sources/dumps/log/crash.ts';
import { typesLackedBy, withKnownAttributes } from '../../../src-core/sources/probe/print.ts';
import { compress } from '../../store/packing.ts';
import type { SessionWriter } from '../../store/session-writer.ts';
import { namedFiles, readSources } from '../compile/sources.ts';
import type { Companions, EmittedFunction } from '../import/stream.ts';
import type { RecordedFunction, Recording } from './recording.ts';

export interface PackedEmitted {
  readonly assembly: Uint8Array | null;
  readonly size: number | undefined;
}

export function packEmitted(
  emitted: Iterable<readonly [string, EmittedFunction]>,
): Map<string, PackedEmitted> {
  return new Map(
    [...emitted].map(([name, { assembly, size }]) => [
      name,
      { assembly: assembly === undefined ? null : compress(assembly), size },
    ]),
  );
}

/** The module's text, with all that any state of its functions may name. The probe has ended. */
export function moduleText({ generator, optimiser }: Recording): string {
  const { text = '', additions } = generator.module;
  const earlier = typesLackedBy(text, optimiser?.module.text ?? '');
  return text + withKnownAttributes(additions, text) + earlier;
}

export interface ProbedRun {
  readonly recording: Recording;
  /** The file that was compiled, and what to call the module. LLVM's own name is the default. */
  readonly path?: string;
  readonly name?: string;
  /** The functions to leave out. */
  readonly differing: readonly string[];
  readonly crash: Crash | undefined;
  readonly emitted: ReadonlyMap<string, PackedEmitted>;
  /** `moduleText`, if it has been compressed already. */
  readonly packedText?: Uint8Array;
}

/** Returns the functions that it has written. */
export function saveRun(
  writer: SessionWriter,
  run: ProbedRun,
  known: Omit<Companions, 'emitted'>,
): RecordedFunction[] {
  const { recording } = run;
  const probed = recording.generator.module;
  const { name, triple, text } = probed;
  if (text === undefined || recording.functions.length === 0) return [];
  const path = run.path ?? name;
  const source = { path, text: moduleText(recording) };
  const module = writer.addModule(
    {
      name: run.name ?? recording.optimiser?.module.name ?? name,
      triple,
      source,
    },
    run.packedText,
  );
  if (writer.embedsSources && probed.ir && text.includes('!DIFile(')) {
    const named = namedFiles(probed.ir, []);
    for (const file of readSources(named, known.sourcesBeside, known.compiled))
      writer.addSource(file);
  }
  const machine = probed.target.describe();
  const placeOf = (fn: RecordedFunction): number =>
    probed.idOf(fn.name) ??
    probed.functions.length + (recording.optimiser?.module.idOf(fn.name) ?? 0);
  const functions = recording.functions
    .filter((fn) => !run.differing.includes(fn.name))
    .map((fn) => ({ ...fn, isInlinedAway: probed.idOf(fn.name) === undefined }))
    .sort((one, other) => placeOf(one) - placeOf(other));
  functions.forEach((fn, position) => {
    const { assembly = null, size } = run.emitted.get(fn.name) ?? {};
    const timeline = fn.timeline && { ...fn.timeline, assembly };
    writer.addPacked({
      ...fn,
      ...problemsOf(fn, run),
      module,
      position,
      machine,
      size,
      timeline,
    });
  });
  return functions;
}

function problemsOf(
  fn: RecordedFunction,
  { crash, recording: { generator } }: ProbedRun,
): { error?: Problem; warnings: Problem[] } {
  const id = generator.module.idOf(fn.name);
  const own = generator.module.diagnostics.filter((diagnostic) => diagnostic.function === id);
  const warnings = own.filter(({ isError }) => !isError).map(({ message }) => ({ message }));
  if (crash && generator.module.crash?.function === id) {
    const [pass, step] = [fn.running ?? crash.pass, fn.timeline?.lastStep];
    return {
      error: { kind: 'crashed', message: crash.summary, stack: crash.text, pass, step },
      warnings,
    };
  }
  const error = own.find(({ isError }) => isError);
  return {
    error: error ? { message: `LLVM reported an error: ${error.message}` } : fn.error,
    warnings,
  };
}
