/** Captures llc on a real program, as a user would, and bisects each function. */
import { join } from 'node:path';
import { bisectOpenSession } from '../../../src-main/services/bisect/index.ts';
import { bisectEntry, builtInMethod } from '../../../src-main/services/bisect/one-function.ts';
import { Suspects } from '../../../src-main/services/bisect/suspects.ts';
import { jobContext } from '../../../src-main/services/job.ts';
import { withSession } from '../../../src-main/store/session.ts';
import { journaled } from '../../support/journal.ts';
import { spillway } from '../../support/process.ts';
import { BUILDS, irOf, partsOf } from './programs.ts';

export interface SurveyOptions {
  /** How many of the program's functions to take. The default is all. */
  readonly sample?: number;
  readonly effort?: number;
  /** Capture dumps, and not the probe's decisions. */
  readonly dumps?: boolean;
  readonly llc?: string;
  readonly llcFlags?: readonly string[];
}

export interface Outcome {
  readonly function: string;
  readonly verdict: string;
  readonly pass: string | null;
  readonly summary: string;
}

/** The sessions are left in `folder`. A clean function has nothing unjudged. */
export async function survey(
  program: string,
  build: string,
  folder: string,
  options: SurveyOptions = {},
): Promise<Outcome[]> {
  const { sample, effort, dumps, llc = 'llc-22' } = options;
  const { llcFlags, rustFlags = [] } = BUILDS[build];
  const flags = [
    ...llcFlags,
    ...(program === 'rust' ? rustFlags : []),
    ...(options.llcFlags ?? []),
  ];
  const outcomes: Outcome[] = [];
  for (const [index, part] of partsOf(irOf(program, build), sample).entries()) {
    const session = join(folder, `${program.replace(/^.*\//, '')}-${build}-${index}.spillway`);
    const argv = [llc, '-O2', ...flags, part, '-o', join(folder, 'out.s')];
    const found = await journaled(JSON.stringify([part, options]), () => {
      const how = dumps ? ['--no-probe'] : [];
      const { status, stderr } = spillway(['capture', ...how, '--record', session, '--', ...argv]);
      if (status !== 0) throw new Error(`capturing ${argv.join(' ')} failed:\n${stderr}`);
      return bisectEach(session, effort);
    });
    outcomes.push(...found);
  }
  return outcomes;
}

/** Bisecting a session stops at the first function that is broken, so those after it are taken one by one. */
function bisectEach(path: string, effort: number | undefined): Promise<Outcome[]> {
  return withSession(path, async (session) => {
    const context = jobContext();
    const { findings } = await bisectOpenSession(session, { effort }, context);
    const results = findings.map(({ result }) => result);
    const entries = session.functions();
    const suspects = new Suspects(session);
    const method = builtInMethod(session, { effort }, context.signal);
    for (const entry of entries.slice(results.length))
      results.push(await bisectEntry(suspects, entry, method, () => undefined));
    return results.map(({ verdict, pass, evidence }, at) => ({
      function: entries[at].name,
      verdict,
      pass,
      summary: evidence.summary,
    }));
  });
}
