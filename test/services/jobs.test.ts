import { expect, test } from 'vitest';
import { InputError } from '../../src-core/support/errors.ts';
import { checkSession } from '../../src-main/services/check.ts';
import { compile } from '../../src-main/services/compile/index.ts';
import { disclosures, exportFunction } from '../../src-main/services/export-function.ts';
import { CancelledError, jobContext, type Progress } from '../../src-main/services/job.ts';
import { updateSession } from '../../src-main/store/editable-session.ts';
import { withSession } from '../../src-main/store/session.ts';
import { runJob } from '../../src-main/workers/run-job.ts';
import { manyFunctions } from '../support/generated-ir.ts';
import { scratchFolder } from '../support/scratch.ts';

const input = (functions: number) => ({ path: 'many.ll', text: manyFunctions(functions) });

test('a job on a worker reports its progress to the end', async () => {
  const seen: Progress[] = [];
  const report = await runJob(
    'compile',
    { input: input(5) },
    { onProgress: (one) => seen.push(one) },
  );
  expect(report.output).toBe((await compile({ input: input(5) })).output);
  expect(seen.at(-1)?.done).toBe(seen.at(-1)?.total);
});

test('a cancelled compile leaves whole functions, in a session that says it is incomplete', async () => {
  const record = scratchFolder()('a.spillway');
  const aborter = new AbortController();
  const onProgress = ({ done }: Progress) => done > 0 && aborter.abort();
  const job = runJob(
    'compile',
    { input: input(2000), record, jobs: 2 },
    { onProgress, signal: aborter.signal },
  );
  await expect(job).rejects.toBeInstanceOf(CancelledError);
  expect(await withSession(record, ({ info }) => info.complete)).toBe(false);
  const { functions, failures } = await checkSession({ session: record }, jobContext());
  expect(failures).toEqual([]);
  expect(functions).toBeGreaterThan(0);
  expect(functions).toBeLessThan(2000);
});

test('errors keep their class and place across threads', async () => {
  const job = runJob('compile', { input: { path: 'a.ll', text: '\n  nonsense' } });
  await expect(job).rejects.toBeInstanceOf(InputError);
  await expect(job).rejects.toMatchObject({ place: { path: 'a.ll', line: 2, column: 3 } });
  await expect(runJob('check', { session: import.meta.filename })).rejects.toMatchObject({
    fault: 'foreign',
  });
});

test('an exported function brings its notes, and no other body', async () => {
  const at = scratchFolder();
  await compile({ input: input(3), record: at('all') });
  const id = await withSession(at('all'), (session) => session.functions()[1].id);
  updateSession(at('all'), (session) =>
    session.putBookmark({ function: id, step: 3, label: 'a', note: 'b' }),
  );
  await withSession(at('all'), (session) => {
    expect(disclosures(session, id)).toContain('The names and signatures of other functions: 3');
    exportFunction(session, id, at('one'));
  });
  await withSession(at('one'), (session) => {
    const [only, ...others] = session.functions();
    expect([only.name, others]).toEqual(['f1', []]);
    expect(session.moduleSource(only.module)?.text.match(/^define .*?\(/gm)).toEqual([
      'define i32 @f1(',
    ]);
    expect(session.bookmarks()).toMatchObject([{ function: only.id, step: 3, note: 'b' }]);
  });
  expect(await checkSession({ session: at('one') }, jobContext())).toMatchObject({ failures: [] });
});
