/**
 * The execution oracle on LLVM's own states. Its passes know things that execution does not: what
 * a callee does, who calls the function, what the C library computes. A difference that such
 * knowledge could explain accuses nothing, and the search goes on from the state that showed it.
 */
import { isMiddleEnd } from '../../import/log/header.ts';
import type { DumpedPass } from '../../import/reasons.ts';
import { calleeName } from '../../ir/instructions.ts';
import { functionHeader, type Module } from '../../ir/module.ts';
import { CONSTANT_POOL } from '../../mir/tables.ts';
import type { Func } from '../../model/func.ts';
import { Trait } from '../../model/opcode.ts';
import { sameType, VOID } from '../../model/type.ts';
import type { Accusation, Investigation } from '../investigation.ts';
import { ExecutionOracle, type ExecutionRequest } from './execution.ts';

export interface Execution {
  readonly oracle: ExecutionOracle | undefined;
  readonly accusation: Accusation | undefined;
}

/** The functions that code generation may replace by instructions, or by one another. */
const LIBRARY =
  /^(mem[a-z]+|bcmp|bzero|st[rp][a-z]+|(sqrt|fabs|copysign|floor|ceil|trunc|l?l?round|roundeven|l?l?rint|nearbyint|fmin|fmax|fmod|fma|a?sinh?|a?cosh?|a?tanh?|atan2|sincos|pow|cbrt|exp|exp2|exp10|log|log2|log10|ldexp|frexp|modf)[fl]?)$/;

export async function executeImported(
  investigation: Investigation,
  module: Module,
  request: ExecutionRequest,
  limit: number,
): Promise<Execution> {
  const { timeline } = investigation;
  const lastOptimised = timeline.passes.findLast(({ name }) => isMiddleEnd(name))?.lastStep ?? 0;
  const turn = investigation.settledAtOrBefore(Math.min(lastOptimised, limit));
  if (!hasSignature(investigation.stateAt(turn), module))
    return { oracle: undefined, accusation: undefined };
  const first = firstWithSignature(investigation, module, turn);
  let oracle: ExecutionOracle | undefined;
  for (const [from, to] of [
    [first, turn],
    [turn, limit],
  ]) {
    for (let origin = from; origin < to || (!oracle && origin === limit);) {
      oracle = new ExecutionOracle(investigation, module, request, origin);
      const accusation = await oracle.consult(to);
      const excuse = accusation && excuseFor(investigation, accusation);
      if (!accusation) break;
      if (!excuse) return { oracle, accusation };
      investigation.warnings.add(
        `${timeline.step(accusation.step).pass} is not judged: ${excuse}.`,
      );
      origin = accusation.step;
    }
  }
  return { oracle, accusation: undefined };
}

/** The first step from which on, up to `last`, the function takes and gives what the module says. */
function firstWithSignature(investigation: Investigation, module: Module, last: number): number {
  let first = last;
  for (let step = last; step >= 0 && hasSignature(investigation.stateAt(step), module); step--) {
    if (investigation.timeline.isSettled(step)) first = step;
  }
  return first;
}

function hasSignature(fn: Func, module: Module): boolean {
  const type = functionHeader(module, fn.name)?.signature.type;
  if (fn.has('machine')) return true;
  if (type?.parameters.length !== fn.parameters.length) return false;
  const returns = fn.blocks().flatMap(({ last }) => (last?.opcode.name === 'ret' ? last : []));
  return (
    fn.parameters.every((reg, at) =>
      sameType(fn.register(reg).type ?? VOID, type.parameters[at]),
    ) &&
    returns.every(({ operands }) =>
      sameType(operands[0] ? fn.typeOf(operands[0]) : VOID, type.result),
    )
  );
}

function excuseFor(investigation: Investigation, accusation: Accusation): string | undefined {
  const { firstStep, step, expected } = accusation;
  const steps = Array.from({ length: step - firstStep + 1 }, (_, at) =>
    investigation.timeline.step(firstStep + at),
  );
  const [before, after] = [firstStep - 1, step].map((at) => calleesOf(investigation.stateAt(at)));
  const gone = [...new Set(before)].filter((name) => count(after, name) < count(before, name));
  const optimises = steps.some(({ pass }) => isMiddleEnd(pass));
  if (!optimises) {
    const expanded = gone.find((name) => LIBRARY.test(name));
    return expanded && `it has expanded a call to ${expanded}`;
  }
  if (steps.some(({ reason }) => (reason as Partial<DumpedPass>).spansFunctions)) {
    return 'it may rely on other functions';
  }
  const hasCalls = gone.length > 0 || expected?.events.some(({ text }) => text.includes('('));
  return hasCalls ? 'it may rely on what a callee does' : undefined;
}

function count(names: readonly string[], name: string): number {
  return names.filter((each) => each === name).length;
}

/** Once for each mention. Machine code may call through a register, so any symbol there counts. */
function calleesOf(fn: Func): string[] {
  if (!fn.has('machine')) {
    const calls = fn.instrs().filter((instr) => instr.is(Trait.Call));
    return calls
      .flatMap((call) => calleeName(call) ?? [])
      .filter((name) => !name.startsWith('llvm.'));
  }
  const pool = fn.table(CONSTANT_POOL);
  return fn.instrs().flatMap(({ operands }) =>
    operands.flatMap(({ kind, value, text }) => {
      const pooled = kind === 'pool' ? pool.get(value)?.constant : undefined;
      return kind === 'global' || kind === 'symbol'
        ? text
        : pooled?.kind === 'global'
          ? pooled.name
          : [];
    }),
  );
}
