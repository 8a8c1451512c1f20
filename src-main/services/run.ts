/** Executes a function of an input or of a session, at any settled step. */
import { compileFunction } from '../../src-core/backend/compile/compile-function.ts';
import { environmentFor } from '../../src-core/backend/compile/environment.ts';
import type { Suspect } from '../../src-core/check/bisect/investigation.ts';
import { Harness } from '../../src-core/check/exec/harness.ts';
import { Program } from '../../src-core/check/exec/program.ts';
import { runState } from '../../src-core/check/exec/run.ts';
import { opcodeResolver } from '../../src-core/mir/opcodes.ts';
import { readUnit } from '../../src-core/mir/unit.ts';
import { failingInput, resultsFor, type Findings } from '../../src-core/session/findings.ts';
import type { RunReport, RunRequest } from '../../src-core/session/reports/run.ts';
import { InputError, required } from '../../src-core/support/errors.ts';
import { Timeline } from '../../src-core/timeline/timeline.ts';
import { withSession } from '../store/session.ts';
import { Suspects } from './bisect/suspects.ts';
import { findFunction } from './find-function.ts';
import { loadInput, type Input } from './input.ts';
import { jobContext, type JobContext } from './job.ts';
import { checkedStep } from './timelines.ts';

/** An input is executed as it is, unless a step is named: then it is compiled first. */
export type FunctionRun = RunRequest &
  (
    | { readonly session: string; readonly onFailingInput?: boolean }
    | { readonly input: Input; readonly target?: string }
  );

export async function runFunction(
  request: FunctionRun,
  context: JobContext = jobContext(),
): Promise<RunReport> {
  if ('session' in request) {
    return withSession(request.session, (session) => {
      const entry = findFunction(session.functions(), request.function);
      const failing = request.onFailingInput
        ? failingInput(resultsFor(session.findings() as Findings, entry.id))
        : {};
      if (!failing) throw new InputError(`${entry.name} has no failing input; bisect finds one`);
      return runStep(new Suspects(session).of(entry), { ...request, ...failing });
    });
  }
  const unit = readUnit((await loadInput(request.input, request, context.signal)).source);
  const { name } = findFunction(unit.functions, request.function);
  const options = { target: request.target, passes: request.step ? undefined : [] };
  const { recording, failure } = compileFunction(unit, name, { options, record: true }).result;
  const { module, target } = environmentFor(unit.module, options, name);
  const open = (): Timeline =>
    new Timeline(required(recording, 'recording'), opcodeResolver(target));
  if (
    failure &&
    (failure.pass === 'input' ? failure.kind === 'invalid' : (request.step ?? 0) > failure.step)
  ) {
    throw new InputError(`${name} does not compile: ${failure.message}`);
  }
  return runStep({ open, module, target }, request);
}

function runStep(
  { open, module, target, outlined, vectorBits, release }: Suspect,
  request: RunRequest,
): RunReport {
  const [input, timeline] = [open().fn, open()];
  if (!module)
    throw new InputError(`the session lacks the module of ${input.name}; import it with --module`);
  const wanted = checkedStep(timeline, request.step ?? timeline.lastStep);
  let step = wanted;
  while (step > 0 && !timeline.isSettled(step)) step--;
  if (step !== wanted && request.step !== undefined) {
    throw new InputError(
      `${input.name} is not whole at step ${wanted}, so it cannot run; step ${step} can`,
    );
  }
  const program = new Program(module, target, input.facts.hasForeignPasses, {
    vectorBits,
    release,
  });
  const harness = new Harness(program, input, { outlined });
  const state = step > 0 ? harness.stateOf(timeline.seek(step)) : undefined;
  return runState(harness, state, { ...request, step });
}
