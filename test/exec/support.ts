/** Executes IR text, and judges one version of a function by another. */
import { Explorer } from '../../src-core/check/exec/explore/explorer.ts';
import { Harness } from '../../src-core/check/exec/harness.ts';
import { Program } from '../../src-core/check/exec/program.ts';
import { runState } from '../../src-core/check/exec/run.ts';
import { readUnit } from '../../src-core/mir/unit.ts';

function read(text: string) {
  const unit = readUnit({ path: 'test.ll', text });
  return { module: unit.module, fn: unit.readFunction('f', undefined) };
}

/** `isForeign` takes it as a state of LLVM's. */
export function harnessOf(text: string, isForeign = false) {
  const { module, fn } = read(text);
  return new Harness(new Program(module, undefined, isForeign), fn);
}

/** Runs `@f`. */
export function run(text: string, ...args: (string | number)[]) {
  return runState(harnessOf(text), undefined, {
    function: 'f',
    step: 0,
    arguments: args.map(String),
  });
}

export function explore(text: string) {
  const explorer = new Explorer(harnessOf(text));
  while (explorer.next());
  return explorer.coverage;
}

/** Where the second body of `@f` differs from the first, or `same`. At least one input must count. */
export function judge(header: string, before: string, after: string, rest = '', isForeign = false) {
  const [original, changed] = [before, after].map(
    (body) => `define ${header} {\n${body}\n}\n${rest}`,
  );
  const harness = harnessOf(original, isForeign);
  const state = harness.stateOf(read(changed).fn);
  const explorer = new Explorer(harness);
  for (let behaviour = explorer.next(); behaviour; behaviour = explorer.next()) {
    const { comparison } = harness.replay(state, behaviour);
    if (comparison.judgement === 'unknown') return 'unknown';
    if (comparison.judgement === 'bad') return comparison.difference.what;
  }
  return explorer.coverage.inputs > 0 ? 'same' : 'unknown';
}
