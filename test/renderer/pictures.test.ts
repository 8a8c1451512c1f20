/** What the canvases paint. Desktop tests can read only their texts and their descriptions. */
import { describe, expect, it } from 'vitest';
import { ASSIGNMENTS } from '../../src-core/mir/tables.ts';
import { importDumps } from '../../src-main/services/import/index.ts';
import { packagePath } from '../../src-main/system/installation.ts';
import { flowOf } from '../../src-renderer/replay/flow.ts';
import type { Replay } from '../../src-renderer/replay/replay.ts';
import { RowLister } from '../../src-renderer/replay/rows.ts';
import { regKey } from '../../src-renderer/replay/subjects.ts';
import { ROW_HEIGHT } from '../../src-renderer/ui/scrolling.ts';
import { lineOf, MARK_SIGNS } from '../../src-renderer/views/listing/lines.ts';
import { listingShapes, marginFor } from '../../src-renderer/views/listing/picture.ts';
import { Typesetter } from '../../src-renderer/views/listing/typesetting.ts';
import { themed, type Shape } from '../../src-renderer/views/picture/picture.ts';
import { layOutChart } from '../../src-renderer/views/ranges/chart.ts';
import { columnsFor, laneX } from '../../src-renderer/views/ranges/columns.ts';
import { figuresOf } from '../../src-renderer/views/ranges/figures.ts';
import { GONE, intervalShapes } from '../../src-renderer/views/ranges/intervals.ts';
import { registerLanes } from '../../src-renderer/views/ranges/lanes.ts';
import { scratchFolder } from '../support/scratch.ts';
import { allSteps, firstOfKind, load, replayOf } from './support.ts';

const labels = (shapes: readonly Shape[]) => shapes.filter((shape) => 'text' in shape);
const plates = (shapes: readonly Shape[]) => shapes.filter((shape) => 'radius' in shape);
const rowOf = ({ y }: { y: number }) => Math.floor(y / ROW_HEIGHT);

describe('the picture of the live ranges', () => {
  function chartAt(replay: Replay, step: number) {
    const { index, target, speller } = replay;
    const frame = replay.frameAt(step);
    const lanes = registerLanes(index.assignedRegisters, target?.registers);
    const chart = layOutChart({
      frame,
      rows: new RowLister(false).list(frame),
      lanes,
      slotRanges: index.stackSlots.ranges(frame.fn),
      waitingLanes: 10,
      registers: target?.registers,
      favoured: undefined,
    });
    const columns = columnsFor(900, lanes.names.length, chart);
    const figures = figuresOf(chart, columns, speller);
    const shapes = intervalShapes(figures, columns.pitch, undefined);
    // The dots have no outline.
    const bars = plates(shapes).filter(({ ink }) => ink.stroke);
    const barsOf = (reg) =>
      figures
        .filter(({ subject, look }) => subject === regKey(reg) && look !== 'slot')
        .flatMap(({ x, shape }) =>
          shape.spans.flatMap(([top]) =>
            bars.filter(({ box }) => box.y === top && x < box.x && box.x < x + columns.pitch),
          ),
        );
    return { frame, lanes, columns, figures, shapes, bars, barsOf };
  }

  it("draws an assigned range solid and in its register's lane, and the others dashed", async () => {
    const replay = await replayOf('thumb1-calls');
    const { frame, lanes, columns, bars, barsOf } = chartAt(replay, firstOfKind(replay, 'assign'));
    const [[reg, home], ...others] = frame.fn.table(ASSIGNMENTS).entries();
    expect(others).toEqual([]);
    const solid = bars.filter(({ ink }) => !ink.dashes);
    expect(solid.length).toBeGreaterThan(0);
    expect(solid).toEqual(barsOf(reg));
    expect(bars.length).toBeGreaterThan(solid.length);
    for (const { box } of solid)
      expect(box.x + box.width / 2).toBe(laneX(columns, lanes.of(home)[0]) + columns.pitch / 2);
  });

  it('outlines the range that is about to be split heavily, and then as gone', async () => {
    const replay = await replayOf('thumb1-calls');
    const split = firstOfKind(replay, 'split');
    const { id } = replay.timeline.subjects(split)[0];
    const before = chartAt(replay, split - 1);
    const heavy = before.bars.filter(({ ink }) => ink.width! > 2);
    expect(heavy.length).toBeGreaterThan(0);
    expect(heavy).toEqual(before.barsOf(id));
    const after = chartAt(replay, split);
    const gone = after.bars.filter(({ ink }) => ink === GONE);
    expect(gone.length).toBe(heavy.length);
    expect(gone).toEqual(after.barsOf(id).filter(({ ink }) => ink === GONE));
  });

  it('has a bar for all that it describes, and is the same in either direction', async () => {
    const record = scratchFolder()('log.spillway');
    await importDumps({ log: packagePath('test', 'import', 'fixtures', 'allocator.log'), record });
    const replay = await load(record, '');
    const steps = allSteps(replay).filter((step) => replay.index.intervalCounts[step] > 0);
    expect(steps.map((step) => replay.timeline.kind(step)).join(' ')).toMatch(
      /evict.* split.* spill/,
    );
    const forward = steps.map((step) => {
      const { figures, bars, shapes } = chartAt(replay, step);
      expect(bars.length).toBeGreaterThanOrEqual(figures.length);
      expect(bars.length).toBe(figures.flatMap(({ shape }) => shape.spans).length);
      return shapes;
    });
    const backward = steps.toReversed().map((step) => chartAt(replay, step).shapes);
    expect(backward.toReversed()).toEqual(forward);
  });
});

describe('the picture of the listing', () => {
  const RULER = { widthOf: (text: string) => 7 * text.length };
  const WIDTH = 700;

  function sheetAt(replay: Replay, step: number, { left = 0, homeRows = [] as number[] } = {}) {
    const frame = replay.frameAt(step);
    const dress = { showsImplicit: false, flow: flowOf(frame.fn) };
    const lines = new RowLister(false)
      .list(frame)
      .map((row) => lineOf(row, frame, replay.speller, dress));
    const emphasis = { selection: undefined, kin: undefined };
    const typesetter = new Typesetter(emphasis, RULER);
    const words = lines.map((line) => typesetter.wordsOf(line, undefined));
    const homes = lines.map((_, at) => homeRows.includes(at));
    const margin = marginFor(lines);
    const sheet = { ...emphasis, lines, words, homes, margin, left, right: left + WIDTH };
    return { lines, margin, shapes: listingShapes(sheet, RULER) };
  }

  it('has the sign of each change in the margin of its line', async () => {
    const replay = await replayOf('thumb1-calls');
    const { lines, margin, shapes } = sheetAt(replay, firstOfKind(replay, 'split'));
    const signs = labels(shapes).filter(
      ({ text, x }) => x < margin && Object.values(MARK_SIGNS).includes(text),
    );
    expect(new Set(signs.map(({ text }) => text)).size).toBeGreaterThan(1);
    expect(new Map(signs.map((sign) => [rowOf(sign), sign.text]))).toEqual(
      new Map(lines.flatMap(({ mark }, at) => (mark ? [[at, MARK_SIGNS[mark]]] : []))),
    );
  });

  it('has a stripe beside just the lines over which the picked variable lives', async () => {
    const { shapes } = sheetAt(await replayOf('thumb1-calls'), 0, { homeRows: [2, 3] });
    const stripes = shapes.flatMap((shape) =>
      'boxes' in shape && shape.fill === themed('code-variable') ? shape.boxes : [],
    );
    expect(stripes.map(rowOf)).toEqual([2, 3]);
  });

  it.each([0, 120])("has each block's badge wholly in sight when scrolled by %i", async (left) => {
    const { lines, shapes } = sheetAt(await replayOf('tail-duplication'), 0, { left });
    const badges = labels(shapes).filter(({ text }) => text.includes('×'));
    expect(badges.length).toBeGreaterThan(2);
    expect(badges.map(({ text }) => text)).toEqual(lines.flatMap(({ badge }) => badge ?? []));
    for (const { text, x } of badges) {
      expect(x).toBeGreaterThan(left + WIDTH / 2);
      expect(x + RULER.widthOf(text)).toBeLessThan(left + WIDTH);
    }
  });
});
