import { readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { InputError } from '../../src-core/support/errors.ts';
import { checkSession } from '../../src-main/services/check.ts';
import { compile } from '../../src-main/services/compile/index.ts';
import { LiveCompile } from '../../src-main/services/compile/live.ts';
import { CancelledError, jobContext, type Progress } from '../../src-main/services/job.ts';
import { EditableSession } from '../../src-main/store/editable-session.ts';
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
  await expect(runJob('bisect', { session: import.meta.filename })).rejects.toMatchObject({
    fault: 'foreign',
  });
});

test('a worker is used again, and a cancelled job does not disturb the next', async () => {
  const at = scratchFolder();
  const plugin = `import { appendFileSync } from 'node:fs';
    import { threadId } from 'node:worker_threads';
    appendFileSync(${JSON.stringify(at('threads'))}, threadId + ' ');
    export default { name: 'idle', input: 'ir', after: 'licm', run() {} };`;
  writeFileSync(at('p.ts'), plugin);
  const request = { input: input(1), options: { plugins: [at('p.ts')] } };
  const aborter = new AbortController();
  await runJob('compile', request, { signal: aborter.signal });
  const second = runJob('compile', request);
  aborter.abort();
  expect((await second).succeeded).toBe(true);
  const [one, other] = readFileSync(at('threads'), 'utf8').split(' ');
  expect(other).toBe(one);
});

test('a live compile lists its functions, takes the one that is asked for, and ends as any other', async () => {
  const at = scratchFolder();
  // Each function waits at the gate until the test opens it, for that function or for all.
  const plugin = `import { existsSync } from 'node:fs';
    export default { name: 'gate', input: 'ir', after: 'licm', run({ fn }) {
      while (![fn.name, 'all'].some((name) => existsSync(${JSON.stringify(at())} + '/' + name)))
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    } };`;
  writeFileSync(at('p.ts'), plugin);
  const large = { path: 'a.ll', text: `${manyFunctions(20)}; ${'x'.repeat(100_000)}` };
  const request = { input: large, options: { plugins: [at('p.ts')] }, jobs: 1 };
  const live = (await LiveCompile.start({ ...request, record: at('live') }))!;
  onTestFinished(() => live.stop());
  expect(live.names).toEqual(Array.from({ length: 20 }, (_, n) => `f${n}`));

  const wanted = live.hasten(12);
  for (const name of ['f0', 'f11']) writeFileSync(at(name), '');
  await wanted;
  const copy = EditableSession.open(at('live'));
  onTestFinished(() => copy.close());
  expect(copy.functions().at(-1)).toMatchObject({ id: 12, name: 'f11' });
  expect([copy.functions().length <= 2, copy.info.complete]).toEqual([true, false]);
  copy.putBookmark({ function: 12, step: 1, label: '', note: 'early' });

  writeFileSync(at('all'), '');
  await live.ended;
  expect([live.failure, copy.info.complete, copy.bookmarks().length]).toEqual([undefined, true, 1]);
  await compile({ ...request, record: at('whole'), jobs: 2 });
  expect(await withSession(at('whole'), (whole) => whole.fingerprint())).toBe(copy.fingerprint());
});
