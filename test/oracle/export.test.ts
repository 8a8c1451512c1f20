import { expect, test } from 'vitest';
import { withSession } from '../../src-main/store/session.ts';
import { folderWith } from '../support/folder.ts';
import { attempt, tool } from '../support/process.ts';

const PROGRAM = `#define SECRET_MACRO 7
enum secret_kind { SECRET_ONE } secret_global;
static const int weights[] = { 3, 5, 8, 13 };
static int weigh(int x) {
  // The inlined one.
  return weights[x & 3];
}
__attribute__((noinline)) int helper(int x) {
  int secret_local = x * SECRET_MACRO;
  return secret_local + secret_global;
}
int shown(int x) {
  // The chosen one.
  int total = weigh(x);
  return total * helper(total);
}
const char *secret_function(void) { return "secret string"; }
`;
const FLAGS = ['--target=aarch64-linux-gnu', '-O2', '-g', '-fdebug-macro', '-gembed-source'];

const WAYS = {
  compiled: ['compile', 'a.ll', '--record', 's', '-o', 'a.s'],
  dumped: ['capture', '--record', 's', '--no-probe', '--', 'clang-22', ...FLAGS, '-c', 'a.c'],
  probed: ['capture', '--record', 's', '--probe', '--', 'llc-22', 'a.ll'],
};

test.each(Object.keys(WAYS))(
  'an export of a %s function has only its own source and IR',
  async (way) => {
    const { at, run } = folderWith({ 'a.c': PROGRAM });
    tool(['clang-22', ...FLAGS, '-S', '-emit-llvm', 'a.c'], { cwd: at() });
    run(...WAYS[way]);
    run('export', 's', '-f', 'shown', '-o', 'one.spillway');
    const [module, source] = await withSession(at('one.spillway'), (session) => [
      session.moduleSource(1)!.text,
      session.source(session.sourcePaths()[0])!,
    ]);
    expect(`${module}${source}`.match(/.*secret.*/gi)).toBeNull();
    expect(source.split('\n').slice(11, 15)).toEqual(PROGRAM.split('\n').slice(11, 15));
    expect(source).toContain('return weights[x & 3]');
    // Invalid debug information is only a warning.
    const { stderr, status } = attempt(['llc-22', '-o', '/dev/null'], { input: module });
    expect([status, stderr]).toEqual([0, '']);
    const bisect = (...flags: string[]) =>
      JSON.parse(run('bisect', 'one.spillway', '--json', ...flags).stdout);
    const { verdict, unjudged } = bisect('--interpret-only');
    // Only clang's run has the inliner, and the export has no timeline of the callee that it deletes.
    const expected = way === 'dumped' ? ['inconclusive', 'InlinerPass'] : ['clean', undefined];
    expect([verdict, unjudged.at(-1)]).toEqual(expected);
    // Running the command again gives the whole module, callee and all.
    if (way === 'dumped') expect(bisect().verdict).toBe('clean');
  },
);
