/**
 * Follows a function's machine instructions. Events gather until a decision is over, and only what
 * they come to is then edited. LLVM often removes a branch and builds the same one again: that is
 * taken to be the same instruction, so the two events leave no edit.
 */
import type { Tally } from '../../explain/llvm/dumps.ts';
import type { Block, Position } from '../../model/block.ts';
import type { Instr, InstrId } from '../../model/instr.ts';
import { Trait } from '../../model/opcode.ts';
import { required } from '../../support/errors.ts';
import type { Editor } from '../../timeline/editor.ts';
import type { InstrEvent, RawOperands, RawTrailer } from './events.ts';
import { ById, IdSet } from './id-set.ts';
import { locationIn, type Names } from './names.ts';
import { Order } from './order.ts';
import { sameItems } from './rearrangement.ts';

export interface Content {
  readonly opcode: number;
  readonly operands: RawOperands;
  readonly trailer: RawTrailer;
}

export interface Move {
  readonly instr: Instr;
  readonly from: Block;
}

/** What one step did to the instructions. */
export class Effects {
  readonly added: Instr[] = [];
  readonly removed: Instr[] = [];
  readonly changed: Instr[] = [];
  readonly moved: Move[] = [];

  constructor(readonly replacesNothing: boolean) {}

  /** Debug instructions count only in a step that touches no others. */
  get tally(): Tally {
    const code = this.count((instr) => !instr.is(Trait.Debug));
    const touchesCode = code.added + code.removed + code.changed + code.moved > 0;
    return touchesCode ? code : this.count(() => true);
  }

  private count(counts: (instr: Instr) => boolean): Tally {
    const tally = { added: 0, removed: 0, changed: 0, moved: 0 };
    for (const instr of this.added) if (counts(instr)) tally.added++;
    for (const instr of this.removed) if (counts(instr)) tally.removed++;
    for (const instr of this.changed) if (counts(instr)) tally.changed++;
    for (const { instr } of this.moved) if (counts(instr)) tally.moved++;
    return tally;
  }
}

const NO_ORIGINS: readonly InstrId[] = [];
/** Rebuilt instructions are looked for only among this many that are gone. */
const MOST_REVIVED = 2000;
/** An instruction's origins are looked for among this many removed ones, and are at most this many. */
const MOST_SEARCHED = 200;
const MOST_ORIGINS = 4;

export class InstructionFollower {
  readonly order = new Order();
  /** By the probe's id: what the model's instruction says, and what LLVM's does. */
  private readonly applied = new ById<Content>();
  private readonly latest = new ById<Content>();
  /** Those of which there has been news since the last step. */
  private readonly pending = new IdSet();
  private readonly originals = new ById<number>();

  constructor(private readonly names: Names) {}

  noteOrigin(id: number, original: number): void {
    this.originals.set(id, original);
  }

  contentOf(id: number): Content | undefined {
    return this.latest.get(id);
  }

  take(event: InstrEvent): void {
    const id = event[1];
    const trailer = event.length > 4 ? event[4] : this.latest.get(id)?.trailer;
    this.latest.set(id, {
      opcode: event[2],
      operands: event[3],
      trailer: required(trailer, 'first event of an instruction'),
    });
    this.pending.add(id);
  }

  /** Drops what has cancelled out, and says whether anything is left to edit. */
  settle(): boolean {
    const { order, pending } = this;
    const { displaced } = order;
    if (displaced.size > 1) this.revive();
    for (let at = 0; at < pending.limit; at++) {
      const id = pending.idAt(at);
      if (id !== 0 && this.isAsApplied(id)) pending.delete(id);
    }
    for (let at = 0; at < displaced.limit; at++) {
      if (!this.isInPlace(displaced.idAt(at))) return true;
    }
    displaced.clear();
    for (let at = 0; at < pending.limit; at++) if (order.blockOf(pending.idAt(at))) return true;
    pending.clear();
    return false;
  }

  apply(edit: Editor, effects: Effects): void {
    const { order, pending, names } = this;
    const { displaced } = order;
    for (let at = 0; at < displaced.limit; at++) {
      const id = displaced.idAt(at);
      if (order.blockOf(id) !== 0) continue;
      displaced.delete(id);
      const instr = names.instrs.get(id);
      if (!instr?.attached) continue;
      edit.remove(instr);
      effects.removed.push(instr);
    }
    for (let at = 0; at < displaced.limit; at++) {
      if (displaced.idAt(at) !== 0) this.placeRun(edit, displaced.idAt(at), effects);
    }
    for (let at = 0; at < pending.limit; at++) {
      const instr = names.instrs.get(pending.idAt(at));
      if (instr?.attached) this.rewrite(edit, pending.idAt(at), instr, effects);
    }
    displaced.clear();
    pending.clear();
  }

  private isAsApplied(id: number): boolean {
    return sameContent(this.latest.get(id), this.applied.get(id));
  }

  private revive(): void {
    const { order, names } = this;
    const { displaced } = order;
    const gone: number[] = [];
    for (let at = 0; at < displaced.limit; at++) {
      const id = displaced.idAt(at);
      if (order.blockOf(id) === 0 && names.instrs.get(id)?.attached) gone.push(id);
    }
    if (gone.length > MOST_REVIVED) return;
    for (let at = 0; at < displaced.limit && gone.length > 0; at++) {
      const id = displaced.idAt(at);
      const block = names.instrs.get(id) ? undefined : names.blocks.get(order.blockOf(id));
      if (block) this.reviveAs(id, block, gone);
    }
  }

  /** Gives `id` the instruction of one that is gone from the same block, and said the same. */
  private reviveAs(id: number, block: Block, gone: number[]): void {
    const { instrs } = this.names;
    const content = this.latest.get(id);
    for (let at = 0; at < gone.length; at++) {
      const instr = instrs.get(gone[at]);
      if (instr?.block !== block || !sameContent(content, this.applied.get(gone[at]))) continue;
      instrs.set(id, instr);
      instrs.set(gone[at], undefined);
      this.applied.set(id, content);
      gone.splice(at, 1);
      return;
    }
  }

  private isInPlace(id: number): boolean {
    const { order, names } = this;
    const instr = names.instrs.get(id);
    const block = order.blockOf(id);
    if (!instr?.attached) return block === 0;
    if (block === 0 || instr.block !== names.blocks.get(block)) return false;
    const next = order.next(id);
    return instr.next ? instr.next === names.instrs.get(next) : next === 0;
  }

  /** Places the displaced instructions from `first` on, ahead of the next one that has stayed. */
  private placeRun(edit: Editor, first: number, effects: Effects): void {
    const { order, names } = this;
    const block = names.block(order.blockOf(first));
    let [after, last] = [first, 0];
    for (; order.displaced.delete(after); after = order.next(after)) last = after;
    // Those at its end that are right already stay, and the others go in ahead of them, in order.
    for (; after !== first && this.isInPlace(last); last = order.previous(last)) after = last;
    const position = { block, before: names.instrs.get(after) };
    for (let id = first; id !== after; id = order.next(id)) {
      const instr = names.instrs.get(id);
      if (!instr) this.create(edit, id, position, effects);
      else {
        if (instr.attached) effects.moved.push({ instr, from: instr.block });
        else effects.added.push(instr);
        edit.move(instr, position);
        // It may have been changed while it was in no block.
        if (!this.isAsApplied(id)) this.pending.add(id);
      }
    }
  }

  private create(edit: Editor, id: number, position: Position, effects: Effects): void {
    const { names } = this;
    const content = required(this.latest.get(id), 'content of a placed instruction');
    const location = locationIn(content.trailer);
    const opcode = names.target.opcodes[content.opcode];
    const operands = names.operands(content.operands);
    const detail = names.detail(content.trailer, location);
    const original = names.instrs.get(this.originals.get(id) ?? 0);
    const isDebug = (opcode.traits & Trait.Debug) !== 0;
    const { block } = position;
    const origins = isDebug ? NO_ORIGINS : original ? [original.id] : originsIn(effects, block);
    const instr = edit.insert(
      position,
      { opcode, operands, detail },
      { origins, line: 0, location },
    );
    names.instrs.set(id, instr);
    this.applied.set(id, content);
    this.pending.delete(id);
    effects.added.push(instr);
  }

  private rewrite(edit: Editor, id: number, instr: Instr, effects: Effects): void {
    const { names } = this;
    const old = required(this.applied.get(id), 'content of an instruction');
    const content = required(this.latest.get(id), 'content of an instruction');
    const { operands, trailer } = content;
    const keepsDetail = sameTrailer(trailer, old.trailer);
    const detail = keepsDetail ? instr.detail : names.detail(trailer, instr.location);
    if (content.opcode !== old.opcode || operands.length !== old.operands.length) {
      const opcode = names.target.opcodes[content.opcode];
      edit.update(instr, { opcode, operands: names.operands(operands), detail });
    } else {
      if (!keepsDetail) edit.update(instr, { detail });
      for (let at = 0; at < operands.length; at += 2) {
        if (operands[at] === old.operands[at] && operands[at + 1] === old.operands[at + 1])
          continue;
        edit.setOperand(instr, at >> 1, names.operand(operands, at >> 1));
      }
    }
    this.applied.set(id, content);
    effects.changed.push(instr);
  }
}

/** A decision that removes a few instructions of a block has made its new ones there from them. */
function originsIn({ removed, replacesNothing }: Effects, block: Block): readonly InstrId[] {
  if (replacesNothing || removed.length === 0 || removed.length > MOST_SEARCHED) return NO_ORIGINS;
  const here = removed.filter((instr) => instr.block === block && !instr.is(Trait.Debug));
  return here.length > MOST_ORIGINS ? NO_ORIGINS : here.map(({ id }) => id);
}

function sameContent(one: Content | undefined, other: Content | undefined): boolean {
  if (!one || one.opcode !== other?.opcode) return false;
  return sameItems(one.operands, other.operands) && sameTrailer(one.trailer, other.trailer);
}

function sameTrailer(one: RawTrailer, other: RawTrailer): boolean {
  if (one === other) return true;
  if (one.length !== other.length || !sameItems(one[2], other[2])) return false;
  for (let at = 0; at < one.length; at++) if (at !== 2 && one[at] !== other[at]) return false;
  return true;
}
