/** Lines up two states of a function by the identity of their rows, not by their text. */
import { longestRise } from '../../../src-core/support/longest-rise.ts';
import type { Func } from '../../../src-core/model/func.ts';
import { Trait } from '../../../src-core/model/opcode.ts';
import type { Speller, Token } from '../../replay/speller.ts';
import { blockKey, instrKey, type SubjectKey } from '../../replay/subjects.ts';

export interface Side {
  readonly subject: SubjectKey;
  readonly tokens: readonly Token[];
  readonly isHeader?: boolean;
}

export type DiffRow =
  | { readonly kind: 'same' | 'changed'; readonly left: Side; readonly right: Side }
  | { readonly kind: 'removed'; readonly left: Side; readonly right?: undefined }
  | { readonly kind: 'added'; readonly left?: undefined; readonly right: Side }
  | { readonly kind: 'replaced'; readonly left: Side; readonly right: Side }
  | { readonly kind: 'folded'; readonly count: number; left?: undefined; right?: undefined };

export interface Shown {
  readonly showsImplicit: boolean;
  readonly showsDebug: boolean;
}

export function snapshot(fn: Func, speller: Speller, { showsImplicit, showsDebug }: Shown): Side[] {
  return fn.blocks().flatMap((block) => [
    { subject: blockKey(block.id), tokens: speller.header(block, showsImplicit), isHeader: true },
    ...block
      .instrs()
      .filter((instr) => showsDebug || !instr.is(Trait.Debug))
      .map((instr) => ({
        subject: instrKey(instr.id),
        tokens: speller.instr(instr, showsImplicit),
      })),
  ]);
}

/** A row that moved is removed on the left and added on the right. */
export function compare(left: readonly Side[], right: readonly Side[]): DiffRow[] {
  const places = new Map(left.map(({ subject }, index) => [subject, index]));
  const shared = right.flatMap(({ subject }, to) => {
    const from = places.get(subject);
    return from === undefined ? [] : { from, to };
  });
  const inOrder = longestRise(shared.map(({ from }) => from));
  const anchors = shared.filter((_, index) => inOrder.has(index));
  const rows: DiffRow[] = [];
  let [leftAt, rightAt] = [0, 0];
  for (const { from, to } of [...anchors, { from: left.length, to: right.length }]) {
    while (leftAt < from && rightAt < to) {
      rows.push({ kind: 'replaced', left: left[leftAt++], right: right[rightAt++] });
    }
    while (leftAt < from) rows.push({ kind: 'removed', left: left[leftAt++] });
    while (rightAt < to) rows.push({ kind: 'added', right: right[rightAt++] });
    if (from === left.length) break;
    const same = readsTheSame(left[from].tokens, right[to].tokens);
    rows.push({ kind: same ? 'same' : 'changed', left: left[leftAt++], right: right[rightAt++] });
  }
  return rows;
}

function readsTheSame(left: readonly Token[], right: readonly Token[]): boolean {
  return left.length === right.length && left.every(({ text }, at) => text === right[at].text);
}

/** In characters. */
export function longestSide(rows: readonly DiffRow[]): number {
  const lengthOf = (side?: Side): number =>
    side?.tokens.reduce((length, { text }) => length + text.length, 0) ?? 0;
  return rows.reduce((most, { left, right }) => Math.max(most, lengthOf(left), lengthOf(right)), 0);
}

const CONTEXT = 3;

/** Puts one row in the place of each long run of unchanged ones. */
export function folded(rows: readonly DiffRow[]): DiffRow[] {
  const kept: DiffRow[] = [];
  rows.forEach((row, index) => {
    const around = rows.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1);
    const last = kept.at(-1);
    if (around.some(({ kind }) => kind !== 'same')) kept.push(row);
    else if (last?.kind === 'folded') kept[kept.length - 1] = { ...last, count: last.count + 1 };
    else kept.push({ kind: 'folded', count: 1 });
  });
  return kept;
}
