/** Keeps a function equal to the latest dump of its machine code, by edits. */
import { INSTR_DISTANCE } from '../../../analysis/intervals/points.ts';
import { BLOCK_SLOTS, SLOT_INDEXES } from '../../../analysis/intervals/tables.ts';
import type { Machine } from '../../../machine/machine.ts';
import { readLiveIns, readSuccessors } from '../../../mir/parser/block-lines.ts';
import { readInstruction } from '../../../mir/parser/instruction.ts';
import { SyntaxFault } from '../../../mir/parser/pieces.ts';
import { propertiesOf } from '../../../mir/parser/properties.ts';
import { MachineScope } from '../../../mir/parser/scope.ts';
import { machineInstrTokens } from '../../../mir/printer/index.ts';
import { BLOCK_LIVE_INS } from '../../../mir/tables.ts';
import type { Block } from '../../../model/block.ts';
import { DUMP_BLOCK_NOTES, DUMP_PREAMBLE } from '../../../model/dump-tables.ts';
import { PASS_DUMPS, type TimelineFacts } from '../../../model/facts.ts';
import { Func, PROPERTIES } from '../../../model/func.ts';
import type { Instr, InstrContent } from '../../../model/instr.ts';
import { opaqueOpcode } from '../../../model/opcode.ts';
import { joinTokens } from '../../../model/token.ts';
import { Editor } from '../../../timeline/editor.ts';
import { detached } from '../log/sections.ts';
import { matchOutlines, type Matching } from '../matching.ts';
import * as reshape from '../reshape.ts';
import type { Follow } from '../steps.ts';
import {
  MACHINE_LIKENESSES,
  outlineMachineDump,
  readMachineTitle,
  SAME_SLOT,
  type MachineBlock,
  type MachineOutline,
} from './outline.ts';
import { PreambleReader } from './preamble.ts';
import { renumberedLines, keepsIndexes, SAME_INSTR_NUMBER, SAME_SLOT_ACCESS } from './identity.ts';

const NOTHING: MachineOutline = { preamble: [], blocks: [], keys: [], slots: [], bundled: [] };
/** Stands for a line that is not understood. */
const UNREADABLE = opaqueOpcode('UNREADABLE');
const BLOCK_TABLES = [BLOCK_LIVE_INS, BLOCK_SLOTS, DUMP_BLOCK_NOTES];

/** Reads the dump of one machine function, from `# Machine code for function` to its end. */
export function readMachineDump(
  text: string,
  target: Machine | undefined,
  facts: TimelineFacts = PASS_DUMPS,
): { fn: Func; scope: MachineScope } {
  const outline = outlineMachineDump(text);
  const edit = new Editor(new Func(readMachineTitle(outline.preamble.at(0) ?? '').name, facts));
  const follower = new MachineFollower(edit, target);
  follower.follow(edit, outline);
  return { fn: edit.fn, scope: follower.scope };
}

export class MachineFollower {
  readonly scope: MachineScope;
  outline = NOTHING;
  /** By line of `outline`. */
  instrs: readonly Instr[] = [];
  /** Set once frame lowering is known to have run. */
  hasFrame = false;
  private fault: string | undefined;
  /** Whether a block's number now stands for another block than in the dump before. */
  private isRenumbered = false;
  private blocks: readonly Block[] = [];
  private readonly preamble: PreambleReader;

  constructor(edit: Editor, target: Machine | undefined) {
    this.scope = new MachineScope(edit, target, 'dump');
    this.preamble = new PreambleReader(this.scope);
  }

  match(outline: MachineOutline, keepsSlots = false): Matching {
    const lines = renumberedLines(this.outline, outline);
    if (lines) return { lines, blocks: Int32Array.from(outline.blocks.keys()) };
    const bySlot = keepsSlots || keepsIndexes(this.outline, outline) ? [SAME_SLOT] : [];
    const [strongest, ...weaker] = MACHINE_LIKENESSES;
    const likenesses = [SAME_INSTR_NUMBER, ...bySlot, strongest, SAME_SLOT_ACCESS, ...weaker];
    return matchOutlines(this.outline, outline, likenesses);
  }

  /** Takes over the blocks of the IR, for the first machine code: `origins` has one or -1 for each. */
  followSelection(edit: Editor, outline: MachineOutline, origins: Int32Array): ReturnType<Follow> {
    this.blocks = edit.fn.blocks();
    this.instrs = edit.fn.instrs();
    const lines = new Int32Array(outline.keys.length).fill(-1);
    return this.follow(edit, outline, { lines, blocks: origins });
  }

  follow(
    edit: Editor,
    outline: MachineOutline,
    matching = this.match(outline),
  ): ReturnType<Follow> {
    const tally = { added: 0, removed: 0, changed: 0, moved: 0 };
    this.scope.edit = edit;
    const wasFaulty = this.fault !== undefined;
    this.fault = undefined;
    const blocks = this.placeBlocks(outline, matching);
    const { properties } = readMachineTitle(outline.preamble.at(0) ?? '');
    this.preamble.read(outline, this.outline !== NOTHING && !properties.includes('IsSSA'));
    reshape.setIfDifferent(edit, DUMP_PREAMBLE, 0, outline.preamble);
    const contents = this.readChangedLines(outline, matching);
    const change = { old: this.instrs, matches: matching.lines, outline, blocks, contents };
    const instrs = reshape.placeInstrs(edit, change, tally);
    this.preamble.readPool(outline, instrs);
    blocks.forEach((block, index) => {
      const old =
        wasFaulty || matching.blocks[index] < 0
          ? undefined
          : this.outline.blocks.at(matching.blocks[index]);
      this.followBlockHead(block, outline.blocks[index], old);
    });
    reshape.removeOtherBlocks(edit, this.blocks, blocks, BLOCK_TABLES);
    this.keepSpellings(outline, instrs, contents);
    setSlots(edit, outline, instrs, blocks);
    const isFramed = this.hasFrame || (!properties.includes('IsSSA') && showsFrame(instrs));
    setProperties(edit, properties, isFramed);
    [this.outline, this.blocks, this.instrs] = [outline, blocks, instrs];
    return { ...tally, fault: this.fault };
  }

  private placeBlocks(outline: MachineOutline, matching: Matching): Block[] {
    const { edit, blocks: numbers } = this.scope;
    const details = outline.blocks.map(({ detail }) => detail);
    const blocks = reshape.placeBlocks(edit, this.blocks, matching.blocks, details);
    this.isRenumbered = blocks.some(
      ({ id }, index) => (numbers.get(outline.blocks[index].number) ?? id) !== id,
    );
    numbers.clear();
    blocks.forEach(({ id }, index) => numbers.set(outline.blocks[index].number, id));
    return blocks;
  }

  private readChangedLines(
    outline: MachineOutline,
    { lines }: Matching,
  ): (InstrContent | undefined)[] {
    const { keys, bundled } = this.outline;
    return outline.keys.map((line, index) => {
      const old = lines[index];
      const isSame = old >= 0 && keys[old] === line && bundled[old] === outline.bundled[index];
      if (isSame && this.meansTheSame(line) && this.instrs[old].opcode !== UNREADABLE)
        return undefined;
      const content = this.readLine(line, outline.bundled[index]);
      const signature = old < 0 ? undefined : this.instrs[old].detail.signature;
      return signature ? { ...content, detail: { ...content.detail, signature } } : content;
    });
  }

  /** Whether text that was in the dump before still names the same blocks and fixed objects. */
  private meansTheSame(text: string): boolean {
    if (this.isRenumbered && text.includes('%bb.')) return false;
    return !(this.preamble.hasRenumberedFixed && text.includes('%fixed-stack.'));
  }

  private readLine(line: string, bundled: boolean): Required<InstrContent> {
    const standIn = { opcode: UNREADABLE, operands: [], detail: { bundled }, location: undefined };
    return this.orElse(() => readInstruction(detached(line), this.scope, bundled), standIn);
  }

  private followBlockHead(block: Block, dumped: MachineBlock, old: MachineBlock | undefined): void {
    const { edit } = this.scope;
    const { successors, liveIns, notes } = dumped;
    if (!old || successors !== old.successors || this.isRenumbered)
      this.followEdges(block, successors);
    if (!old || liveIns !== old.liveIns) {
      const names = liveIns === undefined ? undefined : this.orElse(() => readLiveIns(liveIns), []);
      reshape.setIfDifferent(edit, BLOCK_LIVE_INS, block.id, names);
    }
    reshape.setIfDifferent(edit, DUMP_BLOCK_NOTES, block.id, notes.length > 0 ? notes : undefined);
  }

  private followEdges(block: Block, list = ''): void {
    const none = { blocks: [], probabilities: undefined };
    const { blocks, probabilities } = this.orElse(() => readSuccessors(list, this.scope), none);
    const isSame =
      blocks.length === block.successors.length &&
      blocks.every((successor, at) => successor === block.successors[at]) &&
      reshape.sameData(probabilities, block.probabilities);
    if (!isSame) this.scope.edit.setSuccessors(block, blocks, probabilities);
  }

  private orElse<T>(read: () => T, standIn: T): T {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof SyntaxFault)) throw error;
      this.fault = error.message;
      return standIn;
    }
  }

  private keepSpellings(
    outline: MachineOutline,
    instrs: Instr[],
    contents: readonly unknown[],
  ): void {
    const { edit, target } = this.scope;
    const spelling = { fn: edit.fn, target, syntax: 'dump' } as const;
    instrs.forEach((instr, line) => {
      if (!contents[line]) return;
      const spelled = joinTokens(machineInstrTokens(spelling, instr));
      reshape.keepSpelling(edit, instr, spelled, outline.keys[line]);
    });
  }
}

/** A dump does not say where the last block ends, so that is put one instruction further on. */
function setSlots(edit: Editor, outline: MachineOutline, instrs: Instr[], blocks: Block[]): void {
  const slots = new Map<number, number>();
  outline.slots.forEach((slot, line) => slot !== undefined && slots.set(instrs[line].id, slot));
  reshape.setEntries(edit, SLOT_INDEXES, slots);
  const last = Math.max(outline.blocks.at(-1)?.slot ?? 0, outline.slots.findLast(Boolean) ?? 0);
  outline.blocks.forEach(({ slot }, index) => {
    const end = outline.blocks.at(index + 1)?.slot ?? last + INSTR_DISTANCE;
    const bounds = slot === undefined ? undefined : ([slot, end] as const);
    reshape.setIfDifferent(edit, BLOCK_SLOTS, blocks[index].id, bounds);
  });
}

/** For a log that leaves frame lowering out: a prologue, or an access to a slot with no frame index. */
function showsFrame(instrs: readonly Instr[]): boolean {
  return instrs.some(
    (instr) =>
      instr.hasFlag('frame-setup') ||
      instr.detail.memory?.some(({ base }) => base?.kind === 'frame'),
  );
}

function setProperties(edit: Editor, dumped: readonly string[], framed: boolean): void {
  const stated = {
    ssa: dumped.includes('IsSSA'),
    'tracks-liveness': dumped.includes('TracksLiveness'),
    framed,
  };
  reshape.setIfDifferent(edit, PROPERTIES, 0, propertiesOf(edit.fn, stated));
}
