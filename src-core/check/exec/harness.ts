/** Runs step 0 of a function on made-up inputs, and judges other states by what it did. */
import { intrinsicName } from '../../ir/instructions.ts';
import { functionHeader } from '../../ir/module.ts';
import type { VaList } from '../../isa/variadics.ts';
import { plainSignature, type Signature } from '../../model/detail.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import { VOID } from '../../model/type.ts';
import type { Difference } from '../../session/reports/bisect.ts';
import { CompileError } from '../../support/errors.ts';
import { constantsOf } from './constants.ts';
import type { Executor, Observer } from './executor.ts';
import { CalleeRunner, type CalleeBodies } from './ir/callee-runner.ts';
import { AfterEarlierCalls } from './ir/earlier-calls.ts';
import { libertiesOfFunction } from './ir/float-rules.ts';
import { IrInterpreter } from './ir/interpreter.ts';
import type { Strictness } from './ir/site.ts';
import { MachineInterpreter, type MachineOptions } from './machine/interpreter.ts';
import type { Program } from './program.ts';
import { sourceParameters } from './source-terms.ts';
import { cannotExecute, Stop } from './stop.ts';
import { instructionText } from './tracer.ts';
import type { Cell } from './values.ts';
import { checkDefinition } from './vocabulary/check.ts';
import { provesSomething, ranToEnd, type Behaviour } from './world/behaviour.ts';
import type { Input } from './world/chooser.ts';
import { selectorOf } from './world/departures.ts';
import { libraryVariants, MOST_VARIED } from './world/library-errors.ts';
import { refutesEveryPick } from './world/picks.ts';
import { ReferenceWorld, type Subject } from './world/reference.ts';
import { DECIDED, ReplayWorld, type ReplayOptions } from './world/replay.ts';
import type { World } from './world/world.ts';

/** One state, ready to be executed until the function next changes. */
export interface State {
  readonly program: Program;
  readonly fn: Func;
  readonly executor: Executor;
  readonly isStrict: boolean;
  /** The runs of step 0 that have gone into trying choices of undefined values, and showed nothing. */
  pickedInVain: number;
}

export interface HarnessOptions extends MachineOptions {
  /** Fast-math flags that the compiler's command line puts on every operation. */
  readonly impliedFlags?: readonly string[];
  /** Step 0 is compared with a real process, which shows less and really runs inline assembly. */
  readonly asProcess?: boolean;
  /** The length of a scalable vector, if it is not the shortest that the function allows. */
  readonly vectorBits?: number;
  /** In a later state of IR, the attributes and metadata of loads and calls must hold. */
  readonly believesPromises?: boolean;
  /** With that, undefined behaviour in a later state is a difference. */
  readonly strictness?: Strictness;
  /** With that, the function itself must keep to the attributes of this signature. */
  readonly ownPromises?: Signature;
  /** The callees to execute, in IR. */
  readonly callees?: CalleeBodies;
  /** The functions that may have been called before. */
  readonly earlierCalls?: readonly string[];
  /** Gives an observer for each of those, at step 0. */
  readonly watch?: (callee: Func) => Observer;
}

export type Comparison =
  | { readonly judgement: 'good' }
  | { readonly judgement: 'bad'; readonly difference: Difference }
  | { readonly judgement: 'unknown'; readonly cause: string; readonly isUndefined?: boolean };

export interface ReplayResult {
  readonly world: ReplayWorld;
  readonly outcome: readonly Cell[] | Stop;
  readonly comparison: Comparison;
}

/** Other garbage and other places for the frame, under which machine code must act the same. */
const DISTURBANCES = [0, 0x110, 0x1_0420];

/** The undefined behaviour that a processor would show. */
const TRAPS = ['division by zero', 'division overflows', 'it reaches `unreachable`'];

/** A run that stopped at a branch on an undefined value goes further once that is picked. */
const PICKED_FUEL = 1000;
const MOST_PICKED_IN_VAIN = 1000;

/** What the input lacks, such as a type that a log does not define, is no fault of ours. */
function stopFor(error: unknown): Stop | undefined {
  if (error instanceof Stop) return error;
  return error instanceof CompileError ? new Stop('unknown', error.message) : undefined;
}

/** Any other exception is a bug in an interpreter, which must not pass for a run that proves nothing. */
function attempt(fn: Func, world: World, run: () => readonly Cell[]): readonly Cell[] | Stop {
  try {
    return run();
  } catch (error) {
    const stop = stopFor(error);
    if (stop) return stop;
    const text = world.instr && instructionText(fn, world.program.target, world.instr);
    const place = text === undefined ? `on entering ${fn.name}` : `at \`${text}\` in ${fn.name}`;
    throw new Error(`the interpreter failed ${place}: ${(error as Error).message}`, {
      cause: error,
    });
  }
}

/** An executor that gives up at once if making the real one does. */
function orGivingUp(make: () => Executor): Executor {
  try {
    return make();
  } catch (error) {
    const stop = stopFor(error);
    if (!stop) throw error;
    return {
      run(): never {
        throw stop;
      },
    };
  }
}

export class Harness {
  readonly subject: Subject;
  private readonly reference: Executor;
  private readonly vaList: VaList | undefined;
  private readonly disturbed: readonly State[];

  /** `fn` is step 0, and must stay as it is. */
  constructor(
    readonly program: Program,
    fn: Func,
    private readonly options: HarnessOptions = {},
  ) {
    const instrs = fn.instrs();
    const untyped = fn.has('machine');
    const declared = functionHeader(program.module, fn.name)?.signature ?? plainSignature(VOID, []);
    this.vaList = vaListOf(program, declared);
    this.subject = {
      program,
      fn,
      untyped,
      signature: this.signatureOf(fn, declared),
      constants: constantsOf(instrs),
      parameters: sourceParameters(program.module, fn.name),
      selector: untyped ? 0n : selectorOf(fn),
      departs: program.foreign && !untyped && !options.asProcess && !options.callees,
      reusesStack: instrs.some((instr) => intrinsicName(instr) === 'stackrestore'),
      tracksVolatile: !options.asProcess && !instrs.some(isLooselyVolatile),
    };
    this.reference = this.executorFor(fn, true, options);
    this.disturbed = untyped ? DISTURBANCES.map((shift) => this.stateOf(fn, { shift })) : [];
  }

  stateOf(fn: Func, options?: HarnessOptions): State {
    return {
      program: this.program,
      fn,
      executor: this.executorFor(fn, false, { ...this.options, ...options }),
      isStrict: !!options?.strictness,
      pickedInVain: 0,
    };
  }

  worldFor(input: Input, fuel: number): ReferenceWorld {
    return new ReferenceWorld(this.subject, input, fuel);
  }

  record(world: ReferenceWorld, observer?: Observer): Behaviour {
    return world.finish(
      attempt(this.subject.fn, world, () => {
        const unsized = this.subject.signature.type.parameters.find(({ kind }) => kind === 'other');
        if (unsized) cannotExecute(`a parameter of the type ${unsized.text}`);
        const result = this.reference.run(world, world.chooseArguments(), observer);
        world.showRounding();
        return result;
      }),
    );
  }

  /**
   * Machine code has no poison to show that it depends on what is undefined, so a behaviour counts
   * only if step 0 repeats it when those things change.
   */
  isRepeatable(behaviour: Behaviour): boolean {
    return this.disturbed.every(
      (state, index) =>
        this.replay(state, behaviour, { garbageSeed: index + 1 }).comparison.judgement === 'good',
    );
  }

  replay(
    state: State,
    behaviour: Behaviour,
    options: ReplayOptions = {},
    observer?: Observer,
  ): ReplayResult {
    const result = this.replayExactly(state, behaviour, options, observer);
    if (options.runsOn || result.comparison.judgement === 'unknown') return result;
    if (result.comparison.judgement === 'good') {
      const refutation =
        behaviour.openChoices.length > 0 && this.refuteByPicks(state, behaviour, options);
      return refutation ? { ...result, comparison: refutation } : result;
    }
    const doubt = behaviour.doubt ?? result.world.doubt;
    const cause = `it behaves differently, but may rely on ${doubt}`;
    const excused = doubt
      ? ({ judgement: 'unknown', cause } as const)
      : this.allowForLibrary(state, behaviour);
    return { ...result, comparison: excused ?? result.comparison };
  }

  /** Undefined unless the state does what step 0 does with no choice of its undefined values. */
  private refuteByPicks(
    state: State,
    { input, spent }: Behaviour,
    options: ReplayOptions,
  ): Comparison | undefined {
    if (state.pickedInVain >= MOST_PICKED_IN_VAIN) return undefined;
    let last: Difference | undefined;
    let runs = 0;
    const isRefuted = refutesEveryPick(
      (picks) => {
        runs++;
        return this.record(this.worldFor({ ...input, picks }, 2 * spent + PICKED_FUEL));
      },
      (variant) => {
        if (variant.doubt || variant.approximations.size > 0 || !provesSomething(variant))
          return false;
        const { world, outcome, comparison } = this.replayExactly(state, variant, options);
        // An option that is not among the samples may give another value, but hardly poison.
        const isUndefined =
          world.showsPoison || (outcome instanceof Stop && outcome.ending === 'undefined');
        const counts = !input.isStrict || (isUndefined && !world.doubt);
        last = comparison.judgement === 'bad' && counts ? comparison.difference : undefined;
        return last !== undefined;
      },
    );
    if (!isRefuted) state.pickedInVain += runs;
    if (!isRefuted || !last) return undefined;
    const expected = `what some choice of the undefined values gives, such as ${last.expected}`;
    return { judgement: 'bad', difference: { ...last, expected } };
  }

  /** Undefined when no other last place in the results of `libm` explains a difference. */
  private allowForLibrary(state: State, behaviour: Behaviour): Comparison | undefined {
    if (behaviour.approximations.size === 0) return undefined;
    const { approximations } = this.replayExactly(state, behaviour, { runsOn: true }).world;
    const folded = [...behaviour.approximations].filter((call) => !approximations.has(call));
    for (const libraryErrors of libraryVariants(folded)) {
      const input = { ...behaviour.input, libraryErrors };
      const variant = this.record(this.worldFor(input, 2 * behaviour.spent));
      const { comparison } = this.replayExactly(state, variant, {});
      if (comparison.judgement !== 'bad' && provesSomething(variant)) return comparison;
    }
    const cause =
      'it computes several functions of libm otherwise, and their last places may differ';
    return folded.length > MOST_VARIED ? { judgement: 'unknown', cause } : undefined;
  }

  private replayExactly(
    { program, fn, executor, isStrict }: State,
    behaviour: Behaviour,
    options: ReplayOptions,
    observer?: Observer,
  ): ReplayResult {
    const world = new ReplayWorld(program, fn, behaviour, options);
    const outcome = attempt(fn, world, () => {
      const result = executor.run(world, behaviour.arguments, observer);
      world.showRounding();
      world.finish(result);
      return result;
    });
    return { world, outcome, comparison: this.compare(world, outcome, behaviour, isStrict) };
  }

  compare(
    world: ReplayWorld,
    outcome: readonly Cell[] | Stop,
    behaviour: Behaviour,
    isStrict = false,
  ): Comparison {
    if (world.difference) return { judgement: 'bad', difference: world.difference };
    if (!(outcome instanceof Stop) || outcome === DECIDED || !world.isBound)
      return { judgement: 'good' };
    const { ending, cause } = outcome;
    // LLVM's own passes are known to let poison spread where it does no harm in the end.
    const isUndefined = ending === 'undefined' && this.program.foreign && !TRAPS.includes(cause);
    if (ending === 'unknown' || (isUndefined && !(isStrict && ranToEnd(behaviour))))
      return { judgement: 'unknown', cause, isUndefined };
    const expected =
      behaviour.ending === 'returned' ? 'it returns' : 'it goes on to its next event';
    const difference = {
      what: 'ending',
      place: 'how it ends',
      expected,
      actual: cause,
      instr: world.instr?.id,
    } as const;
    return { judgement: 'bad', difference };
  }

  private executorFor(fn: Func, leavesOpen: boolean, options?: HarnessOptions): Executor {
    const { program, subject } = this;
    const { target, layout } = program;
    return orGivingUp(() => {
      if (layout.bigEndian) cannotExecute('big-endian code');
      if (leavesOpen) checkDefinition(program.module, fn.name);
      if (!fn.has('machine')) return this.interpreterFor(fn, leavesOpen, options);
      if (!target)
        return cannotExecute(`machine code for ${program.module.triple ?? 'this target'}`);
      const obstacle = target.obstacle(layout);
      if (obstacle !== undefined) cannotExecute(obstacle);
      return new MachineInterpreter(program, fn, subject.signature, target, {
        ...options,
        selector: subject.selector,
      });
    });
  }

  private interpreterFor(fn: Func, leavesOpen: boolean, options: HarnessOptions = {}): Executor {
    const { believesPromises, strictness, ownPromises } = options;
    const { program, subject, vaList } = this;
    const { callees: bodies, impliedFlags, watch, earlierCalls, asProcess = false } = this.options;
    const callees =
      bodies &&
      new CalleeRunner(bodies, impliedFlags, believesPromises, leavesOpen ? watch : undefined);
    const interpreter = new IrInterpreter(program, fn, ownPromises ?? subject.signature, {
      leavesOpen,
      variadics: vaList,
      selector: subject.selector,
      callees,
      believesPromises,
      strictness,
      keepsOwnPromises: !!ownPromises,
      asProcess,
      liberties: libertiesOfFunction(program.module, fn.name, impliedFlags),
    });
    return callees && earlierCalls?.length
      ? new AfterEarlierCalls(program, earlierCalls, callees, interpreter)
      : interpreter;
  }

  /** MIR often has a bare `void ()` for its IR, whatever it takes in registers. */
  private signatureOf(fn: Func, declared: Signature): Signature {
    const { conventions } = this.program;
    if (this.vaList) return { ...declared, variadicTypes: this.vaList.types };
    const isBare = declared.type.result === VOID && declared.type.parameters.length === 0;
    return fn.has('machine') && isBare && conventions
      ? conventions.signatureOfFunction(fn)
      : declared;
  }
}

/** Undefined too when the convention is not known. `va_start` then cannot be executed. */
export function vaListOf({ target, layout }: Program, signature: Signature): VaList | undefined {
  if (!signature.type.variadic || target?.obstacle(layout) !== undefined) return undefined;
  try {
    return target?.vaList(signature, layout);
  } catch (error) {
    if (error instanceof CompileError) return undefined;
    throw error;
  }
}

/** A volatile copy or atomic may become any number of accesses, in any order. */
function isLooselyVolatile(instr: Instr): boolean {
  const { opcode, detail, operands } = instr;
  if (opcode.dialect === 'machine') {
    return (
      detail.memory?.some(({ flags, ordering }) => ordering && flags?.includes('volatile')) ?? false
    );
  }
  if (instr.hasFlag('volatile')) return detail.ordering !== undefined;
  const last = operands.at(-1)?.constant;
  return (
    last?.kind === 'int' && last.value === 1n && (intrinsicName(instr)?.startsWith('mem') ?? false)
  );
}
