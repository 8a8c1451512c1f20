/** Gets the assembly and the sizes of a job's functions. A job makes only one, so it runs again. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { splitAssembly, symbolsFor } from '../../../src-core/sources/output/assembly.ts';
import { functionSizes } from '../../../src-core/sources/output/object-sizes.ts';
import { statIfThere } from '../../system/atomic-file.ts';
import type { EmittedFunction } from '../import/stream.ts';
import { making, redirected, writesCode, type Job } from './jobs.ts';
import { runToEnd, type Surroundings } from './run.ts';
import type { Tool } from './tool.ts';

/** `job` has just run, and succeeded. What the target cannot make is left out. */
export async function emittedBy(
  tool: Tool,
  job: Job,
  names: readonly string[],
  around: Surroundings,
): Promise<Map<string, EmittedFunction>> {
  if (!writesCode(job)) return new Map();
  const [assembly, object] = [
    await productOf(tool, job, 'assembly', around),
    await productOf(tool, job, 'object', around),
  ];
  return emittedFrom(assembly.toString(), object, names);
}

export function emittedFrom(
  assembly: string,
  object: Buffer,
  names: readonly string[],
): Map<string, EmittedFunction> {
  const texts = splitAssembly(assembly, names);
  const sizes = functionSizes(object);
  return new Map(
    names.map((name) => {
      const text = texts.get(name);
      // The label has whatever the object format adds to the name. Its constants come before it.
      const label = /^(?!(?:\.?L|lCPI)\w*\d:)"?([^\s":]+)"?:/m.exec(text ?? '')?.[1];
      const symbol = [label ?? name, ...symbolsFor(name)].find((one) => sizes.has(one));
      return [name, { assembly: text, size: sizes.get(symbol ?? name) }];
    }),
  );
}

async function productOf(
  tool: Tool,
  job: Job,
  product: 'assembly' | 'object',
  around: Surroundings,
): Promise<Buffer> {
  const isMade = job.product === product;
  const [maker] = isMade
    ? [job]
    : redirected([making(tool, job, product)], join(around.scratch, product));
  const failure = isMade ? undefined : (await runToEnd(maker.argv, around)).failure;
  return failure || !statIfThere(maker.output) ? Buffer.alloc(0) : readFileSync(maker.output);
}
