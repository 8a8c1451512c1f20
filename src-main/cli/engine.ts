/** Tunes V8 for a compiler: much code that is warm, little that is hot, and a short life. */
import { setFlagsFromString } from 'node:v8';
import { runInThisContext } from 'node:vm';

type FlagsByVersion = Readonly<Record<number, readonly string[] | undefined>>;

const COMMON_FLAGS = [
  '--always-sparkplug',
  // The optimiser's own time is a quarter of a compile, so it does less.
  '--max-inlined-bytecode-size=150',
  '--max-inlined-bytecode-size-cumulative=300',
  // Every core is compiling, and what one function keeps for long is gone with the next.
  '--no-parallel-scavenge',
  '--no-allocation-site-pretenuring',
];

/** By Node's major version, the flags that make V8 optimise only what stays hot. */
const VERSION_FLAGS: FlagsByVersion = {
  20: [
    '--interrupt-budget=800000',
    '--no-turbo-loop-peeling',
    '--no-turbo-splitting',
    '--no-turbo-store-elimination',
    '--no-turbo-move-optimization',
  ],
  22: ['--invocation-count-for-turbofan=20000'],
  24: ['--invocation-count-for-maglev=1000', '--invocation-count-for-turbofan=30000'],
};

/**
 * A compile has some two thousand functions that are warm and none that is hot, so it gains from
 * optimising more of them sooner, and each less well. Other commands have hot loops.
 */
const COMPILE_FLAGS: FlagsByVersion = {
  20: [
    '--interrupt-budget=300000',
    '--bytecode-size-allowance-per-tick=1000',
    '--no-reset-ticks-on-ic-update',
    '--max-inlined-bytecode-size=60',
    '--max-inlined-bytecode-size-cumulative=120',
    '--no-turbo-inline-array-builtins',
    '--no-turbo-jt',
    '--no-turbo-loop-rotation',
    '--no-turbo-loop-variable',
    // There are seven kinds of edit, and more shapes of a register's entry.
    '--max-valid-polymorphic-map-count=10',
  ],
};

/** A capture sends millions of events down the same few paths, which are chains of small functions. */
const CAPTURE_FLAGS: FlagsByVersion = {
  20: [
    '--interrupt-budget=200000',
    '--bytecode-size-allowance-per-tick=1000',
    '--no-reset-ticks-on-ic-update',
    '--max-inlined-bytecode-size=460',
    '--max-inlined-bytecode-size-cumulative=920',
    // An inlined `map` makes another kind of array, which undoes the optimisation of its readers.
    '--no-turbo-inline-array-builtins',
    '--max-valid-polymorphic-map-count=10',
  ],
};

const COMMAND_FLAGS = new Map([
  ['compile', COMPILE_FLAGS],
  ['capture', CAPTURE_FLAGS],
]);

/**
 * Saves up to a third of the CPU time on a large module, worker threads included. V8's flags come
 * and go, so a Node that has not been measured is left as it is.
 */
export function tuneEngine(command: string | undefined): void {
  const version = Number.parseInt(process.versions.node);
  const flags = VERSION_FLAGS[version];
  if (!flags) return;
  const own = COMMAND_FLAGS.get(command ?? '')?.[version] ?? [];
  setFlags([...COMMON_FLAGS, ...flags, ...own]);
}

/**
 * The optimiser reads flags on other threads, and aborts the process if a limit changes in the middle
 * of a function. So it finishes first, and one call sets them all before more code can become hot.
 */
function setFlags(flags: readonly string[]): void {
  setFlagsFromString('--allow-natives-syntax');
  runInThisContext('%WaitForBackgroundOptimization()');
  setFlagsFromString([...flags, '--no-allow-natives-syntax'].join(' '));
}
