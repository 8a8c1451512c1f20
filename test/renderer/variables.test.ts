/** What the listing and the Source view add to the code: variables, badges and loops. */
import { expect, test } from 'vitest';
import { EXAMPLES } from '../../resources/examples/index.ts';
import { LIVE_INTERVALS } from '../../src-core/analysis/intervals/tables.ts';
import { Block } from '../../src-core/model/block.ts';
import { isGhost, RowLister } from '../../src-renderer/replay/rows.ts';
import { textOf } from '../../src-renderer/replay/speller.ts';
import { LineCache } from '../../src-renderer/views/listing/line-cache.ts';
import { lineOf, searchText } from '../../src-renderer/views/listing/lines.ts';
import { SourceWords } from '../../src-renderer/views/text/source-variables.ts';
import { CROWDED_SOURCE, crowdedIr, KEPT } from '../support/crowded-loop.ts';
import { allSteps, firstOfKind, replayOf, replayOfText } from './support.ts';
import { untrueNames } from './true-names.ts';

test('each call is passed its variable, by a reload with that badge where it was spilled', async () => {
  const { replay, values } = await replayOfText(crowdedIr(), 'crowded');
  const frame = replay.frameAt(replay.lastStep);
  const dress = { showsImplicit: false, showsVariables: true, values };
  const calls = frame.fn
    .instrs()
    .filter((instr) => replay.speller.text(instr, false).includes('@use'));
  const feeders = calls.map((call) => lineOf(call.previous!, frame, replay.speller, dress));
  expect(feeders.map(({ tokens }) => tokens[0].variable?.name)).toEqual(KEPT);
  const spilled = values.slots.flatMap(({ report }) => report.variables);
  expect(spilled.length).toBeGreaterThan(1);
  feeders.forEach((line, at) => {
    expect(line.badge).toBe(spilled.includes(KEPT[at]) ? `reload ${KEPT[at]}` : undefined);
    expect(searchText(line)).toContain(`$r0 (${KEPT[at]})`);
  });
  expect(untrueNames(replay).untrue).toEqual([]);
});

test('a register has its variable at the step that spills it, and from any other step', async () => {
  const { replay, values } = await replayOfText(crowdedIr(), 'crowded');
  for (const { report, hottest } of values.slots) {
    const [spilled] = replay.timeline.subjects(report.step);
    for (const position of [0, report.step, replay.lastStep]) {
      const fn = replay.timeline.seek(position);
      expect(values.namesIn(spilled.id, report.step)).toBe(report.variables.join());
      expect(values.spillCode(fn.instr(hottest))).toMatchObject({
        isYetToCome: position === 0,
        story: { step: report.step, sentence: expect.stringContaining('across the call to') },
      });
    }
  }
});

test('a reload is blamed on the call just before it, by the name that the source has', async () => {
  const ir = crowdedIr().replaceAll('@use', '@_ZN3log4noteEi');
  const { values } = await replayOfText(ir, 'crowded');
  const reloads = [...values.finalSpillCode.values()].filter(({ roles }) => roles[0] === 'reload');
  expect(reloads.length).toBeGreaterThan(1);
  for (const { variables, story } of reloads) {
    // Each is first live across a call to `next`. `alpha` is used on line 5, and `zeta` on line 10.
    const before = 5 + ((KEPT.indexOf(variables[0].name) + KEPT.length - 1) % KEPT.length);
    expect(story.sentence).toContain(`across the call to \`log::note\` on line ${before} (and `);
  }
});

test('a loop has the line of its own function, though its branch was inlined', async () => {
  const inlined = `!4 = !DILocation(line: 90, scope: !1, inlinedAt: !5)
!5 = !DILocation(line: 11, scope: !1)`;
  const lineIn = async (ir: string) =>
    (await replayOfText(ir, 'crowded')).values.slots[0].report.loop?.line;
  expect(await lineIn(crowdedIr())).toBe(11);
  expect(await lineIn(crowdedIr().replace(/^!4 = .*/m, inlined))).toBe(5);
});

test.for([
  ['getelementptr i32, ptr %p, i32 %n', 'the temporary `&argument1[argument2]`'],
  ['getelementptr i8, ptr %p, i32 -4', 'the temporary `(char *)argument1 - 4`'],
  ['sub i32 0, %n', 'the temporary `-argument2`'],
  ['zext i32 %n to i64', 'the value of `argument2`'],
  ['load i32, ptr @f.table', 'the value read from `table`'],
  ['call i32 @_ZN3log4sizeEv()', 'the temporary `log::size(…)`'],
])('%s is %s', async ([code, noun]) => {
  const text = `target triple = "thumbv6m-none-eabi"
@f.table = global i32 0
declare i32 @_ZN3log4sizeEv()
define void @f(ptr %p, i32 %n) {
  %value = ${code}
  ret void
}`;
  const { replay, values } = await replayOfText(text, 'f');
  expect(values.describe(replay.timeline.seek(0).entry.first!.result!)?.noun).toBe(noun);
});

test('an expression that is cut short of every name says what it is computed from', async () => {
  const text = `target triple = "thumbv6m-none-eabi"
define i32 @f(i32 %m, i32 %n) {
  %a = add i32 %m, %n
  %b = mul i32 %a, %a
  %c = xor i32 %b, 5
  %d = lshr i32 %c, 2
  ret i32 %d
}`;
  const { replay, values } = await replayOfText(text, 'f');
  const [near, , , far] = replay.timeline.seek(0).instrs();
  expect(values.describe(far.result!)?.noun).toBe(
    'the temporary `((… * …) ^ 5) >> 2` (of `argument1, argument2`)',
  );
  expect(values.describe(near.result!)?.noun).toBe('the temporary `argument1 + argument2`');
});

test('a value that selection made is an expression too, without the condition of its opcode', async () => {
  const text = `target triple = "thumbv6m-none-eabi"
define i32 @f(ptr %p, i32 %n) {
  %at = getelementptr i32, ptr %p, i32 %n
  %value = load i32, ptr %at
  ret i32 %value
}`;
  const { replay, values } = await replayOfText(text, 'f');
  const fn = replay.timeline.seek(firstOfKind(replay, 'assign'));
  const shift = fn.instrs().find(({ opcode }) => opcode.name === 'tLSLri')!;
  expect(values.describe(shift.result!)?.text).toBe('argument2 << 2');
});

test.for(['crowded', ...EXAMPLES.map(({ id }) => id)])(
  'in %s, the rows and lines that are kept from step to step are those that would be made anew',
  async (id) => {
    const { replay, values } =
      id === 'crowded'
        ? await replayOfText(crowdedIr(), id)
        : { replay: await replayOf(id), values: undefined };
    const dress = { showsImplicit: false, showsVariables: true, values };
    const [lister, cache] = [new RowLister(false), new LineCache(replay.speller, dress)];
    let [shown, reused] = [new Set(), 0];
    for (const step of [...allSteps(replay), ...allSteps(replay).reverse().slice(1)]) {
      const frame = replay.frameAt(step);
      const lines = lister.list(frame).map((row) => cache.lineOf(row, frame, undefined));
      const fresh = new RowLister(false)
        .list(frame)
        .map((row) => lineOf(row, frame, replay.speller, dress));
      expect(JSON.stringify(lines), `step ${step}`).toBe(JSON.stringify(fresh));
      expect(replay.index.intervalCounts[step]).toBe(
        frame.fn.table(LIVE_INTERVALS).entries().length,
      );
      reused += lines.filter((line) => shown.has(line)).length;
      shown = new Set(lines);
    }
    expect(reused).toBeGreaterThan(replay.lastStep);
  },
);

test('a load from the constant pool is its constant', async () => {
  const text = `target triple = "thumbv6m-none-eabi"
define i32 @f(i32 %n) {
  %value = xor i32 %n, 123456789
  ret i32 %value
}`;
  const { replay, values } = await replayOfText(text, 'f');
  const fn = replay.timeline.seek(firstOfKind(replay, 'assign'));
  const load = fn.instrs().find(({ opcode }) => opcode.name === 'tLDRpci')!;
  expect(values.describe(load.result!)?.noun).toBe('the constant `123456789`');
});

test('a search finds slot indexes', async () => {
  const replay = await replayOf('thumb1-calls');
  const frame = replay.frameAt(firstOfKind(replay, 'split'));
  const line = lineOf(frame.fn.entry.first!, frame, replay.speller, { showsImplicit: false });
  expect(searchText(line)).toMatch(/^16b\n/);
});

test("a word is a variable only on the function's own lines", async () => {
  const { source } = await replayOfText(crowdedIr(), 'crowded');
  const lines = CROWDED_SOURCE.split('\n');
  const words = new SourceWords(source, 1, lines);
  const variablesOn = (line: number, text = lines[line - 1]) =>
    words.wordsOf(text, line).flatMap(({ variable }) => variable?.name ?? []);
  expect([2, 3, 5, 11, 13].map((line) => variablesOn(line))).toEqual([
    ['count'],
    KEPT,
    ['alpha'],
    ['count'],
    [],
  ]);
  expect(variablesOn(5, 'p->alpha + s.beta + alphas + gamma')).toEqual(['gamma']);
});

test.for(['tail-duplication', 'licm-rehoist', 'thumb1-calls'])(
  'in %s, what a step takes away is drawn as it was, and where it was',
  async (id) => {
    const replay = await replayOf(id);
    const { speller } = replay;
    for (const step of allSteps(replay).slice(1)) {
      const { fn } = replay.frameAt(step - 1);
      const blocks = fn.blocks();
      const texts = new Map(fn.instrs().map((instr) => [instr.id, speller.text(instr, false)]));
      const frame = replay.frameAt(step);
      const rows = new RowLister(true).list(frame);
      const unmoved = (block: Block) =>
        frame.changes.blocks.get(block) !== 'moved' && blocks.includes(block);
      const headers = rows.filter((row) => row instanceof Block);
      expect(headers.filter(unmoved).map((one) => one.id)).toEqual(
        blocks.filter(unmoved).map((one) => one.id),
      );
      for (const ghost of rows.filter(isGhost)) {
        const { tokens } = lineOf(ghost, frame, speller, { showsImplicit: false });
        const registers = (text = '') => text.match(/[%$][\w.]+/g);
        expect(registers(textOf(tokens))).toEqual(registers(texts.get(ghost.instr.id)));
      }
    }
  },
);
