/** How a switch was lowered. */
import { plural } from '../allocation/shared.ts';
import type { Narrator } from '../narrator.ts';

export interface SwitchReason {
  readonly rule: 'switch-lowered';
  readonly cases: number;
  readonly clusters: readonly {
    readonly kind: string;
    readonly low: bigint;
    readonly high: bigint;
  }[];
}

const KINDS: Readonly<Record<string, string>> = {
  range: 'comparison',
  table: 'jump table',
  bits: 'bit test',
};

export const switchNarrator: Narrator<SwitchReason> = {
  'switch-lowered': ({ cases, clusters }) => ({
    summary: `A switch of ${plural(cases, 'case')} becomes ${plural(clusters.length, 'test')}.`,
    notes: ['Dense cases share a jump table; close cases with few destinations share a bit test.'],
    evidence: [
      {
        title: 'Tests',
        columns: ['From', 'To', 'By'],
        rows: clusters.map(({ kind, low, high }) => ({
          cells: [`${low}`, `${high}`, KINDS[kind]],
        })),
      },
    ],
  }),
};
