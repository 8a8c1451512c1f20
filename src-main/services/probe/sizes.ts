/** Finds the size of each function that a job has compiled, without compiling it again if it can. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { definedFunctions } from '../../../src-core/ir/module.ts';
import { subtargetRequest } from '../../../src-core/machine/subtarget.ts';
import { statIfThere } from '../../system/atomic-file.ts';
import { making, redirected } from '../capture/jobs.ts';
import { runToEnd } from '../capture/run.ts';
import type { ProbedJob, ProbeSetting, Reference } from './job.ts';

/** Assembly that is shorter than this takes the tool under a second to compile again. */
const WORTH_ASSEMBLING = 200_000;

/** Empty if the target writes no object files. */
export async function objectOf(
  probed: ProbedJob,
  reference: Reference,
  setting: ProbeSetting,
): Promise<Buffer> {
  const { tool, llvm, around, isOnlyJob, comparesBytes, runCommand } = setting;
  const { job } = probed;
  const real = resolve(around.directory, probed.realOutput);
  if (
    job.product === 'object' &&
    isOnlyJob &&
    !(await runCommand()).failure &&
    statIfThere(real)?.isFile()
  ) {
    return readFileSync(real);
  }
  const [maker] = redirected([making(tool, job, 'object')], join(around.scratch, 'object'));
  const assembler = join(llvm.binFolder, 'llvm-mc');
  const commands = [maker.argv];
  const module = probed.recording?.generator.module;
  // The assembler does not know how a function is tuned, so it pads its loops with other no-ops.
  const mayAssemble = !comparesBytes && reference.text.length > WORTH_ASSEMBLING;
  if (module && mayAssemble && statIfThere(assembler)) {
    const first = module.ir && definedFunctions(module.ir).at(0);
    const target = subtargetRequest(module.triple, module.ir, first?.name);
    const machine = [
      `-triple=${target.triple}`,
      `-mcpu=${target.cpu}`,
      `-mattr=${target.features.join()}`,
    ];
    let { path } = reference;
    if (takesSpace(target.triple, job.argv))
      writeFileSync((path = join(probed.folder, 'sized.s')), asSpace(reference.text));
    commands.unshift([assembler, '-filetype=obj', ...machine, path, '-o', maker.output]);
  }
  for (const argv of commands) {
    if (!(await runToEnd(argv, around)).failure) return readFileSync(maker.output);
  }
  return Buffer.alloc(0);
}

/**
 * Windows' unwinding tables need real instructions. Without the integrated assembler, inline assembly
 * stays as it was written, and may use macros.
 */
function takesSpace(triple: string, argv: readonly string[]): boolean {
  const isRaw = argv.some((word) => word.includes('no-integrated-as'));
  return /^(aarch64|arm64)(?!.*-windows)/.test(triple) && !isRaw;
}

/**
 * LLVM's assembler takes a fifth of llc's time over AArch64's instructions, which are all of one size.
 * So it gets just the room that they take, and works out the alignment and the data between them.
 */
export function asSpace(assembly: string): string {
  return assembly.replace(
    /(?:^\t[a-z][\w.]*(?:[\t ].*)?\n)+/gm,
    (run) => `\t.space ${4 * (run.split('\n').length - 1)}\n`,
  );
}
