import { describe, expect, it } from 'vitest';
import { EXAMPLES } from '../../resources/examples/index.ts';
import { irNaming } from '../../src-core/ir/printer/naming.ts';
import { opcodeResolver } from '../../src-core/mir/opcodes.ts';
import { Instr } from '../../src-core/model/instr.ts';
import { Trait } from '../../src-core/model/opcode.ts';
import { printInstruction } from '../../src-core/ir/printer/instruction.ts';
import { checkReplay } from '../../src-core/timeline/check.ts';
import { Timeline } from '../../src-core/timeline/timeline.ts';
import { isRecorded } from '../../src-main/desktop/examples.ts';
import { findLandmark } from '../../src-main/desktop/landmarks.ts';
import { familyOf, historyOf } from '../../src-renderer/replay/history.ts';
import { nearest, passEnds, stepsMatching } from '../../src-renderer/replay/navigation.ts';
import { isGhost, RowLister, subjectOfRow } from '../../src-renderer/replay/rows.ts';
import { blockKey, instrKey, keyOf, regKey } from '../../src-renderer/replay/subjects.ts';
import { lineOf } from '../../src-renderer/views/listing/lines.ts';
import { allSteps, firstOfKind, replayOf } from './support.ts';
import { untrueNames } from './true-names.ts';

describe.each(EXAMPLES)('the example $id', ({ id, notes }) => {
  it('has a step of its own for each note, in order', async () => {
    const { recording } = (await replayOf(id)).timeline;
    const steps = notes.map(({ at }) => findLandmark(recording, at));
    expect(steps).not.toContain(undefined);
    expect(steps).toEqual([...new Set(steps)].sort((a, b) => a! - b!));
  });

  it('has a hash of the state at the end of each pass, which replay arrives at', async () => {
    const { timeline } = await replayOf(id);
    expect(timeline.recording.checkpoints.map(({ step }) => step)).toEqual(
      expect.arrayContaining(timeline.passes.map(({ lastStep }) => lastStep)),
    );
    expect(checkReplay(timeline)).toBeUndefined();
  });

  it('is explained in the names that its listing has at each step', async () => {
    const { checked, untrue } = untrueNames(await replayOf(id));
    expect(untrue).toEqual([]);
    expect(checked).toBeGreaterThan(20);
  });

  it('calls the values and blocks of IR what `show` calls them at each step', async () => {
    const replay = await replayOf(id);
    const { timeline, speller, index, lastStep } = replay;
    const steps = allSteps(replay).filter((step) => step < index.firstMachineStep);
    const fresh = new Timeline(timeline.recording, opcodeResolver(replay.target));
    for (const step of steps) {
      const fn = fresh.seek(step);
      const naming = irNaming(fn);
      const instrs = fn.instrs();
      const lines = instrs.map((instr) => printInstruction(fn, instr, naming).trim());
      const listed = timeline.seek(step).instrs();
      expect(listed.map((instr) => speller.text(instr, true))).toEqual(lines);
      // The blocks of later steps, which a rewound timeline has, take no value's number.
      const rewound = irNaming(timeline.fn);
      expect(listed.map((instr) => printInstruction(timeline.fn, instr, rewound).trim())).toEqual(
        lines,
      );
      const shown = new Map([
        ...instrs.flatMap(({ result }) =>
          result === undefined ? [] : [[regKey(result), naming.reg(result)]],
        ),
        ...fn.blocks().map((block) => [blockKey(block.id), naming.block(block.id)]),
      ]);
      // History names a step while the timeline is at another.
      timeline.seek(lastStep);
      expect([...shown.keys()].map((key) => replay.nameOf(key, step))).toEqual([...shown.values()]);
    }
  });

  it('marks exactly what each step adds, removes and changes, and counts its code', async () => {
    const replay = await replayOf(id);
    const texts = () =>
      new Map(
        replay.timeline.fn.instrs().map((instr) => [instr, [instr.opcode, ...instr.operands]]),
      );
    const lister = new RowLister(true);
    const steps = allSteps(replay).slice(1);
    for (const step of [...steps, ...steps.toReversed()]) {
      const before = replay.visit(step - 1, texts);
      const frame = replay.frameAt(step);
      const { fn, changes } = frame;
      const rows = lister.list(frame);
      expect(rows.map(subjectOfRow)).toEqual(new RowLister(true).list(frame).map(subjectOfRow));
      const ghosts = rows.filter(isGhost).map(({ instr }) => instr);
      expect(rows.filter((row) => row instanceof Instr).map((row) => row.id)).toEqual(
        fn.instrs().map((instr) => instr.id),
      );
      for (const instr of before.keys())
        if (!instr.attached) expect(ghosts.includes(instr)).toBe(true);
      for (const [instr, words] of texts()) {
        expect(changes.instrs.get(instr) === 'added').toBe(!before.has(instr));
        if (words.some((word, at) => word !== before.get(instr)?.[at]))
          expect(changes.instrs.has(instr)).toBe(true);
      }
      const code = fn.instrs().filter((instr) => !instr.is(Trait.Debug));
      expect(replay.index.curves.instructions.values[step]).toBe(code.length);
    }
  });
});

describe('history', () => {
  it('leads from a bl through its fold, spill and splits to the call in the IR', async () => {
    const replay = await replayOf('thumb1-calls');
    const { timeline, index } = replay;
    const call = timeline
      .seek(replay.lastStep)
      .instrs()
      .find(({ opcode }) => opcode.name === 'tBL')!;
    const { steps, ancestors } = historyOf(instrKey(call.id), timeline, index);
    const kinds = steps.map((step) => timeline.kind(step));
    expect(kinds[0]).toBe('input');
    expect(kinds.join(' ')).toMatch(/split .*split spill fold/);
    expect(ancestors.map((key) => replay.nameOf(key))).toContain('call');
  });

  it('puts the parts of a split under their parent', async () => {
    const replay = await replayOf('thumb1-calls');
    const split = firstOfKind(replay, 'split');
    const [parent, ...parts] = replay.timeline
      .subjects(split)
      .filter(({ kind }) => kind === 'reg')
      .map(keyOf);
    const family = familyOf(parts[0], replay.index);
    const depthOf = (key: number) => family.find((member) => member.key === key)!.depth;
    for (const part of parts) {
      expect(depthOf(part)).toBe(depthOf(parent) + 1);
      expect(replay.index.madeAt(part)).toBe(split);
    }
  });

  it('finds why a load was not paired', async () => {
    const replay = await replayOf('aarch64-pairs');
    const loads = replay.timeline
      .seek(replay.lastStep)
      .instrs()
      .filter(({ opcode }) => opcode.name === 'LDRXui');
    expect(replay.refusalsOf([instrKey(loads[0].id)]).map(({ kind }) => kind)).toContain('pair');
  });
});

describe('the listing', () => {
  it('shows a value that LLVM has removed under the number that it last had', async () => {
    const replay = await replayOf(EXAMPLES.find(isRecorded)!.id);
    const [before, removed] = [[], []];
    for (let step = 1; step < replay.index.firstMachineStep; step++) {
      for (const [{ result }, mark] of replay.frameAt(step).changes.instrs) {
        if (mark !== 'removed' || result === undefined) continue;
        removed.push(replay.speller.reg(result));
        before.push(replay.visit(step - 1, (fn) => irNaming(fn).reg(result)));
      }
    }
    expect(removed.length).toBeGreaterThan(20);
    expect(removed).toEqual(before);
  });

  it('says what a fold replaced, and hides implicit operands on request', async () => {
    const replay = await replayOf('thumb1-calls');
    const frame = replay.frameAt(firstOfKind(replay, 'fold'));
    const call = frame.fn.instrs().find(({ opcode }) => opcode.name === 'tBL')!;
    expect(lineOf(call, frame, replay.speller, { showsImplicit: false })).toMatchObject({
      mark: 'changed',
      was: expect.stringContaining('tBLXr'),
    });
    expect(replay.speller.text(call, false)).toBe('tBL 14, $noreg, @blend, csr_aapcs');
    expect(replay.speller.text(call, true)).toContain('implicit $r0');
  });
});

describe('navigation', () => {
  it('finds the neighbour on either side, and none beyond the ends', () => {
    const steps = [2, 5, 9];
    expect([0, 2, 6, 9].map((from) => nearest(steps, from, 1))).toEqual([2, 5, 9, undefined]);
    expect([0, 2, 6, 9].map((from) => nearest(steps, from, -1))).toEqual([
      undefined,
      undefined,
      5,
      5,
    ]);
  });

  it('filters by kind, pass and selection together', async () => {
    const { timeline, lastStep } = await replayOf('thumb1-calls');
    const filter = { kind: 'split', pass: 'greedy', selection: true };
    const splits = stepsMatching(timeline, filter, undefined)!;
    expect(new Set(splits.map((step) => timeline.kind(step)))).toEqual(new Set(['split']));
    expect(stepsMatching(timeline, filter, [0, splits[1]])).toEqual([splits[1]]);
    expect(stepsMatching(timeline, { ...filter, pass: 'isel' }, undefined)).toEqual([]);
    expect(stepsMatching(timeline, { kind: '', pass: '', selection: false }, [1])).toBeUndefined();
    expect(passEnds(timeline).at(-1)).toBe(lastStep);
  });
});
