/** The lines of the listing at one step: blocks, instructions, and ghosts of what just left. */
import { Block } from '../../src-core/model/block.ts';
import type { Func } from '../../src-core/model/func.ts';
import { Instr } from '../../src-core/model/instr.ts';
import { Trait } from '../../src-core/model/opcode.ts';
import type { Departure, StepChanges } from './changes.ts';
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

export function listRows(fn: Func, changes: StepChanges, showsDebug: boolean): Row[] {
  const rows: Row[] = [];
  const ghosts = ghostsByPlace(changes);
  const addGhosts = (place: Instr | Block): void => {
    for (const ghost of ghosts.get(place) ?? []) rows.push(ghost);
  };
  const haunted = new Set([...changes.departures.values()].map(({ block }) => block));
  for (let block = fn.firstBlock; block; block = block.next) {
    const hasGhosts = haunted.has(block);
    rows.push(block);
    for (let instr = block.first; instr; instr = instr.next) {
      if (hasGhosts) addGhosts(instr);
      if (showsDebug || !instr.is(Trait.Debug)) rows.push(instr);
    }
    if (hasGhosts) addGhosts(block);
  }
  for (const [block, mark] of changes.blocks) {
    if (mark !== 'removed') continue;
    rows.push(block);
    addGhosts(block);
  }
  return rows;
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
    ghosts.set(place ?? ghost.block, [...(ghosts.get(place ?? ghost.block) ?? []), ghost]);
  }
  const order = (a: Departure, b: Departure): number =>
    (distances.get(b) ?? 0) - (distances.get(a) ?? 0) || a.instr.id - b.instr.id;
  for (const list of ghosts.values()) list.sort(order);
  return ghosts;
}
