/** The order of the instructions in each block, as the probe last had it, by the probe's ids. */
import { IdSet } from './id-set.ts';
import { rearrangement } from './rearrangement.ts';

export class Order {
  /** Those that have come, gone or moved since this set was last cleared. */
  readonly displaced = new IdSet();
  /** 0 stands for none. */
  private readonly blocks: number[] = [0];
  private readonly nexts: number[] = [0];
  private readonly previouses: number[] = [0];
  /** By block. */
  private readonly firsts: number[] = [0];

  blockOf(id: number): number {
    return id < this.blocks.length ? this.blocks[id] : 0;
  }

  next(id: number): number {
    return this.nexts[id];
  }

  previous(id: number): number {
    return this.previouses[id];
  }

  /** Puts an instruction after `previous`, or first in the block if that is 0. */
  place(id: number, block: number, previous: number): void {
    this.remove(id);
    const next = previous ? this.nexts[previous] : this.firstOf(block);
    this.blocks[id] = block;
    this.link(block, previous, id);
    this.link(block, id, next);
  }

  remove(id: number): void {
    while (this.blocks.length <= id) {
      this.blocks.push(0);
      this.nexts.push(0);
      this.previouses.push(0);
    }
    this.displaced.add(id);
    if (this.blocks[id] === 0) return;
    this.link(this.blocks[id], this.previouses[id], this.nexts[id]);
    this.blocks[id] = 0;
  }

  /** Gives a block just these instructions, and moves as few as it can. */
  arrange(block: number, ids: readonly number[]): void {
    if (this.holds(block, ids)) return;
    const old: number[] = [];
    for (let id = this.firstOf(block); id; id = this.nexts[id]) old.push(id);
    const { start, end, oldEnd, staying } = rearrangement(old, ids);
    for (let at = start; at < oldEnd; at++) if (!staying.has(old[at])) this.remove(old[at]);
    for (let at = start; at < end; at++)
      if (!staying.has(ids[at])) this.place(ids[at], block, at === 0 ? 0 : ids[at - 1]);
  }

  private firstOf(block: number): number {
    while (this.firsts.length <= block) this.firsts.push(0);
    return this.firsts[block];
  }

  private holds(block: number, ids: readonly number[]): boolean {
    let id = this.firstOf(block);
    for (let at = 0; at < ids.length; at++, id = this.nexts[id]) if (id !== ids[at]) return false;
    return id === 0;
  }

  private link(block: number, previous: number, next: number): void {
    if (previous) this.nexts[previous] = next;
    else this.firsts[block] = next;
    if (next) this.previouses[next] = previous;
  }
}
