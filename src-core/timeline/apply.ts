/** Applies and reverts edits. This is the only code that writes to a function. */
import type { Block } from '../model/block.ts';
import type { Func } from '../model/func.ts';
import { resultOf, type Instr, type InstrContent } from '../model/instr.ts';
import { Trait } from '../model/opcode.ts';
import type { Operand } from '../model/operand.ts';
import type { Table } from '../model/table.ts';
import type { Writable } from '../support/writable.ts';
import type { Edges, Edit, LayoutPlace } from './edit.ts';

export function applyEdit(fn: Func, edit: Edit): void {
  change(fn, edit, true);
}

export function revertEdit(fn: Func, edit: Edit): void {
  change(fn, edit, false);
}

function change(fn: Func, edit: Edit, forward: boolean): void {
  switch (edit.kind) {
    case 'place-instr':
      if (forward) putInstr(fn, edit.instr, edit.toBlock, edit.toBefore);
      else putInstr(fn, edit.instr, edit.fromBlock, edit.fromBefore);
      return;
    case 'set-operand':
      return putOperand(fn, edit.instr, edit.index, forward ? edit.to : edit.from);
    case 'set-entry':
      (edit.table as Writable<Table<unknown>>).version++;
      return putEntry(edit.table.values as unknown[], edit.key, forward ? edit.to : edit.from);
    case 'set-content':
      return putContent(fn, edit.instr, forward ? edit.to : edit.from);
    case 'place-block':
      return putBlock(fn, edit.block, forward ? edit.to : edit.from);
    case 'set-edges':
      return putEdges(fn, edit.block, forward ? edit.to : edit.from);
    case 'set-block-detail':
      (edit.block as Writable<Block>).detail = forward ? edit.to : edit.from;
  }
}

/** Fills any gap first: V8 turns an array with a large hole into a slow dictionary. */
function putEntry<T>(values: (T | undefined)[], key: number, value: T | undefined): void {
  while (values.length < key) values.push(undefined);
  values[key] = value;
}

function putInstr(fn: Func, instr: Writable<Instr>, block?: Block, before?: Instr): void {
  if (instr.attached) unlinkInstr(instr);
  if (block) linkInstr(instr, block, before);
  const attached = block !== undefined;
  if (attached === instr.attached) return;
  instr.attached = attached;
  (fn as Writable<Func>).instrCount += attached ? 1 : -1;
  if (attached) putEntry(fn.allInstrs as Instr[], instr.id, instr);
  trackOperands(fn, instr, attached);
}

function unlinkInstr(instr: Writable<Instr>): void {
  const block: Writable<Block> = instr.block;
  const previous: Writable<Instr> | undefined = instr.previous;
  const next: Writable<Instr> | undefined = instr.next;
  if (previous) previous.next = next;
  else block.first = next;
  if (next) next.previous = previous;
  else block.last = previous;
  instr.previous = instr.next = undefined;
}

function linkInstr(instr: Writable<Instr>, block: Writable<Block>, next?: Writable<Instr>): void {
  const previous: Writable<Instr> | undefined = next ? next.previous : block.last;
  instr.block = block;
  instr.previous = previous;
  instr.next = next;
  if (previous) previous.next = instr;
  else block.first = instr;
  if (next) next.previous = instr;
  else block.last = instr;
}

function putOperand(fn: Func, instr: Writable<Instr>, index: number, operand: Operand): void {
  if (instr.attached) {
    track(fn, instr, instr.operands[index], false);
    track(fn, instr, operand, true);
  }
  (instr.operands as Operand[])[index] = operand;
  if (index === 0) instr.result = resultOf(instr.operands);
}

function putContent(fn: Func, instr: Writable<Instr>, content: Required<InstrContent>): void {
  if (instr.attached) trackOperands(fn, instr, false);
  instr.opcode = content.opcode;
  instr.operands = content.operands.slice();
  instr.result = resultOf(instr.operands);
  instr.detail = content.detail;
  if (instr.attached) trackOperands(fn, instr, true);
}

function trackOperands(fn: Func, instr: Instr, present: boolean): void {
  const { operands } = instr;
  for (let at = 0; at < operands.length; at++) track(fn, instr, operands[at], present);
}

function track(fn: Func, instr: Instr, operand: Operand, present: boolean): void {
  if (!operand.isVirtual) return;
  const useLists = instr.is(Trait.Debug) ? fn.debugLists : fn.useLists;
  const lists = (operand.isDef ? fn.defLists : useLists) as (Instr[] | undefined)[];
  const list = operand.value < lists.length ? lists[operand.value] : undefined;
  if (!list) putEntry(lists, operand.value, [instr]);
  else if (present) list.push(instr);
  else removeUnordered(list, instr);
}

function removeUnordered<T>(list: T[], item: T): void {
  const last = list.pop() as T;
  if (last !== item) list[list.indexOf(item)] = last;
}

function putBlock(fn: Writable<Func>, block: Writable<Block>, place: LayoutPlace): void {
  fn.graphVersion++;
  if (block.attached) unlinkBlock(fn, block);
  block.attached = place !== 'nowhere';
  if (place === 'nowhere') return;
  putEntry(fn.allBlocks as Block[], block.id, block);
  const next: Writable<Block> | undefined = place === 'end' ? undefined : place;
  const previous: Writable<Block> | undefined = next ? next.previous : fn.lastBlock;
  block.previous = previous;
  block.next = next;
  if (previous) previous.next = block;
  else fn.firstBlock = block;
  if (next) next.previous = block;
  else fn.lastBlock = block;
}

function unlinkBlock(fn: Writable<Func>, block: Writable<Block>): void {
  const previous: Writable<Block> | undefined = block.previous;
  const next: Writable<Block> | undefined = block.next;
  if (previous) previous.next = next;
  else fn.firstBlock = next;
  if (next) next.previous = previous;
  else fn.lastBlock = previous;
  block.previous = block.next = undefined;
}

function putEdges(fn: Writable<Func>, block: Writable<Block>, edges: Edges): void {
  fn.graphVersion++;
  for (const { predecessors } of block.successors) removeUnordered(predecessors as Block[], block);
  block.successors = edges.successors;
  block.probabilities = edges.probabilities;
  for (const { predecessors } of block.successors) (predecessors as Block[]).push(block);
}
