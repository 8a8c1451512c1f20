/** The IR steps of a probe's timeline, from texts as its events give them. */
import { expect, test } from 'vitest';
import type { Tally } from '../../src-core/explain/llvm/dumps.ts';
import { parseModule } from '../../src-core/ir/parser/index.ts';
import { opcodeResolver } from '../../src-core/mir/opcodes.ts';
import { PROBED } from '../../src-core/model/facts.ts';
import { Func } from '../../src-core/model/func.ts';
import { printDump } from '../../src-core/sources/dumps/print.ts';
import { Patterns } from '../../src-core/sources/probe/ir/patterns.ts';
import { HANDOVER, IrSteps } from '../../src-core/sources/probe/ir/steps.ts';
import type { ProbedPass } from '../../src-core/sources/probe/module.ts';
import { checkReplay } from '../../src-core/timeline/check.ts';
import { Recorder } from '../../src-core/timeline/recorder.ts';
import { Timeline } from '../../src-core/timeline/timeline.ts';

const TYPES = parseModule({ path: 'types', text: '%0 = type { i32, i64 }\n%p = type { i8 }' });

/** A text, the earlier place of each instruction, and the pass that made it. */
type State = [string, number[]?, ProbedPass?];

function timelineOf(...states: State[]): Timeline {
  const [fn, steps] = [new Func('f', PROBED), new IrSteps()];
  const patterns = new Patterns(TYPES.namedTypes);
  expect(steps.begin(fn, ['ir', states[0][0], []], patterns)).toBe(true);
  const recorder = new Recorder(fn, { keep: true });
  for (const [text, earlier = [], pass = { name: 'pass', title: 'A pass' }] of states.slice(1))
    steps.add(recorder, ['ir', text, earlier], { ...pass, spansFunctions: false }, patterns);
  const timeline = new Timeline(recorder.finish(), opcodeResolver(undefined));
  expect(checkReplay(timeline)).toBeUndefined();
  return timeline;
}

function expectTexts(...states: State[]): Timeline {
  const timeline = timelineOf(...states);
  const plain = (text: string) => text.replace(/\s+/g, ' ').trim();
  states.forEach(([text], step) =>
    expect(plain(printDump(timeline.seek(step), undefined))).toBe(plain(text)),
  );
  return timeline;
}

function tallyOf(timeline: Timeline, step: number): Tally {
  const { added, removed, changed, moved } = timeline.step(step).reason as unknown as Tally;
  return { added, removed, changed, moved };
}

const define = (parameters: string, ...lines: string[]): string =>
  `define i32 @f(${parameters}) {\n${lines.map((line) => (/:( |$)/.test(line) ? line : `  ${line}`)).join('\n')}\n}`;

test('of lines that are alike, the one that LLVM deleted is removed, and the rest are only renumbered', () => {
  const load = (number: number) => `%${number} = load volatile i32, ptr %0, align 4`;
  const timeline = expectTexts(
    [define('ptr %0', load(2), load(3), load(4), '%5 = add i32 %3, %4', 'ret i32 %5')],
    [define('ptr %0', load(2), load(3), '%4 = add i32 %2, %3', 'ret i32 %4'), [2, 3, 4, 5]],
  );
  expect(tallyOf(timeline, 1)).toEqual({ added: 0, removed: 1, changed: 0, moved: 0 });
  expect(timeline.seek(1).instr(0 as never).attached).toBe(false);
});

test('a line whose text is as it was has changed if a name now means another value', () => {
  const timeline = expectTexts(
    [define('i32 %a', '%x = add i32 %a, 1', '%y = mul i32 %a, 3', 'ret i32 %x')],
    [define('i32 %a', '%y = add i32 %a, 1', '%x = mul i32 %a, 3', 'ret i32 %x'), [1, 2, 3]],
  );
  expect(tallyOf(timeline, 1)).toEqual({ added: 0, removed: 0, changed: 1, moved: 0 });
});

test('an instruction that gains a flag, an alignment or metadata has changed', () => {
  const state = (load: string, flag: string): State => [
    define(
      'ptr %0',
      `%2 = load i8, ptr %0, ${load}`,
      `%3 = zext ${flag}i8 %2 to i32`,
      'ret i32 %3',
    ),
    [1, 2, 3],
  ];
  const timeline = expectTexts(
    state('align 1', ''),
    state('align 1', 'nneg '),
    state('align 4', 'nneg '),
    state('align 4, !range !7', 'nneg '),
  );
  expect([1, 2, 3].map((step) => tallyOf(timeline, step).changed)).toEqual([1, 1, 1]);
});

test("the first pass of code generation is not charged with the metadata's new numbers", () => {
  const text = (node: number, addend: number) =>
    define(
      'i32 %0',
      `  #dbg_value(i32 %0, !${node}, !DIExpression(), !${node + 1})`,
      `%2 = add i32 %0, ${addend}`,
      `ret i32 %2, !dbg !${node + 1}`,
    );
  const timeline = timelineOf([text(5, 1)], [text(8, 1), [], HANDOVER], [text(8, 2), [1, 2]]);
  expect(timeline.lastStep).toBe(1);
  expect(tallyOf(timeline, 1)).toEqual({ added: 0, removed: 0, changed: 1, moved: 0 });
});

test('types and strings that look like values are not taken for them', () => {
  const body = (first: number) => [
    `%${first} = getelementptr %0, ptr %0, i64 0, i32 1`,
    `%"a = b" = getelementptr %p, ptr %p, i64 1`,
    `%${first + 1} = call i32 asm "mov %0, %p", "=r,r,*m"(ptr %${first}, ptr elementtype(%p) %"a = b")`,
    `%${first + 2} = add i32 %${first + 1}, %${first + 1}`,
    `ret i32 %${first + 2}`,
  ];
  const timeline = expectTexts(
    [define('ptr %0, ptr %p', ...body(2))],
    [define('ptr %0, ptr %p', '%2 = alloca %0, align 8', ...body(3)), [0, 1, 2, 3, 4, 5]],
  );
  expect(tallyOf(timeline, 1)).toEqual({ added: 1, removed: 0, changed: 0, moved: 0 });
});

test('blocks, debug records and parameters come and go', () => {
  const record = (value: string) => `  #dbg_value(i32 ${value}, !5, !DIExpression(), !6)`;
  const timeline = expectTexts(
    [
      define(
        'i32 %0, i32 %1',
        record('%1'),
        'switch i32 %1, label %4 [\n    i32 1, label %3\n  ]',
        '3: ; preds = %2',
        'br label %4',
        '4: ; preds = %3, %2',
        '%5 = phi i32 [ 7, %3 ], [ %1, %2 ]',
        record('%5'),
        'ret i32 %5',
      ),
    ],
    [define('i32 %0', record('%0'), record('7'), 'ret i32 %0'), [4]],
  );
  const fn = timeline.seek(1);
  expect([fn.blocks().length, fn.parameters.length, fn.entry.successors]).toEqual([1, 1, []]);
});

test('a text that cannot be read is kept as it is, and the next is matched without its places', () => {
  const last = define('i32 %0', '%2 = add i32 %0, 1', 'ret i32 %2');
  const timeline = timelineOf(
    [define('i32 %0', '%2 = add i32 %0, 1', '%3 = add i32 %2, 2', 'ret i32 %3')],
    [define('i32 %0', '%2 = novel i32 %0', '%3 = add i32 %0, 1', 'ret i32 %3'), [0, 1, 3]],
    [define('i32 %0', '%2 = add i32 %9, 1', 'ret i32 %2'), [2, 3]],
    [last, [2, 3]],
  );
  expect([1, 2, 3].map((step) => timeline.kind(step))).toEqual(['text', 'text', 'pass']);
  expect(printDump(timeline.seek(3), undefined).trim()).toBe(last);
  expect(tallyOf(timeline, 3)).toEqual({ added: 0, removed: 1, changed: 1, moved: 0 });
});
