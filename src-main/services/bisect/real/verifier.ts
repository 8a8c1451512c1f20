/** Asks LLVM's machine verifier about a module, and then about the pass that it objects to. */
import { SUBJECT } from '../../../../src-core/check/real/isolate.ts';
import type { Objection } from '../../../../src-core/check/real/toolchain.ts';
import type { Surroundings } from '../../capture/run.ts';
import { readPipeline, type Compiler } from './compiler.ts';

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

/** The verifier runs after the dump, so the last dump is of the pass that it objects to. */
export async function objectionTo(
  compiler: Compiler,
  text: string,
  name: string,
  around: Surroundings,
): Promise<Objection | undefined> {
  // The dumps of a large function take minutes, so they wait for an objection.
  if ((await firstInvalid(compiler, text, around)) === undefined) return undefined;
  const flags = [VERIFY, '-print-after-all', `-filter-print-funcs=${name},${SUBJECT}`];
  const { messages } = await compiler.generate(text, 'object', flags, around);
  const complaint = COMPLAINT.exec(messages);
  if (!complaint || ![name, SUBJECT].includes(complaint[2])) return undefined;
  const { passes } = readPipeline(messages);
  const output = complaint[0].replaceAll(SUBJECT, name).replace(/ \(0x[\da-f]+\)/g, '');
  return { place: { passes, index: passes.length - 1 }, message: complaint[1], output };
}
