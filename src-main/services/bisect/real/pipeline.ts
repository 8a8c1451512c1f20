/**
 * Lists the passes that generate a function's code. Only LLVM's dumps give the ids of passes, and those of a
 * large function take minutes. So the runs are traced by their titles, and a tiny function is dumped for the ids.
 */
import type { Pipeline } from '../../../../src-core/check/real/toolchain.ts';
import { readHeader } from '../../../../src-core/sources/dumps/log/header.ts';
import type { Surroundings } from '../../capture/run.ts';
import { isMir, type Compiler } from './compiler.ts';

export const TRACE_RUNS = '-debug-pass=Executions';
/** It has a loop, or the passes over loops would not run. */
const SAMPLE = `define void @sample(i1 %again) {
  br label %loop
loop:
  br i1 %again, label %loop, label %end
end:
  ret void
}`;

async function idsByTitle(
  compiler: Compiler,
  text: string,
  around: Surroundings,
): Promise<Map<string, string>> {
  const sample = isMir(text) ? text : [...(text.match(/^target .*/gm) ?? []), SAMPLE].join('\n');
  const { messages } = await compiler.generate(sample, 'object', ['-print-after-all'], around);
  const headers = messages.split('\n').flatMap((line) => readHeader(line) ?? []);
  return new Map(headers.map(({ title, pass }) => [title, pass]));
}

/** `log` comes from compiling `text` with `TRACE_RUNS`, and for the optional runs, with `LIST_RUNS`. */
export async function readPipeline(
  compiler: Compiler,
  text: string,
  log: string,
  around: Surroundings,
): Promise<Pipeline> {
  const ids = await idsByTitle(compiler, text, around);
  const [passes, optional]: [string[], number[]] = [[], []];
  let running = -1;
  for (const [line, title] of log.matchAll(/^BISECT|Executing Pass '(.*?)' on /gm)) {
    const id = ids.get(title);
    if (line === 'BISECT') optional.push(running);
    else running = id === undefined ? -1 : passes.push(id) - 1;
  }
  return { passes, optional };
}
