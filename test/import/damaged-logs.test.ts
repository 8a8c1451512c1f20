import { describe, expect, test } from 'vitest';
import { StreamDecoder } from '../../src-main/system/text.ts';
import { bisectImported, importText, statesOf, stepsOf } from '../support/imported.ts';
import { LOG, machineDump, MODULE, SECTIONS, SELECTED } from './sample-log.ts';

const only = (log: string, options = {}, chunk?: number) =>
  importText(log, options, chunk).functions[0];
const CLEAN = statesOf(only(LOG));
const prefixed = (prefix: (line: number) => string) =>
  LOG.split('\n')
    .map((line, at) => (prefix(at) + line).trimEnd())
    .join('\n');
const verdictOn = async (log: string, options = {}) =>
  (await bisectImported(only(log, options), 0.25)).verdict;

test.each([
  ["GitHub's timestamps", prefixed((at) => `2026-01-02T03:04:${10 + at}.1234567Z `)],
  ["Docker's steps", prefixed((at) => `#12 ${(at / 7).toFixed(3)} `)],
  ["MSBuild's numbers", prefixed(() => '1>')],
  ['numbered lines', prefixed((at) => `${String(at + 1).padStart(6)}\t`)],
  ['an indent', prefixed(() => '    ')],
  ['two replies', prefixed(() => '> > ')],
  ['bare carriage returns', LOG.replaceAll('\n', '\r')],
  ['doubled carriage returns', LOG.replaceAll('\n', '\r\r\n')],
  ['an empty line after each', LOG.replaceAll('\n', '\n\n')],
  ['line feeds before carriage returns', LOG.replaceAll('\n', '\n\r')],
  ['a Markdown fence', `It prints:\n\`\`\`llvm\n${LOG}\`\`\`\nWhy?`],
])('a log with %s reads the same, in pieces of any size', (_, log) => {
  for (const chunk of [1, 37, 1 << 16]) {
    const { importer, functions } = importText(log, {}, chunk);
    expect(statesOf(functions[0])).toEqual(CLEAN);
    expect(importer.isCut).toBe(false);
  }
});

test.each([
  'cc -O2 -c y.c -o y.o',
  "make[2]: Entering directory '/src/x'",
  '[ 50%] Building C object x.c.o',
  '  CC      lib/sort.o',
  '   Compiling serde v1.0.1',
])('the line %j changes nothing, wherever it is written', (foreign) => {
  const lines = LOG.split('\n');
  for (let at = 0; at < lines.length; at++) {
    const log = [...lines.slice(0, at), foreign, ...lines.slice(at)].join('\n');
    expect(statesOf(only(log)), `line ${at}`).toEqual(CLEAN);
  }
});

test('a line written into the middle of another never accuses LLVM', async () => {
  for (let at = SECTIONS[0].length + 10; at < LOG.length; at += 41) {
    const log = `${LOG.slice(0, at)}cc -O2 -c y.c -o y.o\n${LOG.slice(at)}`;
    expect(await verdictOn(log), `at ${at}`).not.toBe('broken');
  }
});

test.each([3, 50, 400])('two runs that take turns every %i bytes are not judged', async (turn) => {
  const other = LOG.replaceAll('twice', 'other').replaceAll('sample.c', 'other.c');
  const head = SECTIONS.slice(0, 4).join('') + SECTIONS[4].slice(0, 200);
  let log = head;
  const [first, second] = [LOG.slice(head.length), other];
  for (let at = 0; at < second.length; at += turn) {
    // A header is written in one piece.
    log += (at === 0 ? SECTIONS[3].slice(0, 70) : '') + second.slice(at, at + turn);
    log += first.slice(at, at + turn);
  }
  const { importer, functions } = importText(log);
  expect(importer.isInterleaved).toBe(true);
  expect((await bisectImported(functions[0], 0.25)).verdict).toBe('inconclusive');
});

describe('a log that does not reach the end', () => {
  test('says so wherever a dump is cut', () => {
    const start = LOG.length - SECTIONS.at(-1)!.length;
    for (let at = start + 1; at < LOG.trimEnd().length; at++) {
      const { importer, functions } = importText(LOG.slice(0, at));
      expect(importer.isCut, `at ${at}`).toBe(true);
      expect(stepsOf(functions[0]).at(-1)).toMatchObject({ kind: 'gap', settled: false });
    }
  });

  test('is known by its last pass when it is cut between two dumps', async () => {
    const idle = (id: string) => machineDump(`Pass (${id})`, 'IsSSA, TracksLiveness', SELECTED);
    const passes = ['finalize-isel', ...Array.from({ length: 12 }, (_, at) => `pass-${at}`)];
    const log = SECTIONS.slice(0, 4).join('') + passes.map(idle).join('');
    expect(await verdictOn(log)).toBe('inconclusive');
    expect(await verdictOn(log + idle('arm-asm-printer'))).toBe('clean');
  });
});

describe('passes that were not dumped', () => {
  const passesOf = (log: string, options = {}) =>
    stepsOf(only(log, options)).map(({ pass, settled }) => (settled ? pass : `(${pass})`));

  test('stand before selection in a log without the IR passes', () => {
    const module = { path: 'sample.ll', text: MODULE };
    expect(passesOf(SECTIONS[3], { module })).toEqual(['input', '(not-dumped)', 'arm-isel']);
  });

  test('stand between the dumps of chosen passes', () => {
    const expected = ['input', '(not-dumped)', 'thumb2-reduce-size'];
    expect(passesOf(SECTIONS[6] + SECTIONS[7])).toEqual(expected);
  });

  test.each([
    ['*** IR Pass LoopDeletionPass invalidated ***', 'LoopDeletionPass'],
    ['*** IR Dump After GVNPass on twice filtered out ***', 'GVNPass'],
  ])('are named after %s', (note, pass) => {
    const changed = SECTIONS[1].replace(/^.*/, '*** IR Dump After DCEPass on twice ***');
    const log = `*** IR Dump At Start ***\n${MODULE}${note}\n${changed}`;
    expect(passesOf(log)).toEqual(['input', `(${pass})`, 'DCEPass']);
  });
});

test("LLVM's error goes to the function that it names, or else to the one it was working on", () => {
  const other = SECTIONS[3].replaceAll('twice', 'other');
  const log = [
    ...SECTIONS.slice(0, 4),
    'error: inline assembly requires more registers than available\n',
    other,
    "warning: a.c:1:0: stack frame size (80) exceeds limit (8) in function 'twice'\n",
  ].join('');
  const { functions } = importText(log).importer.modules[0];
  expect(functions.get('other')!.diagnostics).toMatchObject([{ severity: 'error' }]);
  expect(functions.get('twice')!.diagnostics).toMatchObject([{ severity: 'warning' }]);
});

test('bytes that are not UTF-8 are an error with their place, and a split character is not', () => {
  const decoder = new StreamDecoder('a.log');
  const bytes = Buffer.from('one\ncafé\n');
  const pieces = [bytes.subarray(0, 8), bytes.subarray(8)].flatMap((each) => decoder.decode(each));
  expect(pieces.join('')).toBe('one\ncafé\n');
  expect(() => decoder.decode(Buffer.from('ok\nna\xefve\n', 'latin1'))).toThrow(
    expect.objectContaining({ place: expect.objectContaining({ line: 4, column: 3 }) }),
  );
});

test.each([4, 8])('slot indexes read the same when tabs became %i columns of spaces', (width) => {
  const dump = (pass: string, tab: (index: string) => string) =>
    `# *** IR Dump After ${pass} (${pass}) ***:
# Machine code for function f: NoPHIs, TracksLiveness

${tab('0B')}bb.0:
${tab('')}  liveins: $w0
${tab('16B')}  %0:gpr32 = COPY $w0
${tab('1024B')}  RET_ReallyLR implicit %0:gpr32

# End machine code for function f.

`;
  const statesWith = (tab: (index: string) => string) =>
    statesOf(only(dump('finalize-isel', () => '') + dump('slotindexes', tab)));
  const expanded = (index: string) => index + ' '.repeat(width - (index.length % width));
  expect(statesWith(expanded)).toEqual(statesWith((index) => `${index}\t`));
});

test('an instruction that is indented further is no part of the one before', () => {
  const logWith = (indent: string) => `*** IR Dump After SROAPass on f ***
define i32 @f(i32 %a, ptr %p) {
entry:
  %b = add i32 %a, 1
${indent}store i32 %b, ptr %p, align 4
  switch i32 %b, label %exit [
    i32 0, label %exit
  ]

exit:
  ret i32 %b
}
`;
  const [plain, indented] = ['  ', '      '].map((indent) =>
    statesOf(importText(logWith(indent)).functions[0]),
  );
  expect(plain[0]).toContain('store i32 %b');
  expect(indented).toEqual(plain);
});
