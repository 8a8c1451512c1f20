import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkSession } from '../../src-main/services/check.ts';
import { compile } from '../../src-main/services/compile/index.ts';
import { jobContext } from '../../src-main/services/job.ts';
import { withSession } from '../../src-main/store/session.ts';
import {
  assemble,
  TARGET_NAMES,
  TOOLCHAINS,
  type TargetName,
} from '../oracle/support/toolchain.ts';
import { scratchFolder } from '../support/scratch.ts';
import { referencePath } from './support.ts';

const CORPUS = referencePath('corpus', 'codegen');
const FILES = readdirSync(CORPUS, { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.ll'))
  .sort();
const LEAST_RATE = 0.95;

/** Returns why the file is refused, if it is. Any other kind of failure throws. */
async function refusalOf(
  file: string,
  target: TargetName,
  folder: string,
): Promise<string | undefined> {
  const input = { path: file, text: readFileSync(join(CORPUS, file), 'utf8') };
  const options = { target: TOOLCHAINS[target].bareTriple };
  const [record, assembly] = [join(folder, 'session'), join(folder, 'out.s')];
  const { output = '', diagnostics } = await compile({ input, options, record });
  const functions = await withSession(record, (session) => session.functions());
  const fault = functions.find(({ error }) => error && error.kind !== 'refused');
  if (fault) throw new Error(`${fault.name}, in ${fault.error?.pass}: ${fault.error?.message}`);
  const { failures } = await checkSession({ session: record }, jobContext());
  if (failures.length > 0) throw new Error(failures[0].message);
  const refusal = diagnostics.find(({ severity }) => severity === 'error');
  if (refusal) return refusal.message;
  if ((await compile({ input, options })).output !== output)
    throw new Error('recording changes the assembly');
  writeFileSync(assembly, output);
  assemble(target, assembly);
  return undefined;
}

test.each(TARGET_NAMES)(
  'the corpus compiles and assembles for %s, or is clearly refused',
  async (target) => {
    const folder = scratchFolder()();
    const [refused, faults]: string[][] = [[], []];
    for (const file of FILES) {
      try {
        const refusal = await refusalOf(file, target, folder);
        if (refusal) refused.push(`${file}: ${refusal}`);
      } catch (error) {
        faults.push(
          `${file}: ${(error as Error).message.replace(/^llvm-mc.*\n.*\n/, '').slice(0, 250)}`,
        );
      }
    }
    const compiled = FILES.length - refused.length - faults.length;
    console.log(
      [`${target}: ${compiled} of ${FILES.length} compile and assemble`, ...refused].join('\n  '),
    );
    expect(faults.join('\n')).toBe('');
    expect(compiled / FILES.length).toBeGreaterThanOrEqual(LEAST_RATE);
  },
);
