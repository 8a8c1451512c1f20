/** The words for the decisions that the probe has seen LLVM make. */
import type { Explanation, Narrator, Words } from '../narrator.ts';
import { tallyText } from './dumps.ts';
import { probeAllocatorNarrator } from './probe-allocator.ts';
import {
  isMadeBy,
  type LlvmEdit,
  type LlvmPass,
  type LlvmRemark,
  type ProbeReason,
} from './probe-reasons.ts';

function blockList({ to = [] }: LlvmEdit, words: Words): string {
  return to.map((block) => words.block(block)).join(', ');
}

function moving(verb: string): (edit: LlvmEdit, words: Words) => string | undefined {
  return (edit, words) => {
    if (edit.from === undefined) return undefined;
    const from = words.block(edit.from);
    const to = blockList(edit, words);
    return `${words.subject()} is ${verb} ${from === to ? `within ${from}` : `from ${from} to ${to}`}.`;
  };
}

function twoAddress(edit: LlvmEdit, words: Words): string | undefined {
  if (edit.added !== 1) return undefined;
  if (edit.removed === 0)
    return `${words.subject()} is added, for an instruction whose result must share a register with an input.`;
  return edit.removed === 1 && isMadeBy(edit, 'convertToThreeAddress')
    ? `${words.subject(1)} is replaced by ${words.subject()}, whose result need not share a register with an input.`
    : undefined;
}

/** Undefined where a step lacks the usual shape of its kind. */
const SENTENCES: Readonly<Record<string, (edit: LlvmEdit, words: Words) => string | undefined>> = {
  coalesce: ({ joined }, words) =>
    joined
      ? `${words.reg(joined[0])} is joined with ${words.reg(joined[1])}, and the copy between them is removed.`
      : 'A copy is coalesced away.',
  remat: (_, words) => `${words.subject()} computes its value again, in place of a copy.`,
  hoist: (edit, words) =>
    moving('hoisted out of its loop,')(edit, words) ??
    (edit.removed === 1 && edit.added === 0
      ? `${words.subject()} leaves its loop, since the same value is computed before it already.`
      : undefined),
  sink: moving('sunk'),
  schedule: moving('scheduled at another place'),
  move: moving('moved'),
  cse: ({ added, removed }, words) =>
    added === 0 && removed === 1
      ? `${words.subject()} is removed, since the same value is computed already.`
      : undefined,
  pair: ({ added, removed }, words) =>
    added === 1 && removed === 2
      ? `${words.subject(1)} and ${words.subject(2)} are merged into ${words.subject()}.`
      : undefined,
  'tail-duplicate': (edit, words) =>
    words.subjects.at(0)?.kind === 'block' && edit.to?.length
      ? `The tail duplicator copies ${words.subject()}, which changes the edges of ${blockList(edit, words)}.`
      : undefined,
  'remove-block': (_, words) =>
    `${words.subject()} is removed, since nothing leads to it any more.`,
  'split-edge': (_, words) => `A critical edge is split by the new block ${words.subject()}.`,
  'move-block': (_, words) => `${words.subject()} is moved to another place in the layout.`,
  'place-block': () => 'The blocks are laid out, and their branches are made to match.',
  'merge-tails': () =>
    'Blocks that end alike are made to share one tail, or their branches are simplified.',
  prologue: () => 'The prologue is written: it saves registers and makes room for the frame.',
  epilogue: () => 'An epilogue is written: it gives up the frame and restores registers.',
  'call-frame': () => 'The markers around calls are replaced by what moves the stack, if anything.',
  'two-address': twoAddress,
  'lower-phi': () => 'A phi is replaced by copies.',
  remove: ({ removed }, words) => (removed === 1 ? `${words.subject()} is removed.` : undefined),
  insert: ({ added }, words) => (added === 1 ? `${words.subject()} is inserted.` : undefined),
  replace: ({ added, removed }, words) =>
    added === 1 && removed === 1
      ? `${words.subject(1)} is replaced by ${words.subject()}.`
      : undefined,
  rewrite: ({ changed }, words) => (changed === 1 ? `${words.subject()} is rewritten.` : undefined),
};

/** A step of these kinds that also adds or moves a block has that for its first subject. */
const OF_INSTRUCTIONS = [
  ...['remove', 'insert', 'replace', 'rewrite', 'move'],
  ...['remat', 'hoist', 'sink', 'schedule', 'cse', 'pair', 'two-address'],
];

function edit(reason: LlvmEdit, words: Words): Explanation {
  const isMisleading =
    OF_INSTRUCTIONS.includes(reason.act) && words.subjects.at(0)?.kind !== 'instr';
  const hasSentence = Object.hasOwn(SENTENCES, reason.act) && !isMisleading;
  const sentence = hasSentence ? SENTENCES[reason.act](reason, words) : undefined;
  const tally = `${reason.title} ${tallyText(reason) || 'changed the blocks or their edges'}.`;
  return sentence ? { summary: sentence, notes: [tally] } : { summary: tally };
}

function wholePass({ title, isRemainder, ...tally }: LlvmPass): Explanation {
  const what =
    tallyText(tally) || "changed the function's blocks, frame or properties, and no instruction";
  return {
    summary: `${title} ${isRemainder ? 'also ' : ''}${what}.`,
    notes: [
      isRemainder
        ? 'LLVM made these changes in inline code, which the probe cannot see. They were found when the pass ended, so they have no call stack, and may belong to its earlier steps.'
        : 'These changes were found when the pass ended, so they have no call stack.',
    ],
  };
}

function remark({ pass, name, message, place }: LlvmRemark): Explanation {
  const where = /[^/\\]+:[1-9]\d*:\d+$/.exec(place)?.[0];
  const sentence = message
    .trim()
    .replace(/\b\d\.\d{6}e[-+]\d+/g, (figure) => `${Number(figure)}`)
    .replace(/\.?$/, '.');
  return {
    summary: where ? `${where}: ${sentence}` : sentence,
    notes: [`This is LLVM's remark ${name}, which -Rpass-missed=${pass} prints.`],
  };
}

export const probeNarrator: Narrator<ProbeReason> = {
  ...probeAllocatorNarrator,
  'llvm-edit': edit,
  'llvm-pass': wholePass,
  'llvm-remark': remark,
};
