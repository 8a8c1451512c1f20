/** Asks LLVM's machine verifier about a module, and then about the pass that it objects to. */
import { SUBJECT } from '../../../../src-core/check/real/isolate.ts';
import type { Objection } from '../../../../src-core/check/real/toolchain.ts';
import type { Surroundings } from '../../capture/run.ts';
import type { Compiler } from './compiler.ts';
import { readPipeline, TRACE_RUNS } from './pipeline.ts';

const VERIFY = '-verify-machineinstrs';
const COMPLAINT =
  /^\*\*\* Bad machine code: (.*?)\.? \*\*\*\n- function: +(.*)\n(?:(?!LLVM ERROR|fatal error).+\n)*/m;

/** The first function that it objects to. LLVM stops there. */
export async function firstInvalid(
  compiler: Compiler,
  text: string,
  around: Surroundings,
): Promise<string | undefined> {
  const { messages } = await compiler.generate(text, 'object', [VERIFY], around);
  return COMPLAINT.exec(messages)?.[2];
}

/** LLVM stops at the objection, so that is to the last pass which ran. */
export async function objectionTo(
  compiler: Compiler,
  text: string,
  name: string,
  around: Surroundings,
): Promise<Objection | undefined> {
  const { messages } = await compiler.generate(text, 'object', [VERIFY, TRACE_RUNS], around);
  const complaint = COMPLAINT.exec(messages);
  if (!complaint || ![name, SUBJECT].includes(complaint[2])) return undefined;
  const { passes } = await readPipeline(compiler, text, messages, around);
  const index = passes.findLastIndex((pass) => pass !== 'machineverifier');
  const output = complaint[0].replaceAll(SUBJECT, name).replace(/ \(0x[\da-f]+\)/g, '');
  return { place: { passes, index }, message: complaint[1], output };
}
