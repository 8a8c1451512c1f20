/** What LLVM's passes may know and execution does not, so that a difference accuses nothing. */
import type { DumpedPass } from '../../explain/llvm/dumps.ts';
import { argumentsOf, calleeName, intrinsicName } from '../../ir/instructions.ts';
import { functionHeader, hasLocalLinkage, type Module } from '../../ir/module.ts';
import { CONSTANT_POOL } from '../../mir/tables.ts';
import type { Constant } from '../../model/constant.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import { Trait } from '../../model/opcode.ts';
import type { Operand } from '../../model/operand.ts';
import type { Difference } from '../../session/reports/bisect.ts';
import { isMiddleEnd } from '../../sources/dumps/log/header.ts';
import type { Accusation, Investigation } from '../bisect/investigation.ts';
import { passesOf } from '../bisect/steps.ts';
import type { CalleeBodies } from '../exec/ir/callee-runner.ts';
import { isFixed } from '../exec/values.ts';
import type { Witness } from './execution.ts';
import { brokenPromise } from './own-promises.ts';

/** The constants that cannot hold the address of a global. */
const PLAIN_CONSTANTS: readonly Constant['kind'][] = [
  'int',
  'float',
  'null',
  'zero',
  'undef',
  'poison',
];

/** What `-mthread-model single` runs. */
export const DROPS_ORDERING = /^lower-?atomic/i;
/** The functions that code generation may replace by instructions, or by one another. */
const LIBRARY =
  /^(mem[a-z]+|bcmp|bzero|st[rp][a-z]+|(sqrt|fabs|copysign|floor|ceil|trunc|l?l?round|roundeven|l?l?rint|nearbyint|fmin|fmax|fmod|fma|a?sinh?|a?cosh?|a?tanh?|atan2|sincos|pow|cbrt|exp|exp2|exp10|log|log2|log10|ldexp|frexp|modf)[fl]?)$/;

/** Besides those, the functions of the C and C++ libraries that the optimiser knows by name. */
const KNOWN_TO_OPTIMISER =
  /^(__.*|_Z(n[wa]|d[la]|GV).*|\?\?.*|.*(printf|scanf|alloc|free|exit)|f?put[sc](_unlocked)?|putchar|fwrite|bcopy|wcsn?len|l{0,2}abs|ffs(l{0,2})|fls(l{0,2})|is(digit|ascii)|toascii|ato(i|l|ll)|(ht|nt)o[hn][ls]|abort|.*memalign|(cabs|erf|fdim|ilogb|logb|remainder|remquo|expm1|log1p|a(sin|cos|tan)h|scalbl?n|nextafter|hypot|nan|fm(in|ax)imum_num)[fl]?)$/;
/** All that it knows of these, short of replacing a call, is in the attributes that it gives them. */
const PRINTS = /^(f?printf|f?put[sc]|putchar|fwrite)$/;
export const ENDS = /^(abort|_?exit|_Exit|__assert_fail)$/;
/** They may hand a callee other memory than the variable that it was given, with the same contents. */
export const FORWARDS_COPIES = /^(MemCpyOpt|InstCombine)|Inliner/;
const INLINER = /Inliner/;

export function isLibraryName(name: string): boolean {
  return (LIBRARY.test(name) || KNOWN_TO_OPTIMISER.test(name)) && !ENDS.test(name);
}

export function onlyInlines({ timeline }: Investigation, firstStep: number, step: number): boolean {
  return passesOf(timeline, firstStep, step).every((pass) => INLINER.test(pass));
}

/** What the accused passes may know that would allow the difference, as a clause. */
export function excuseFor(
  investigation: Investigation,
  module: Module,
  { firstStep, step, actual, difference }: Accusation,
  witness: Witness,
  executed?: CalleeBodies,
): string | undefined {
  const { timeline } = investigation;
  const passes = passesOf(timeline, firstStep, step);
  if (passes.some((pass) => DROPS_ORDERING.test(pass)))
    return 'the pass was told that there is only one thread';
  const [before, after] = [firstStep - 1, step].map((at) => calleesOf(investigation.stateAt(at)));
  const gone = calledLess(before, after);
  const fn = investigation.stateAt(firstStep - 1);
  if (fn.has('machine') || !passes.some(isMiddleEnd)) {
    if (expandsAssembly(investigation, firstStep, step))
      return 'the pass knows what some inline assembly computes';
    const expanded = expandedCall(investigation, firstStep - 1, step);
    return expanded && `the pass has expanded a call to ${expanded}`;
  }
  const steps = Array.from({ length: step - firstStep + 1 }, (_, at) =>
    timeline.step(firstStep + at),
  );
  const spansFunctions = steps.some(({ reason }) => (reason as Partial<DumpedPass>).spansFunctions);
  const mayKnowCallers = !(executed && onlyInlines(investigation, firstStep, step));
  const isShared = executed
    ? isPrivate(module, fn.name) || meetsPrivateData(witness)
    : !standsAlone(fn, module);
  if (spansFunctions && mayKnowCallers && isShared) return 'the pass may rely on other functions';
  if (difference && isAtNeedlessCall(difference, witness, (name) => gone.includes(name)))
    return 'the pass may move or leave out a call that only writes';
  const broken = brokenPromise(investigation, witness);
  if (broken) return `the function has undefined behaviour on that input (${broken})`;
  const changed = [...gone, ...after.filter((name) => !before.includes(name))];
  const isKnown = (name: string): boolean =>
    functionHeader(module, name)?.defined
      ? !executed?.(name)
      : !module.globals.has(name) || isLibraryName(name);
  // As when `free(p)` is hoisted above a test for null.
  const added = actual?.events.flatMap(({ text }) => /^call @([^(]+)/.exec(text)?.[1] ?? []) ?? [];
  const matters = (name: string): boolean =>
    isKnown(name) && (!PRINTS.test(name) || !!functionHeader(module, name)?.defined);
  return changed.some(isKnown) || added.some(matters) || knowsOfCalls(witness, matters, passes)
    ? 'the pass may rely on what a callee does'
    : undefined;
}

/** A function of the C library that is called less often at `step` than at `origin`. */
export function expandedCall(
  investigation: Investigation,
  origin: number,
  step: number,
): string | undefined {
  const [before, after] = [origin, step].map((at) => calleesOf(investigation.stateAt(at)));
  return calledLess(before, after).find((name) => LIBRARY.test(name));
}

/** x86 and Arm turn the usual spellings of a byte swap into `llvm.bswap`. */
function expandsAssembly(investigation: Investigation, firstStep: number, step: number): boolean {
  const swapsAt = (at: number): number =>
    investigation
      .stateAt(at)
      .instrs()
      .filter((instr) => intrinsicName(instr) === 'bswap').length;
  const isAssembly = ({ operands }: Instr): boolean =>
    operands.some(({ constant }) => constant?.kind === 'asm');
  return (
    swapsAt(step) > swapsAt(firstStep - 1) &&
    investigation
      .stateAt(firstStep - 1)
      .instrs()
      .some(isAssembly)
  );
}

/** Execution compares each call that writes, but a pass need only keep what such a call leaves in memory. */
export function isAtNeedlessCall(
  { events = [] }: Difference,
  { behaviour, program }: Pick<Witness, 'behaviour' | 'program'>,
  isCalledLess: (name: string) => boolean,
): boolean {
  const { callees, space } = program;
  return events.some((index) => {
    const event = behaviour.events[index];
    if (event.kind !== 'call') return false;
    const { isIdempotent, isDroppable } = callees.contract(
      callees.at(event.address),
      event.signature,
    );
    const name = space.symbolAt(event.address)?.name ?? '';
    // With two events, the call that was made is one that was due at another time.
    return isIdempotent || (isDroppable && (events.length > 1 || isCalledLess(name)));
  });
}

/** Whether passes may know more of a call that the run made than its callee's declaration says. */
function knowsOfCalls(
  witness: Witness,
  isKnown: (name: string) => boolean,
  passes: readonly string[],
): boolean {
  const { behaviour, program } = witness;
  const calls = behaviour.events.filter((event) => event.kind === 'call');
  // A callee cannot reach a private variable whose address is never taken.
  if (calls.length > 0 && meetsPrivateData(witness)) return true;
  const forwards = passes.some((pass) => FORWARDS_COPIES.test(pass));
  return calls.some(({ address, signature, arguments: given }) => {
    const name = program.space.symbolAt(address)?.name;
    const { declared } = program.callees.at(address);
    // A dump has only the number of a call's own attributes, which a declaration usually repeats.
    if (signature.functionAttributes.length > 0 && !declared?.functionAttributes.length)
      return true;
    // A call with another number of arguments than its callee takes is undefined.
    if (declared && !declared.type.variadic && declared.type.parameters.length !== given.length)
      return true;
    return (name !== undefined && isKnown(name)) || (forwards && !given.flat().every(isFixed));
  });
}

function isPrivate(module: Module, name: string): boolean {
  const global = module.globals.get(name);
  return !global || hasLocalLinkage(global);
}

function meetsPrivateData({ behaviour: { found, written, events }, program }: Witness): boolean {
  const rewritten = events.flatMap((event) => (event.kind === 'call' ? event.writes : []));
  return [...found.addresses(), ...[...written, ...rewritten].map(({ address }) => address)].some(
    (address) => {
      const name = program.space.symbolAt(address)?.name;
      return name !== undefined && isPrivate(program.module, name);
    },
  );
}

/** Anyone may call it, and it names no other global, so the rest of the module says nothing of it. */
export function standsAlone(fn: Func, module: Module): boolean {
  const isPlain = ({ constant }: Operand): boolean =>
    !constant || PLAIN_CONSTANTS.includes(constant.kind);
  const isSelfContained = (instr: Instr): boolean =>
    instr.is(Trait.Call)
      ? intrinsicName(instr) !== undefined && argumentsOf(instr).every(isPlain)
      : instr.operands.every(isPlain);
  return (
    functionHeader(module, fn.name)?.linkage === 'external' && fn.instrs().every(isSelfContained)
  );
}

/** Of two lists from `calleesOf`, the names that the second has less often. */
export function calledLess(before: readonly string[], after: readonly string[]): string[] {
  const count = (names: readonly string[], name: string): number =>
    names.filter((each) => each === name).length;
  return [...new Set(before)].filter((name) => count(after, name) < count(before, name));
}

/** Once for each mention. Machine code may call through a register, so any symbol there counts. */
export function calleesOf(fn: Func): string[] {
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
