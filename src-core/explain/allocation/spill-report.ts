/** Describes the spill slots of a state as plain data, for the command line and for the app. */
import { lineOfLoop } from '../../analysis/variables/loop-lines.ts';
import { rankSpillSlots, type SlotCost } from '../../analysis/variables/spill-costs.ts';
import type { Variables } from '../../analysis/variables/variables.ts';
import type { InstrId } from '../../model/instr.ts';
import { describeValues } from '../values.ts';
import type { SpillCauses } from './spill-causes.ts';

export interface SlotReport {
  readonly slot: number;
  readonly variables: readonly string[];
  /** Expressions, for the values in it that have no name. */
  readonly temporaries: readonly string[];
  readonly stores: number;
  readonly reloads: number;
  readonly cost: number;
  readonly loop: {
    readonly header: string;
    readonly depth: number;
    readonly line: number | null;
  } | null;
  readonly step: number;
  readonly chain: readonly number[];
  readonly summary: string;
}

export interface RankedSlot {
  readonly report: SlotReport;
  /** The access that the report explains, and all of them in the order of the code. */
  readonly hottest: InstrId;
  readonly accesses: readonly InstrId[];
}

/** The costliest first. */
export function reportSpillSlots(variables: Variables, causes: SpillCauses): RankedSlot[] {
  return rankSpillSlots(variables).map((slot) => {
    const { step, chain, sentence } = causes.storyOf(slot.hottest);
    const report = {
      slot: slot.number,
      variables: [...new Set(slot.variables.map(({ name }) => name))],
      temporaries: temporariesIn(variables, slot),
      stores: slot.stores,
      reloads: slot.reloads,
      cost: slot.cost,
      loop: loopOf(variables, slot),
      step,
      chain,
      summary: sentence,
    };
    const accesses = slot.accesses.map(({ instr }) => instr.id);
    return { report, hottest: slot.hottest.instr.id, accesses };
  });
}

function temporariesIn(variables: Variables, { accesses, variables: named }: SlotCost): string[] {
  const described = accesses.flatMap(
    ({ loads, values }) => (loads && describeValues(variables, values)) || [],
  );
  const texts = described.flatMap((one) => (one.variables.length === 0 ? one.text : []));
  return [...new Set(texts)].filter((text) => !named.some(({ name }) => name === text));
}

function loopOf({ names }: Variables, { loop }: SlotCost): SlotReport['loop'] {
  if (!loop) return null;
  const { header, depth } = loop;
  const line = lineOfLoop(loop, names) ?? null;
  return { header: `bb.${header.detail.number ?? header.id}`, depth, line };
}
