/** The lines of the listing at one step: blocks, instructions, and ghosts of what just left. */
import { Block } from '../../src-core/model/block.ts';
import { Instr } from '../../src-core/model/instr.ts';
import { Trait } from '../../src-core/model/opcode.ts';
import type { LayoutPlace } from '../../src-core/timeline/edit.ts';
import type { Departure, StepChanges } from './changes.ts';
import type { Frame } from './replay.ts';
import { blockKey, instrKey, type SubjectKey } from './subjects.ts';

/** A `Departure` is drawn struck out, where the instruction was. */
export type Row = Block | Instr | Departure;

export function subjectOfRow(row: Row): SubjectKey {
  if (row instanceof Block) return blockKey(row.id);
  return instrKey(row instanceof Instr ? row.id : row.instr.id);
}

export function isGhost(row: Row): row is Departure {
  return !(row instanceof Block || row instanceof Instr);
}

/** Copying the rows round a block is quicker than joining those of all blocks, up to this many times. */
const FEW_BLOCKS = 3;

/** Lists frame after frame. From one step to the next, it walks only the blocks that changed. */
export class RowLister {
  /** By block. */
  private readonly known: (readonly Row[] | undefined)[] = [];
  private rows: readonly Row[] = [];
  private last: Frame | undefined;

  constructor(private readonly showsDebug: boolean) {}

  /** Gives the same array again if no row has come, gone or moved. */
  list(frame: Frame): readonly Row[] {
    const { last } = this;
    this.last = frame;
    if (!last || Math.abs(frame.step.number - last.step.number) !== 1) {
      this.known.length = 0;
      return (this.rows = this.assemble(frame));
    }
    const touched = new Set([last, frame].flatMap(({ changes }) => [...changes.rearranged]));
    const keepsLayout = [last, frame].every(({ changes }) => changes.followers.size === 0);
    if (keepsLayout && touched.size <= FEW_BLOCKS) {
      for (const block of touched) if (block.attached) this.relist(block, frame);
      return this.rows;
    }
    for (const { id } of touched) this.known[id] = undefined;
    return (this.rows = this.assemble(frame));
  }

  private relist(block: Block, { changes }: Frame): void {
    const { rows, known } = this;
    const start = rows.indexOf(block);
    const end = start + (known[block.id]?.length ?? 0);
    const own = (known[block.id] = this.rowsOf(block, ghostsByPlace(changes)));
    this.rows = rows.slice(0, start).concat(own, rows.slice(end));
  }

  private assemble({ fn, changes }: Frame): Row[] {
    const ghosts = ghostsByPlace(changes);
    const parts: (readonly Row[])[] = [];
    this.known.length = fn.allBlocks.length;
    const removed = removedBlocksByPlace(changes);
    const addRemoved = (place: LayoutPlace): void => {
      for (const block of removed.get(place) ?? []) parts.push(this.rowsOf(block, ghosts));
    };
    for (let block = fn.firstBlock; block; block = block.next) {
      if (removed.size > 0) addRemoved(block);
      parts.push((this.known[block.id] ??= this.rowsOf(block, ghosts)));
    }
    addRemoved('end');
    // Sized at once: growing it would leave garbage of its own size at every step.
    const rows = new Array<Row>(parts.reduce((count, { length }) => count + length, 0));
    let at = 0;
    for (const part of parts) for (const row of part) rows[at++] = row;
    return rows;
  }

  private rowsOf(block: Block, ghosts: ReadonlyMap<Instr | Block, Departure[]>): Row[] {
    const rows: Row[] = [block];
    for (let instr = block.first; instr; instr = instr.next) {
      if (ghosts.size > 0) for (const ghost of ghosts.get(instr) ?? []) rows.push(ghost);
      if (this.showsDebug || !instr.is(Trait.Debug)) rows.push(instr);
    }
    for (const ghost of ghosts.get(block) ?? []) rows.push(ghost);
    return rows;
  }
}

/** The blocks that the step removed, in their old order, by the block that they go ahead of. */
function removedBlocksByPlace({ blocks, followers }: StepChanges): Map<LayoutPlace, Block[]> {
  const places = new Map<LayoutPlace, Block[]>();
  // Both maps list the last edit first, and putting blocks back in that order restores the layout.
  const placeOf = new Map<LayoutPlace, LayoutPlace>();
  for (const [block, follower] of followers) {
    if (blocks.get(block) !== 'removed' || follower === 'nowhere') continue;
    const isGone = follower !== 'end' && !follower.attached;
    const place = isGone ? (placeOf.get(follower) ?? 'end') : follower;
    const list = places.get(place) ?? [];
    const at = follower === 'end' ? -1 : list.indexOf(follower);
    list.splice(at < 0 ? list.length : at, 0, block);
    places.set(place, list);
    placeOf.set(block, place);
  }
  return places;
}

/** Ghosts by the instruction that they go ahead of, or the block that they end. */
function ghostsByPlace({ departures, instrs }: StepChanges): Map<Instr | Block, Departure[]> {
  const ghosts = new Map<Instr | Block, Departure[]>();
  const distances = new Map<Departure, number>();
  for (const ghost of departures.values()) {
    let [place, distance] = [ghost.before, 0];
    while (place && departures.has(place) && distance++ < departures.size) {
      place = departures.get(place)?.before;
    }
    if (!place?.attached || place.block !== ghost.block) place = undefined;
    // What replaced it reads better after it.
    let previous = place ? place.previous : ghost.block.last;
    for (; previous && instrs.get(previous) === 'added'; previous = previous.previous) {
      place = previous;
    }
    distances.set(ghost, distance);
    const list = ghosts.get(place ?? ghost.block) ?? [];
    list.push(ghost);
    ghosts.set(place ?? ghost.block, list);
  }
  const order = (a: Departure, b: Departure): number =>
    (distances.get(b) ?? 0) - (distances.get(a) ?? 0) || a.instr.id - b.instr.id;
  for (const list of ghosts.values()) list.sort(order);
  return ghosts;
}
