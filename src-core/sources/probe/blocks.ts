/** Follows a function's blocks: their layout, labels, edges and live-in registers. */
import { readBlockHeader } from '../../mir/parser/block-lines.ts';
import { BLOCK_LIVE_INS } from '../../mir/tables.ts';
import type { Block, BlockDetail } from '../../model/block.ts';
import { DUMP_BLOCK_NOTES } from '../../model/dump-tables.ts';
import { required } from '../../support/errors.ts';
import type { Editor } from '../../timeline/editor.ts';
import { sameData } from '../dumps/reshape.ts';
import type { BlockEvent } from './events.ts';
import { ById, IdSet } from './id-set.ts';
import type { Names } from './names.ts';
import type { Order } from './order.ts';
import { difference, rearrangement, sameItems } from './rearrangement.ts';

/** What one step did to the blocks. */
export class BlockEffects {
  readonly added: Block[] = [];
  readonly removed: Block[] = [];
  readonly moved: Block[] = [];
  readonly relinked: Block[] = [];
}

/** All that is said of a block besides its instructions. */
interface Head {
  readonly label: BlockDetail;
  readonly number: number;
  readonly edges: readonly number[];
  readonly liveIns: readonly (number | string)[];
}

const NOTHING: readonly never[] = [];

export class BlockFollower {
  /** The probe's ids, in the model's order. */
  layout: readonly number[] = [];
  private latestLayout: readonly number[] = [];
  private readonly applied = new ById<Head>();
  private readonly latest = new ById<Head>();
  /** Those whose latest head is not the one that was applied. */
  private readonly pending = new IdSet();
  /** Those of them whose edges differ. */
  private readonly relinked = new IdSet();
  /** Those that have left the layout in the step that is being made. */
  private leaving: readonly number[] = NOTHING;
  /** Before selection has taken them over: the IR's blocks, by their names or numbers. */
  private readonly irBlocks = new Map<string, Block>();

  constructor(
    private readonly names: Names,
    private readonly order: Order,
  ) {}

  take(event: BlockEvent): void {
    const id = event[1];
    const head = {
      label: this.labelOf(id, event.length > 5 ? event[5] : undefined),
      number: event[2],
      edges: event[3],
      liveIns: event[4],
    };
    this.latest.set(id, head);
    const old = this.applied.get(id);
    const keepsEdges = old !== undefined && sameItems(old.edges, head.edges);
    if (keepsEdges) this.relinked.delete(id);
    else this.relinked.add(id);
    const keepsLabel = old?.label === head.label && old.number === head.number;
    if (keepsEdges && keepsLabel && sameItems(old.liveIns, head.liveIns)) this.pending.delete(id);
    else this.pending.add(id);
  }

  takeLayout(ids: readonly number[]): void {
    for (const id of without(this.latestLayout, ids)) this.order.arrange(id, NOTHING);
    this.latestLayout = sameItems(ids, this.layout) ? this.layout : ids;
  }

  /** A new number alone is no change worth a step, and waits for the next. */
  get hasChanges(): boolean {
    return this.latestLayout !== this.layout || this.relinked.size > 0;
  }

  get hasPending(): boolean {
    return this.pending.size > 0;
  }

  /** Clears the IR out of its blocks. Each lives on as the first machine block that comes from it. */
  beginSelection(edit: Editor): void {
    for (const block of edit.fn.blocks()) {
      this.irBlocks.set(irNameOf(block.detail), block);
      edit.set(DUMP_BLOCK_NOTES, block.id, undefined);
      edit.removeBlock(block);
    }
  }

  /** Comes before the instructions' edits, which need their blocks. */
  place(edit: Editor, effects: BlockEffects): void {
    const { latestLayout: ids, names } = this;
    if (ids === this.layout) return;
    const { start, end, oldEnd, staying } = rearrangement(this.layout, ids);
    const old = new Set(this.layout.slice(start, oldEnd));
    let anchor = start;
    for (let at = start; at < end; at++) {
      if (staying.has(ids[at])) continue;
      while (anchor < end && (anchor < at || !staying.has(ids[anchor]))) anchor++;
      const before = anchor < ids.length ? names.block(ids[anchor]) : undefined;
      (old.has(ids[at]) ? effects.moved : effects.added).push(this.put(edit, ids[at], before));
    }
    this.leaving = without(this.layout, ids);
    this.layout = ids;
    this.irBlocks.clear();
  }

  /** Comes after the instructions' edits. */
  finish(edit: Editor, effects: BlockEffects): void {
    const { pending, leaving } = this;
    for (let at = 0; at < leaving.length; at++) {
      const block = this.names.block(leaving[at]);
      edit.set(BLOCK_LIVE_INS, block.id, undefined);
      edit.removeBlock(block);
      this.applied.set(leaving[at], undefined);
      effects.removed.push(block);
    }
    this.leaving = NOTHING;
    for (let at = 0; at < pending.limit; at++) {
      const block = this.names.blocks.get(pending.idAt(at));
      if (block?.attached) this.follow(edit, block, pending.idAt(at), effects);
    }
    pending.clear();
    this.relinked.clear();
  }

  /** The same object for as long as it says the same. */
  private labelOf(id: number, text: string | undefined): BlockDetail {
    const known = this.latest.get(id)?.label;
    if (text === undefined) return required(known, 'label of a block');
    const { detail } = readBlockHeader(`${text}:`);
    return known && sameData(known, detail) ? known : detail;
  }

  private put(edit: Editor, id: number, before: Block | undefined): Block {
    let block = this.names.blocks.get(id);
    if (!block) {
      const detail = detailOf(required(this.latest.get(id), 'label of a new block'));
      block = this.irBlocks.get(irNameOf(detail)) ?? edit.addBlock(detail, before);
      this.irBlocks.delete(irNameOf(detail));
      this.names.blocks.set(id, block);
    }
    edit.moveBlock(block, before);
    return block;
  }

  private follow(edit: Editor, block: Block, id: number, effects: BlockEffects): void {
    const head = required(this.latest.get(id), 'head of a block');
    const old = this.applied.get(id);
    if (head.label !== old?.label || head.number !== old.number) {
      const detail = detailOf(head);
      if (old || !sameData(detail, block.detail)) edit.setBlockDetail(block, detail);
    }
    if (!sameItems(head.edges, old?.edges ?? NOTHING)) {
      this.link(edit, block, head.edges);
      effects.relinked.push(block);
    }
    if (!sameItems(head.liveIns, old?.liveIns ?? NOTHING))
      edit.set(BLOCK_LIVE_INS, block.id, this.liveInNames(head.liveIns));
    this.applied.set(id, head);
  }

  private link(edit: Editor, block: Block, edges: Head['edges']): void {
    const successors: Block[] = [];
    const probabilities: number[] = [];
    for (let at = 0; at < edges.length; at += 2) {
      successors.push(this.names.block(edges[at]));
      probabilities.push(edges[at + 1]);
    }
    const areKnown = edges.length > 0 && probabilities[0] >= 0;
    edit.setSuccessors(block, successors, areKnown ? probabilities : undefined);
  }

  private liveInNames(pairs: Head['liveIns']): string[] | undefined {
    const names: string[] = [];
    for (let at = 0; at < pairs.length; at += 2) {
      const name = this.names.target.nameOf(pairs[at] as number);
      const lanes = pairs[at + 1] as string;
      names.push(lanes === '' ? name : `${name}:0x${lanes.padStart(16, '0')}`);
    }
    return names.length > 0 ? names : undefined;
  }
}

/** The blocks of one layout that the next does not have. */
function without(old: readonly number[], ids: readonly number[]): readonly number[] {
  const { start, end, oldEnd } = difference(old, ids);
  if (start === oldEnd) return NOTHING;
  const kept = new Set(ids.slice(start, end));
  return old.slice(start, oldEnd).filter((id) => !kept.has(id));
}

function detailOf({ label, number }: Head): BlockDetail {
  // V8 takes many times as long over a spread that a new field follows.
  return Object.assign({}, label, { number });
}

function irNameOf({ name, inputNumber, number }: BlockDetail): string {
  return name ?? (inputNumber === undefined ? `bb.${number}` : `${inputNumber}`);
}
