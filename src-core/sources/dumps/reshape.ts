/**
 * Makes the fewest edits that give a function the blocks and instructions of the next dump.
 *
 * The matching says which old instruction each new line is. Those without a line are removed, and lines
 * without an instruction are inserted. Of the rest, the longest run that is still in its old order
 * stays put, and the others are moved: from `a b c d` to `b c d a`, only `a` moves.
 */
import type { Tally } from '../../explain/llvm/dumps.ts';
import type { Block, BlockDetail } from '../../model/block.ts';
import type { Instr, InstrContent, Provenance } from '../../model/instr.ts';
import type { Operand } from '../../model/operand.ts';
import type { TableKey } from '../../model/table.ts';
import { longestRise } from '../../support/longest-rise.ts';
import type { Editor } from '../../timeline/editor.ts';
import { detached } from './log/sections.ts';
import type { Outline } from './matching.ts';

const UNKNOWN_ORIGIN: Provenance = { origins: [], line: 0, location: undefined };

/** The old places, in order, of the most kept things that need not move. */
function staying(places: number[]): number[] {
  if (places.every((place, at) => at === 0 || places[at - 1] < place)) return places;
  const rise = longestRise(places);
  return places.filter((_, at) => rise.has(at));
}

/** Returns the blocks in their new order. Those that are gone stay until `removeOtherBlocks`. */
export function placeBlocks(
  edit: Editor,
  old: readonly Block[],
  matches: Int32Array,
  details: readonly BlockDetail[],
): Block[] {
  const anchors = staying([...matches].filter((place) => place >= 0));
  let passed = 0;
  return details.map((detail, index) => {
    const place = matches[index];
    const stays = anchors.at(passed) === place;
    if (stays) passed++;
    const next = passed < anchors.length ? old[anchors[passed]] : undefined;
    if (place < 0) return edit.addBlock(detail, next);
    if (!stays) edit.moveBlock(old[place], next);
    if (!sameData(old[place].detail, detail)) edit.setBlockDetail(old[place], detail);
    return old[place];
  });
}

export function removeOtherBlocks(
  edit: Editor,
  old: readonly Block[],
  kept: readonly Block[],
  tables: readonly TableKey<unknown>[],
): void {
  const wanted = new Set(kept);
  for (const block of old.filter((each) => !wanted.has(each))) {
    for (const table of tables) edit.set(table, block.id, undefined);
    edit.removeBlock(block);
  }
}

export interface Reshaping {
  readonly old: readonly Instr[];
  readonly matches: Int32Array;
  readonly outline: Pick<Outline, 'blocks'>;
  readonly blocks: readonly Block[];
  /** By new line. Undefined where the old instruction is right as it is. */
  readonly contents: readonly (InstrContent | undefined)[];
  /** Whether a line has changed even if its opcode and operands have not, as by gaining a flag. */
  readonly isReworded?: (line: number) => boolean;
}

/** Returns the instructions by new line. */
export function placeInstrs(edit: Editor, reshaping: Reshaping, tally: Tally): Instr[] {
  const { old, matches, outline, blocks, contents, isReworded } = reshaping;
  const isKept = new Uint8Array(old.length);
  for (const place of matches) if (place >= 0) isKept[place] = 1;
  old.forEach((instr, place) => {
    if (isKept[place]) return;
    edit.remove(instr);
    tally.removed++;
  });
  const instrs: Instr[] = [];
  outline.blocks.forEach(({ start, end }, index) => {
    const block = blocks[index];
    const own: number[] = [];
    for (let line = start; line < end; line++) {
      if (matches[line] >= 0 && old[matches[line]].block === block) own.push(matches[line]);
    }
    const anchors = staying(own);
    let passed = 0;
    for (let line = start; line < end; line++) {
      const place = matches[line];
      const content = contents[line];
      const stays = anchors.at(passed) === place;
      if (stays) passed++;
      const before = passed < anchors.length ? old[anchors[passed]] : undefined;
      if (place < 0 && content) {
        instrs.push(edit.insert({ block, before }, content, UNKNOWN_ORIGIN));
        tally.added++;
        continue;
      }
      if (!stays) {
        edit.move(old[place], { block, before });
        tally.moved++;
      }
      // After the move, since an IR terminator sets the edges of the block that it is in.
      if (content && (rewrite(edit, old[place], content) || isReworded?.(line))) tally.changed++;
      instrs.push(old[place]);
    }
  });
  return instrs;
}

/** Says whether the opcode or an operand changed. */
function rewrite(edit: Editor, instr: Instr, { opcode, operands, detail }: InstrContent): boolean {
  const hasSameDetail = sameData(instr.detail, detail);
  if (opcode !== instr.opcode || operands.length !== instr.operands.length) {
    edit.update(instr, { opcode, operands, detail: hasSameDetail ? instr.detail : detail });
    return true;
  }
  if (!hasSameDetail) edit.update(instr, { detail });
  let changed = false;
  operands.forEach((operand, index) => {
    if (sameOperand(instr.operands[index], operand)) return;
    edit.setOperand(instr, index, operand);
    changed = true;
  });
  return changed;
}

function sameOperand(a: Operand, b: Operand): boolean {
  if (a === b) return true;
  if (a.kind !== b.kind || a.value !== b.value || a.flags !== b.flags) return false;
  return a.modifier === b.modifier && sameData(a.data, b.data);
}

/** Equality of plain data, where a missing field equals an undefined one. */
export function sameData(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return false;
  if (Array.isArray(a) && Array.isArray(b)) {
    if (a.length !== b.length) return false;
    for (let at = 0; at < a.length; at++) if (!sameData(a[at], b[at])) return false;
    return true;
  }
  const left = a as Record<string, unknown>;
  const right = b as Record<string, unknown>;
  for (const key in left) if (!sameData(left[key], right[key])) return false;
  for (const key in right) if (left[key] === undefined && right[key] !== undefined) return false;
  return true;
}

export function setIfDifferent<Value>(
  edit: Editor,
  table: TableKey<Value>,
  key: number,
  value: Value | undefined,
): void {
  if (!sameData(edit.fn.table(table).get(key), value)) edit.set(table, key, value);
}

/** Gives a table exactly these entries. */
export function setEntries<Value>(
  edit: Editor,
  table: TableKey<Value>,
  entries: ReadonlyMap<number, Value>,
): void {
  edit.fn.table(table).values.forEach((value, key) => {
    if (value !== undefined && !entries.has(key)) edit.set(table, key, undefined);
  });
  for (const [key, value] of entries) setIfDifferent(edit, table, key, value);
}

/** Keeps the dump's own line on an instruction that we would spell otherwise. */
export function keepSpelling(edit: Editor, instr: Instr, spelled: string, dumped: string): void {
  if (spelled === dumped || spelled.replace(/\s+/g, '') === dumped.replace(/\s+/g, '')) return;
  edit.update(instr, { detail: { ...instr.detail, dumped: detached(dumped) } });
}
