/** Shrinks the input of a session that shows a fault, while the same fault stays. */
import { instructionCount } from '../../../src-core/check/reduction/index.ts';
import type { Reduction } from '../../../src-core/session/reports/reduction.ts';
import { InputError } from '../../../src-core/support/errors.ts';
import { refuseToLoseNotes } from '../../store/replace.ts';
import { withSession, type Session } from '../../store/session.ts';
import { checkWritable, statIfThere, writeFileAtomically } from '../../system/atomic-file.ts';
import { withScratchFolder } from '../../system/cleanup.ts';
import { refuseOverwrite } from '../../system/same-file.ts';
import type { Scratch } from '../capture/run.ts';
import { CancelledError, jobContext, type JobContext } from '../job.ts';
import { isOfDumpsAlone } from '../timelines.ts';
import { Bench } from './bench.ts';
import { findFault, testFor, type Fault, type FaultTest, type Search } from './fault.ts';
import { argvOf, filesReadFor, startsFor } from './recipe.ts';
import { Reducer } from './reducer.ts';

export interface ReduceRequest extends Search {
  readonly session: string;
  /** It is replaced by each better text, so it has the best so far however the job ends. */
  readonly output: string;
  /** False leaves it all to our own reducer. */
  readonly llvmReduce?: boolean;
  /** Replace a session that has notes. */
  readonly force?: boolean;
}

/** A session's fault, shown again on one file. */
export interface Reproduction {
  readonly fault: Fault;
  readonly bench: Bench;
  readonly text: string;
  readonly test: FaultTest;
  readonly around: Scratch;
}

/** A test of a blame takes ten times as long as one of a crash, and llvm-reduce makes hundreds. */
const LLVM_REDUCE_TESTS = { crash: Infinity, blame: 30 };

/** Runs the session's command or its plugins, so the caller must have the user's consent. */
export function reduce(
  request: ReduceRequest,
  context: JobContext = jobContext(),
): Promise<Reduction> {
  const { output } = request;
  return withReproduction(request, [output], context, async (reproduction) => {
    const isFile = statIfThere(output)?.isFile() !== false;
    const reducer = reducerFor(
      reproduction,
      request,
      context,
      (text) => isFile && writeFileAtomically(output, text),
    );
    await reducer.run(reproduction.test.holds, reproduction.test.isConfirmed);
    writeFileAtomically(output, reducer.best);
    return summaryOf(reproduction, reducer);
  });
}

/** `outputs` are checked first, so that no long run ends in a refusal. */
export async function withReproduction<Result>(
  request: Omit<ReduceRequest, 'output'>,
  outputs: readonly string[],
  context: JobContext,
  use: (reproduction: Reproduction, session: Session) => Promise<Result>,
): Promise<Result> {
  const { signal } = context;
  try {
    return await withSession(request.session, async (session) => {
      refuseOverwrite([session.path, ...session.inputPaths()], outputs);
      for (const path of outputs.filter((one) => statIfThere(one)?.isCharacterDevice() !== true)) {
        checkWritable(path);
        if (!request.force) refuseToLoseNotes(path);
      }
      const fault = await findFault(session, request, context);
      if (outputs.some((path) => statIfThere(path)?.isFile()))
        refuseOverwrite(await filesReadFor(session, fault.module, signal), outputs);
      return withScratchFolder(async (scratch) =>
        use(await reproduce(session, fault, request, { scratch, signal }, context), session),
      );
    });
  } catch (error) {
    throw signal.aborted ? new CancelledError() : error;
  }
}

async function reproduce(
  session: Session,
  fault: Fault,
  search: Search,
  around: Scratch,
  context: JobContext,
): Promise<Reproduction> {
  for await (const { recipe, text } of startsFor(session, fault.module, around)) {
    context.progress({ stage: 'Reproducing the fault', done: 0 });
    const bench = new Bench(recipe, around, isOfDumpsAlone(session) ? false : undefined);
    const test = await testFor(fault, bench, text, search, around.signal);
    if (test) return { fault, bench, text, test, around };
  }
  const cause = 'the fault does not show when the input is compiled again';
  throw new InputError(
    `${cause}; the compiler or the input may have changed since the session was recorded`,
  );
}

export function reducerFor(
  { fault, bench, text, around }: Reproduction,
  { llvmReduce = true }: Pick<ReduceRequest, 'llvmReduce'>,
  context: JobContext,
  onBest: (text: string) => unknown,
): Reducer {
  const llvmReduceTests = llvmReduce ? LLVM_REDUCE_TESTS[fault.blame ? 'blame' : 'crash'] : 0;
  return new Reducer(text, {
    bench,
    subject: fault.entry?.name,
    llvmReduceTests,
    around,
    context,
    onBest,
  });
}

export function summaryOf({ fault, bench, text }: Reproduction, reducer: Reducer): Reduction {
  const { entry, blame } = fault;
  return {
    function: entry?.name ?? null,
    pass: blame?.pass ?? entry?.error?.pass ?? null,
    oracle: blame?.oracle ?? null,
    command: argvOf(bench.recipe),
    before: instructionCount(text),
    after: instructionCount(reducer.best),
    tests: reducer.tests,
    llvmReduce: reducer.helper ?? null,
    text: reducer.best,
  };
}
