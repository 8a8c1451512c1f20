/** The reasons of steps that are read from LLVM's allocator log. All their figures are LLVM's. */
import { evictionWords } from '../allocation/shared.ts';
import type { Evidence, Explanation, Narrator, Words } from '../narrator.ts';

/** Registers are named as the log does, without the sigil, and places by their slot index. */
export interface Turn {
  readonly reg: string;
  readonly weight: number;
  /** `RS_Split`. */
  readonly stage?: string;
  readonly cascade?: number;
  readonly hints: readonly string[];
  readonly order: readonly string[];
}

export interface LocalCandidate {
  readonly register: string;
  readonly range: string;
  readonly interference: number;
  readonly weight?: number;
  readonly verdict: string;
  readonly chosen: boolean;
}

export interface RegionCandidate {
  readonly register: string;
  readonly outcome: string;
  readonly chosen: boolean;
}

export interface Weighed {
  readonly reg: string;
  readonly weight: number;
}

export type SplitReason = {
  readonly rule: 'log-split';
  readonly turn: Turn;
  readonly method: 'local' | 'region' | 'instruction' | 'block';
  readonly best?: { readonly range: string; readonly score: number; readonly instrs: number };
  readonly local: readonly LocalCandidate[];
  readonly regions: readonly RegionCandidate[];
  readonly pieces: readonly Weighed[];
};

export type LogReason =
  | { readonly rule: 'log-queue'; readonly count: number }
  | {
      readonly rule: 'log-assign';
      readonly turn: Turn;
      readonly register: string;
      readonly missedHint?: string;
    }
  | { readonly rule: 'log-recolour'; readonly reg: string; readonly register: string }
  | { readonly rule: 'log-unassign'; readonly reg: string; readonly register: string }
  | {
      readonly rule: 'log-evict';
      readonly turn: Turn;
      readonly register: string;
      readonly evicted: readonly string[];
      /** The register that each of them had. */
      readonly homes?: readonly string[];
      readonly lighter: readonly Weighed[];
    }
  | { readonly rule: 'log-wait'; readonly turn: Turn }
  | SplitReason
  | {
      readonly rule: 'log-spill';
      readonly turn: Turn;
      readonly original?: string;
      readonly snippets: readonly string[];
      readonly local: readonly LocalCandidate[];
      readonly regions: readonly RegionCandidate[];
    }
  | {
      readonly rule: 'log-spill-code';
      /** The log's word for it. */
      readonly what: 'folded' | 'remat' | 'reload' | 'spill' | 'rewrite' | 'hoisted';
      readonly slot: string;
      readonly spilling: string;
    }
  | { readonly rule: 'log-dead-def'; readonly slot: string }
  | { readonly rule: 'log-drop'; readonly reg: string }
  | { readonly rule: 'log-listing'; readonly unexplained: number }
  | { readonly rule: 'log-rewrite'; readonly reg: string; readonly register?: string }
  | { readonly rule: 'log-identity-copy'; readonly deleted: boolean };

function figure(value: number): string {
  return Number.isFinite(value)
    ? value.toExponential(6).replace(/(?<=e[-+])\d$/, '0$&')
    : 'infinite';
}

function list(sigil: string, names: readonly string[]): string {
  return names.map((name) => sigil + name).join(', ');
}

function turnNotes({ reg, weight, stage, cascade, hints, order }: Turn): string[] {
  const progress = stage ? `, at stage ${stage} with cascade ${cascade}` : '';
  return [
    `%${reg} came off LLVM's queue with weight ${figure(weight)}${progress}.`,
    ...(hints.length > 0 ? [`Its hints: ${list('$', hints)}.`] : []),
    ...(order.length > 0 ? [`The allocation order: ${list('$', order)}.`] : []),
  ];
}

function weights(
  title: string,
  entries: readonly Weighed[],
  chosen: readonly string[] = [],
): Evidence {
  const rows = entries.map(({ reg, weight }) => ({
    cells: [`%${reg}`, figure(weight)],
    chosen: chosen.includes(reg),
  }));
  return { title, columns: ['Register', 'Weight'], rows };
}

function candidates({ local, regions }: Pick<SplitReason, 'local' | 'regions'>): Evidence[] {
  const localRows = local.map(({ register, range, interference, weight, verdict, chosen }) => ({
    cells: [`$${register}`, range, figure(interference), weight ? figure(weight) : '', verdict],
    chosen,
  }));
  const regionRows = regions.map(({ register, outcome, chosen }) => ({
    cells: [`$${register}`, outcome],
    chosen,
  }));
  const columns = ['Register', 'Range', 'Interference', 'Weight of the piece', 'Then'];
  return [
    { title: 'Local split candidates', columns, rows: localRows },
    { title: 'Region split candidates', columns: ['Register', 'Outcome'], rows: regionRows },
  ];
}

function told(summary: string, turn: Turn, evidence: readonly Evidence[] = []): Explanation {
  return {
    summary,
    notes: turnNotes(turn),
    evidence: evidence.filter(({ rows }) => rows.length > 0),
  };
}

function splitPlace({ method, best }: SplitReason): string {
  if (best)
    return `around ${best.range} (${best.instrs} instructions, score ${figure(best.score)})`;
  return method === 'region' ? 'by region' : `around each ${method === 'local' ? 'use' : method}`;
}

const SPILL_CODE = {
  folded: (reg: string) => `The access to the spilled ${reg} was folded into`,
  remat: (reg: string) => `The value of ${reg} is computed again, not reloaded, by`,
  reload: (reg: string) => `${reg} is reloaded by`,
  spill: (reg: string) => `${reg} is stored to its stack slot by`,
  rewrite: (reg: string) => `A short new register stands in for the spilled ${reg} in`,
  hoisted: (reg: string) => `The store of ${reg} was hoisted, as`,
};

function firstInstr(words: Words): string {
  const instr = words.subjects.find(({ kind }) => kind === 'instr');
  return instr?.kind === 'instr' ? words.instr(instr.id) : 'the instruction';
}

export const allocatorLogNarrator: Narrator<LogReason> = {
  'log-queue': ({ count }) => ({
    summary: `${count} ${count === 1 ? 'register waits' : 'registers wait'} in LLVM's queue.`,
    notes: [
      'The log has no priorities. Those shown are inferred from the order of the later turns.',
    ],
  }),
  'log-assign': ({ turn, register, missedHint }) => {
    const hint = missedHint ? `; its hint $${missedHint} was not free` : '';
    return told(`%${turn.reg} was assigned to $${register}${hint}.`, turn);
  },
  'log-recolour': ({ reg, register }) => `%${reg} was recoloured to $${register}.`,
  'log-unassign': ({ reg, register }) => `%${reg} gave up $${register}.`,
  'log-evict': ({ turn, register, evicted, homes, lighter }) =>
    told(`%${turn.reg} evicted ${evictionWords(list('%', evicted), register, homes)}.`, turn, [
      weights('Lighter registers in its way', lighter, evicted),
    ]),
  'log-wait': ({ turn }) =>
    told(`%${turn.reg} got no register, and waits for a second round before it is split.`, turn),
  'log-split': (reason) => {
    const { turn, pieces } = reason;
    const into = list(
      '%',
      pieces.map(({ reg }) => reg),
    );
    const evidence = [...candidates(reason), weights('New registers', pieces)];
    return told(`%${turn.reg} was split ${splitPlace(reason)}, into ${into}.`, turn, evidence);
  },
  'log-spill': (reason) => {
    const { turn, original = turn.reg, snippets } = reason;
    const family = original === turn.reg ? '' : `, a piece of %${original},`;
    const others = snippets.length > 0 ? `, and with it ${list('%', snippets)}` : '';
    return told(`%${turn.reg}${family} was spilled${others}.`, turn, candidates(reason));
  },
  'log-spill-code': ({ what, slot, spilling }, words) =>
    `${SPILL_CODE[what](`%${spilling}`)} ${firstInstr(words)} at ${slot}.`,
  'log-dead-def': ({ slot }, words) => `${firstInstr(words)} at ${slot} was dead, and was deleted.`,
  'log-drop': ({ reg }) => `%${reg} has no uses left, and was dropped from the queue.`,
  'log-listing': ({ unexplained }) => ({
    summary:
      unexplained === 0
        ? "LLVM's final map and listing agree with the steps so far, and add the kill flags."
        : `LLVM's final map and listing differ in ${unexplained} ${unexplained === 1 ? 'place' : 'places'} that the log does not explain.`,
    notes:
      unexplained === 0
        ? []
        : ['The log leaves out some changes, such as a value recomputed in a split.'],
  }),
  'log-rewrite': ({ reg, register }) =>
    `%${reg} became ${register ? `$${register}` : 'a physical register'}.`,
  'log-identity-copy': ({ deleted }) =>
    `A copy of a register to itself ${deleted ? 'was deleted' : 'became a KILL'}.`,
};
