/** Gives each live range of a chart its place, its colour and its name. */
import { originalOf } from '../../../src-core/analysis/intervals/tables.ts';
import { frameObjectName } from '../../../src-core/mir/printer/spelling.ts';
import { ASSIGNMENTS } from '../../../src-core/mir/tables.ts';
import type { SourceValues } from '../../replay/source-values.ts';
import type { Speller } from '../../replay/speller.ts';
import { regKey, type SubjectKey } from '../../replay/subjects.ts';
import type { Shape } from './axis.ts';
import type { Bar, Chart } from './chart.ts';
import { laneX, type Columns } from './columns.ts';

/** One live range in one lane. A register pair has two figures. */
export interface Figure {
  /** The same from step to step. */
  readonly identity: string;
  readonly shape: Shape;
  readonly look: 'waiting' | 'assigned' | 'gone' | 'slot';
  /** The left edge of its lane. */
  readonly x: number;
  readonly hue: number;
  readonly name: string;
  /** The variables in it, shown where there is room. */
  readonly variables?: string;
  /** For a screen reader. */
  readonly description: string;
  /** What clicking it selects. */
  readonly subject: SubjectKey | undefined;
}

/** The theme's last hue is grey. */
const GREY = 7;

/** The members of a split family share a hue, with each other and with their stack slot. */
export function figuresOf(
  { bars, slots }: Chart,
  columns: Columns,
  speller: Speller,
  values?: SourceValues,
): Figure[] {
  const { pitch, waiting, stack } = columns;
  const registers = bars.flatMap((bar) =>
    bar.lanes.map((lane, part): Figure => ({
      identity: `${bar.reg} ${part}`,
      shape: bar,
      look: bar.isGone ? 'gone' : bar.isAssigned ? 'assigned' : 'waiting',
      x: bar.isAssigned ? laneX(columns, lane) : waiting + lane * pitch,
      hue: originalOf(speller.fn, bar.reg) % GREY,
      name: speller.reg(bar.reg),
      variables: values?.namesIn(bar.reg),
      description: `${speller.reg(bar.reg)} ${standingOf(bar, speller)}`,
      subject: regKey(bar.reg),
    })),
  );
  const stacked = slots.map((slot, column): Figure => ({
    identity: `slot ${slot.index}`,
    shape: slot,
    look: 'slot',
    description: `${frameObjectName(speller, slot.index)} is live`,
    x: stack + column * pitch,
    ...(slot.owner === undefined
      ? { hue: GREY, name: '', subject: undefined }
      : {
          hue: slot.owner % GREY,
          name: speller.reg(slot.owner),
          variables: values?.namesIn(slot.owner),
          subject: regKey(slot.owner),
        }),
  }));
  return [...registers, ...stacked];
}

function standingOf({ reg, isGone, isAssigned }: Bar, { fn }: Speller): string {
  if (isGone) return 'is gone';
  return isAssigned ? `is in $${fn.table(ASSIGNMENTS).get(reg)}` : 'is unassigned';
}
