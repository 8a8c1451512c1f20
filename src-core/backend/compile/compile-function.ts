/** Compiles one function. A failure is a result like any other, and keeps the steps before it. */
import { RequestChecker } from '../requests/check.ts';
import { isel } from '../passes/isel/isel.ts';
import type { CompileOptions } from '../../model/compile-options.ts';
import { functionHeader } from '../../ir/module.ts';
import { countSpills } from '../../mir/spills.ts';
import type { Unit } from '../../mir/unit.ts';
import type { Failure } from '../../model/failure.ts';
import type { Func } from '../../model/func.ts';
import { CompileError } from '../../support/errors.ts';
import { emitFunction } from '../emit/function.ts';
import { targetRefusal } from '../registry.ts';
import type { Target } from '../target/target.ts';
import { environmentFor, type Environment } from './environment.ts';
import type { RunSettings } from './pass-context.ts';
import { PassRunner, VerificationError } from './pass-runner.ts';
import type { FunctionAssembly, FunctionResult } from './result.ts';
import { producesAssembly, schedulePasses, type ScheduledPass } from './schedule.ts';

export interface CompiledFunction {
  readonly result: FunctionResult;
  /** The state after the last step, for printing as IR or MIR. */
  readonly fn: Func;
}

/** Throws only an `InputError`: for a body that does not parse, or for a bad option. */
export function compileFunction(unit: Unit, name: string, settings: RunSettings): CompiledFunction {
  const { options, extensions } = settings;
  const environment = environmentFor(unit.module, options, name);
  const passes = schedulePasses(environment.target, options, extensions);
  const fn = unit.readFunction(name, environment.target);
  const runner = new PassRunner(fn, environment, settings);
  let assembly: FunctionAssembly | undefined;
  let failure: Failure | undefined;
  let refusal: CompileError | undefined;
  try {
    runner.verifyInput();
    if (producesAssembly(options)) checkTarget(environment);
    if (generatesCode(fn, passes, options)) refusal = checkRequests(runner, environment);
    for (const pass of passes) runner.run(pass);
    if (runner.recorder.settled && runner.recorder.stepCount > 0) runner.verify();
    // Only now, so that the function is recorded for study.
    if (refusal) throw refusal;
    if (producesAssembly(options)) assembly = emitFunction(fn, environment, options);
  } catch (error) {
    const cause = refusal && error instanceof CompileError ? refusal : error;
    failure = failureFrom(cause, runner, functionHeader(unit.module, name)?.line ?? 0);
  }
  const { recorder, warnings, statistics } = runner;
  const result: FunctionResult = {
    name,
    subtarget: environment.request,
    failure,
    warnings,
    assembly,
    recording: settings.record ? recorder.finish() : undefined,
    stepCount: recorder.stepCount,
    codeBytes: assembly && environment.target ? codeBytesOf(fn, environment.target) : 0,
    ...spillFigures(fn),
    statistics,
    unskipped: recorder.unskipped,
  };
  return { result, fn };
}

function checkTarget({ request }: Environment): void {
  const refusal = request ? targetRefusal(request) : 'the module names no target; use --target';
  if (refusal) throw new CompileError(refusal);
}

/** Other compiles leave the requests in their output, for whatever goes on from there. */
function generatesCode(
  fn: Func,
  passes: readonly ScheduledPass[],
  options: CompileOptions,
): boolean {
  return (
    producesAssembly(options) || (!fn.has('machine') && passes.some(({ pass }) => pass === isel))
  );
}

function checkRequests(
  { fn, warnings }: PassRunner,
  { module, target, request }: Environment,
): CompileError | undefined {
  if (!target || !request) return undefined;
  const checker = new RequestChecker(module, target.requests);
  checker.checkModule().checkFunction(fn, request.features);
  for (const warning of checker.warnings) warnings.push(warning);
  return checker.refusal;
}

function failureFrom(error: unknown, runner: PassRunner, functionLine: number): Failure {
  const place = { pass: runner.recorder.pass, step: runner.recorder.stepCount };
  if (error instanceof CompileError) {
    return { kind: 'refused', message: error.message, line: error.line || functionLine, ...place };
  }
  if (error instanceof VerificationError) {
    const { message, violations } = error;
    const line = runner.lineOf(violations[0]) || functionLine;
    return { kind: 'invalid', message, violations, line, ...place };
  }
  const { message, stack } = error instanceof Error ? error : new Error(String(error));
  return { kind: 'crashed', message, stack, line: functionLine, ...place };
}

function codeBytesOf(fn: Func, target: Target): number {
  let bytes = 0;
  for (const instr of fn.instrs()) bytes += target.instructions.sizeOf(instr, fn);
  return bytes;
}

function spillFigures(fn: Func): Pick<FunctionResult, 'spills' | 'reloads'> {
  const { stores, reloads } = countSpills(fn);
  return { spills: stores + reloads, reloads };
}
