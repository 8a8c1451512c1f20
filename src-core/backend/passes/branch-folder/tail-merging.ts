/**
 * Tail merging. Blocks that leave the same way are grouped, and then parted by their instructions
 * from the end up, as in a trie. Where a group has enough in common, its blocks share one copy.
 *
 *     a: MOV r0, 1; BL f; B next          a: MOV r0, 1; B tail
 *     b: MOV r0, 2; BL f; B next    =>    b: MOV r0, 2
 *                                         tail: BL f; B next
 */
import { landingPadOf } from '../../../analysis/edge-kinds.ts';
import { recomputeLiveIns } from '../../../analysis/live-units.ts';
import type { FoldingReason } from '../../../explain/passes/branch-folder.ts';
import { atEnd, type Block } from '../../../model/block.ts';
import type { Instr } from '../../../model/instr.ts';
import { Trait } from '../../../model/opcode.ts';
import type { Editor } from '../../../timeline/editor.ts';
import { routeOf } from '../branches.ts';
import type { PassContext } from '../pass.ts';
import { keyOf, operandKey, standFor } from './equality.ts';
import { isPinned, writeBranches } from './exits.ts';

/** When optimising for speed, a shorter tail does not pay for the jump to it. */
const SHORTEST_FAST_TAIL = 3;

interface Member {
  readonly block: Block;
  /** The instructions found to be common so far, from the last one up. Branches are not among them. */
  readonly tail: Instr[];
  /** The next one to compare. */
  above: Instr | undefined;
}

export function mergeTails(context: PassContext): void {
  const members = context.fn.blocks().map((block) => memberFor(block));
  const work = groupBy(members, ({ block }) => exitKey(context, block));
  for (let group = work.pop(); group; group = work.pop()) {
    const parts = groupBy(group, ({ above }) => above && keyOf(above));
    const agrees = parts.length === 1 && parts[0].length === group.length;
    const sharers = agrees || group[0].tail.length === 0 ? undefined : share(context, group);
    if (sharers) work.push(sharers);
    else work.push(...parts.map(stepUp));
  }
}

function memberFor(block: Block): Member {
  const branch = block.successors.length > 0 ? block.firstTerminator : undefined;
  return { block, tail: [], above: realAtOrAbove(branch ? branch.previous : block.last) };
}

function realAtOrAbove(start: Instr | undefined): Instr | undefined {
  let instr = start;
  while (instr?.is(Trait.Debug)) instr = instr.previous;
  return instr;
}

function stepUp(group: Member[]): Member[] {
  for (const member of group) {
    if (member.above) member.tail.push(member.above);
    member.above = realAtOrAbove(member.above?.previous);
  }
  return group;
}

/** Only the groups of two or more. */
function groupBy(
  members: readonly Member[],
  key: (member: Member) => string | undefined,
): Member[][] {
  const groups = new Map<string, Member[]>();
  for (const member of members) {
    const name = key(member);
    if (name !== undefined && !groups.get(name)?.push(member)) groups.set(name, [member]);
  }
  return [...groups.values()].filter((group) => group.length > 1);
}

function exitKey(context: PassContext, block: Block): string | undefined {
  if (block.successors.length === 0) return 'stops';
  if (landingPadOf(block)) return undefined;
  const exits = routeOf(context, block);
  if (!exits?.condition || !exits.otherwise) return exits && `${exits.taken.id}`;
  const reversed =
    exits.taken.id > exits.otherwise.id &&
    context.target.instructions.reverseCondition(exits.condition);
  const { opcode, operands } = reversed || exits.condition;
  const [first, second] = reversed
    ? [exits.otherwise, exits.taken]
    : [exits.taken, exits.otherwise];
  return `${first.id},${second.id},${opcode},${operands.map(operandKey).join()}`;
}

function isWhole({ block, above }: Member): boolean {
  return !above && !isPinned(block);
}

/** Merges the group's common tail if that pays, and returns the blocks that now lead to it. */
function share(context: PassContext, group: readonly Member[]): Member[] | undefined {
  const { fn, target, level } = context;
  const keeper = group.find(isWhole) ?? group[group.length - 1];
  const { tail, block } = keeper;
  const bytes = tail.reduce((total, instr) => total + target.instructions.sizeOf(instr, fn), 0);
  const [jump] = target.instructions.buildBranch({ taken: block });
  // A block that stops needed no jump before. One that is all tail needs none after.
  const needsJump = block.successors.length === 0 && group.filter(isWhole).length < 2;
  if (bytes <= (needsJump ? jump.opcode.size : 0)) return undefined;
  if (level === 'O2' && tail.length < SHORTEST_FAST_TAIL && !group.every(isWhole)) return undefined;

  const others = group.filter((member) => member !== keeper);
  const reason: FoldingReason = {
    rule: 'tails-are-equal',
    blocks: group.length,
    instructions: tail.length,
    bytes,
  };
  const subjects = [...tail.slice(-1), ...group.map((member) => member.block)];
  const merged = context.record.optionalStep({ kind: 'merge-tails', subjects, reason }, (edit) => {
    tail.forEach((instr, index) =>
      standFor(
        edit,
        instr,
        others.map((other) => other.tail[index]),
      ),
    );
    const shared = isWhole(keeper) ? block : splitOffTail(context, edit, keeper);
    for (const other of others) replaceTail(context, edit, other, shared);
    context.count('tails', others.length);
  });
  return merged
    ? (isWhole(keeper) ? others : group).map((member) => memberFor(member.block))
    : undefined;
}

function tailInstrs({ tail }: Member): Instr[] {
  const instrs: Instr[] = [];
  for (let instr = tail.at(-1); instr; instr = instr.next) instrs.push(instr);
  return instrs;
}

function splitOffTail(context: PassContext, edit: Editor, member: Member): Block {
  const { block } = member;
  const shared = edit.addBlock({ origins: [block.id] }, block.next);
  for (const instr of tailInstrs(member)) edit.move(instr, atEnd(shared));
  edit.setSuccessors(shared, block.successors, block.probabilities);
  edit.setSuccessors(block, [shared]);
  recomputeLiveIns(edit, context, shared);
  return shared;
}

function replaceTail(context: PassContext, edit: Editor, member: Member, shared: Block): void {
  for (const instr of tailInstrs(member)) edit.remove(instr);
  edit.setSuccessors(member.block, [shared]);
  writeBranches(context, edit, member.block, { taken: shared });
}
