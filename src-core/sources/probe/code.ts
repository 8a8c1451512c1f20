/** Gathers a machine function's events, and edits the function to match them. */
import { CONSTANT_POOL } from '../../mir/tables.ts';
import type { Editor } from '../../timeline/editor.ts';
import { islandCopies } from '../dumps/machine/islands.ts';
import { BlockEffects, BlockFollower } from './blocks.ts';
import type { FunctionEvent } from './events.ts';
import { Effects, InstructionFollower } from './instructions.ts';
import { IntervalFollower } from './intervals.ts';
import type { Names } from './names.ts';
import { TableFollower, type TableSurroundings } from './tables.ts';

/** What one step did. */
export interface Changes {
  readonly instrs: Effects;
  readonly blocks: BlockEffects;
}

export class CodeFollower {
  readonly instrs: InstructionFollower;
  readonly blocks: BlockFollower;
  readonly tables: TableFollower;
  readonly intervals: IntervalFollower;

  constructor(
    readonly names: Names,
    around: TableSurroundings,
  ) {
    this.instrs = new InstructionFollower(names);
    this.blocks = new BlockFollower(names, this.instrs.order);
    this.tables = new TableFollower(names, around);
    this.intervals = new IntervalFollower(names);
  }

  /** The marks of edits and turns change nothing themselves, and are passed over. */
  take(event: FunctionEvent): void {
    switch (event[0]) {
      case 'instr':
        return this.instrs.take(event);
      case 'origin':
        return this.instrs.noteOrigin(event[1], event[2]);
      case 'place':
        return this.instrs.order.place(event[1], event[2], event[3]);
      case 'remove':
        return this.instrs.order.remove(event[1]);
      case 'order':
        return this.instrs.order.arrange(event[1], event[2]);
      case 'block':
        return this.blocks.take(event);
      case 'layout':
        return this.blocks.takeLayout(event[1]);
      case 'index':
      case 'block-index':
      case 'fixed':
      case 'interval':
      case 'home':
      case 'assign':
      case 'unassign':
        return this.intervals.take(event);
      case 'register':
      case 'registers-cleared':
      case 'object':
      case 'frame-variables':
      case 'constant':
      case 'jump-tables':
      case 'frame':
      case 'properties':
      case 'live-ins':
      case 'substitution':
      case 'target-info':
        return this.tables.take(event);
    }
  }

  /** Whether the events that have gathered come to a change of instructions, blocks or edges. */
  changesCode(): boolean {
    return this.instrs.settle() || this.blocks.hasChanges;
  }

  changesAnything(): boolean {
    const { blocks, tables, intervals } = this;
    return this.changesCode() || blocks.hasPending || tables.hasPending || intervals.hasPending;
  }

  /** Comes after `changesCode`, which is what finds the events that cancel out. */
  apply(edit: Editor, replacesNothing = false): Changes {
    const changes = { instrs: new Effects(replacesNothing), blocks: new BlockEffects() };
    this.names.scope.edit = edit;
    this.tables.begin(edit);
    this.blocks.place(edit, changes.blocks);
    this.instrs.apply(edit, changes.instrs);
    this.blocks.finish(edit, changes.blocks);
    this.tables.finish(edit);
    for (const [label, entry] of islandCopies(edit.fn.table(CONSTANT_POOL), changes.instrs.added))
      edit.set(CONSTANT_POOL, label, entry);
    this.intervals.apply(edit);
    return changes;
  }
}
