/** What judging on the real machine needs of the user's LLVM, a linker and a processor. */
import type { Module } from '../../ir/module.ts';
import type { VectorLengths } from '../exec/vector-length.ts';
import type { Executable } from './remote.ts';

/** The runs of passes on a function, in order, by the names that a timeline has for them. */
export interface Pipeline {
  readonly passes: readonly string[];
  /** For each run that `-opt-bisect-limit` counts, its index in `passes`; -1 if it is not there. */
  readonly optional: readonly number[];
}

export interface PassPlace {
  readonly passes: readonly string[];
  readonly index: number;
}

/** The choices that an architecture leaves to a processor. */
export interface Hardware {
  readonly vectorBits: number;
  /** Lanes that the code says it does not care about stay as they are. Otherwise they are overwritten. */
  readonly keepsSpareLanes?: boolean;
}

export interface ObjectFile {
  /** The symbols that it uses and does not define. */
  readonly imports: readonly string[];
  /**
   * Links it with the runtime and with `glue`, which is IR. `addresses` are for some of its imports,
   * and the others come from the compiler's own library. The code goes above `start`.
   */
  link(
    glue: string,
    addresses: ReadonlyMap<string, number>,
    start: number,
    hardware: Hardware,
  ): Promise<Executable['channel']>;
}

/** The command's optimiser, run again on its own input. A method that cannot do its work throws a `Stop` that says why. */
export interface Optimiser {
  /** Its runs, of which `passes` has those that change a function, or without a name, anything. */
  pipeline(name?: string): Promise<Pipeline>;
  /** The module once it has made so many runs. */
  moduleAt(limit: number): Promise<Module>;
}

/** A method that cannot do its work throws a `Stop` that says why. */
export interface Toolchain {
  /** `this processor`, or `qemu-aarch64`. */
  readonly processor: string;
  readonly llvmVersion: number;
  /** Those that the code may meet. They are equal if it uses no scalable register. */
  readonly vectorLengths: VectorLengths;
  /** Each of these takes IR, and adds flags of LLVM's own to the session's command. */
  compile(text: string, flags: readonly string[]): Promise<ObjectFile>;
  pipeline(text: string): Promise<Pipeline>;
  /** The MIR that a pass leaves, which `compile` takes too. */
  stopAfter(text: string, pass: string): Promise<string>;
  /** Whether the function that it defines gets the instructions that the session has for its own. */
  givesSameCode(text: string): Promise<boolean>;
}

/** What `-verify-machineinstrs` objects to first. */
export interface Objection {
  readonly place: PassPlace;
  readonly message: string;
  readonly output: string;
}

/** The user's LLVM, for one function of a session. */
export interface UsersLlvm {
  readonly optimiser: Optimiser;
  verify(): Promise<Objection | undefined>;
  /** Whatever `use` builds or starts is gone afterwards. It throws a `Stop` if a tool is missing. */
  withToolchain<Result>(use: (toolchain: Toolchain) => Promise<Result>): Promise<Result>;
}
