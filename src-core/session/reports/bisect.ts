/** The questions and answers of `bisect` and `diff`, as plain data that is safe in JSON. */
import type { InstrId } from '../../model/instr.ts';
import type { Violation } from '../../model/violation.ts';
import type { InputReport, RunReport } from './run.ts';

export type OracleName =
  /** The pass threw. */
  | 'pass-error'
  | 'verifier'
  | 'llvm-verifier'
  | 'allocation-checker'
  | 'execution'
  | 'whole-module'
  | 'real-machine'
  | 'match'
  | 'test'
  | 'test-asm';

/** What an oracle says of one state. */
export type Judgement = 'good' | 'bad' | 'unknown';

/** With none of `match`, `test` and `testAsm`, the built-in oracles judge. */
export interface BisectRequest {
  /** Without it, every function is tried until one is broken. */
  readonly function?: string;
  /** Without `function`, the one to try before the others. */
  readonly first?: string;
  /** How many threads share the functions. The answer does not depend on it. */
  readonly jobs?: number;
  readonly match?: string;
  readonly test?: string;
  readonly testAsm?: string;
  /** For each run of a test command. */
  readonly timeoutSeconds?: number;
  /** Arguments to execute with, instead of generated ones. */
  readonly arguments?: readonly string[];
  readonly seed?: number;
  /** Multiplies the budget for generating inputs. */
  readonly effort?: number;
  /** The session's command and its code may run, although someone else made it. */
  readonly trust?: boolean;
  /** Run neither LLVM nor the code that it makes. */
  readonly interpretOnly?: boolean;
  /** For `testAsm`, which compiles again: the session's plugins run only if they are named here. */
  readonly plugins?: readonly string[];
}

/** One state that the search looked at. */
export interface Probe {
  readonly step: number;
  readonly oracle: OracleName;
  readonly judgement: Judgement;
}

export interface BisectProgress {
  readonly function: string;
  /** Counted from 0, among the `functionCount` that will be tried. */
  readonly functionIndex: number;
  readonly functionCount: number;
  /** The state that was just judged. */
  readonly probe?: Probe;
  /** The steps that are still suspect, both ends included. */
  readonly firstSuspect: number;
  readonly lastSuspect: number;
}

/** The first place where two executions of one input part. */
export interface Difference {
  readonly what: 'event' | 'result' | 'memory' | 'ordering' | 'register' | 'ending';
  /** `the result`, `event 2`, `memory at @table+8`, `the callee-saved register r4`. */
  readonly place: string;
  readonly expected: string;
  readonly actual: string;
  /** The instruction of the broken state at which it showed. */
  readonly instr?: InstrId;
  /** The events of the right run that it is about, by index: the one that was due, and the call that was made instead. */
  readonly events?: readonly number[];
}

/** How much the execution oracle saw. */
export interface Coverage {
  /** The inputs that were compared, and how many of those ran to their end. */
  readonly inputs: number;
  readonly completed: number;
  /** Of the function at step 0. */
  readonly coveredBlocks: number;
  readonly blocks: number;
  /** Of the last state, where the search went on in that. */
  readonly last?: { readonly coveredBlocks: number; readonly blocks: number };
}

/** A run of steps through which behaviour was not followed. */
export interface Gap {
  readonly firstStep: number;
  readonly step: number;
  /** The passes that made those steps. None when the gap is what the timeline lacks at its end. */
  readonly passes: readonly string[];
  /** The obstacle, as a clause: `XOR32rr cannot be executed`. */
  readonly cause: string;
  /** Behaviour did change here, but the passes may know something that allows it. */
  readonly isSuspect?: boolean;
}

/** A function of a session that is neither clean nor broken. */
export interface OpenFunction {
  readonly function: string;
  readonly cause: string;
}

export interface BisectEvidence {
  /** A sentence or two: what is wrong, or what was judged. */
  readonly summary: string;
  /** What was not judged, and why, in the order of the steps. A clean function has none. */
  readonly gaps?: readonly Gap[];
  /** The blamed step's reason in words, and its edits, a line each. */
  readonly reason?: string;
  readonly edits?: readonly string[];
  /** The functions of LLVM that made the blamed step, innermost first. Only the probe records them. */
  readonly madeBy?: readonly string[];
  readonly violations?: readonly Violation[];
  readonly input?: InputReport;
  readonly difference?: Difference;
  /** The executions of step 0 and of the blamed state on `input`. */
  readonly expected?: RunReport;
  readonly actual?: RunReport;
  /** What ran the final code and saw it go wrong: `this processor`, or `qemu-aarch64`. */
  readonly confirmedOn?: string;
  /** The length of that processor's scalable vectors, if the code allows several. */
  readonly vectorBits?: number;
  /** The false promise that the blamed step made, if a later pass only believed it. */
  readonly promise?: { readonly instr: InstrId; readonly believedBy: string };
  /** The matching line, the test command's output, or what the pass threw. */
  readonly output?: string;
  readonly coverage?: Coverage;
  /** What was wrong at step 0 already. */
  readonly warnings: readonly string[];
  readonly probes: readonly Probe[];
  /** Set when several functions were tried: how many got each verdict. */
  readonly functions?: Readonly<Record<Verdict, number>>;
  /** Set when several functions were tried: the inconclusive ones. */
  readonly inconclusive?: readonly OpenFunction[];
}

/** `clean` means that the last state ran, and that behaviour was followed to it from step 0. */
export type Verdict = 'broken' | 'clean' | 'inconclusive';

/** The fields that blame a step are null unless the verdict is `broken`. */
export interface BisectResult {
  readonly verdict: Verdict;
  /** Null when several functions were tried and none is broken. */
  readonly function: string | null;
  /** The id of the guilty pass. Where several cannot be told apart, all of them, with commas. */
  readonly pass: string | null;
  /** Equal to `step`, unless the answer is a run of steps that cannot be judged apart. */
  readonly firstStep: number | null;
  readonly step: number | null;
  readonly kind: string | null;
  readonly oracle: OracleName | null;
  /** The passes that no oracle could judge. Findings of format version 1 do not have it. */
  readonly unjudged?: readonly string[];
  /** What was asked, unless the built-in oracles judged. */
  readonly question?: Pick<BisectRequest, 'match' | 'test' | 'testAsm'>;
  readonly evidence: BisectEvidence;
}

/** What one of two timelines does where they part. */
export interface Parting {
  readonly step: number;
  readonly pass: string;
  readonly kind: string;
  readonly summary: string;
}

export interface DiffSide {
  /** Absent when the timelines never part, or when this one has ended by then. */
  readonly parting?: Parting;
  readonly steps: number;
  readonly instructions: number;
  /** Of the final code; absent for IR and for targets that Spillway does not know. */
  readonly bytes?: number;
  /** The last state, as text. Given only when the two differ. */
  readonly code?: string;
}

export interface FunctionDiff {
  readonly function: string;
  readonly sameSteps: boolean;
  readonly sameCode: boolean;
  /** A side is absent when its session lacks the function. */
  readonly left?: DiffSide;
  readonly right?: DiffSide;
}

/** A difference outside the bodies of functions. A side is absent when its module lacks the part. */
export interface ModuleDifference {
  /** `@table`, `%struct.point`, `the data layout`. */
  readonly subject: string;
  readonly left?: string;
  readonly right?: string;
}

export interface DiffResult {
  readonly same: boolean;
  readonly compared: number;
  /** The functions that differ. */
  readonly functions: readonly FunctionDiff[];
  readonly outside: readonly ModuleDifference[];
}
