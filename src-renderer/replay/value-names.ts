/**
 * What the IR's values and blocks are called at each step. Our passes rename nothing, but LLVM numbers
 * its values afresh after every pass. What is gone keeps the name that it last had.
 */
import { spellName } from '../../src-core/ir/names.ts';
import { hasName, irNaming, type Named } from '../../src-core/ir/printer/naming.ts';
import type { Naming } from '../../src-core/model/naming.ts';
import type { Timeline } from '../../src-core/timeline/timeline.ts';
import { Changes } from './name-history.ts';

export class ValueNames {
  /** Of all that is never renamed. */
  private readonly lasting: Naming;
  private readonly registers = new Changes<Named>();
  private readonly blocks = new Changes<Named>();

  /** Takes in the steps up to the one that the timeline is at. */
  constructor(timeline: Timeline) {
    const { fn, position } = timeline;
    this.lasting = irNaming(fn);
    for (let step = 1; step <= position; step++) {
      for (const edit of timeline.edits(step)) {
        if (edit.kind === 'set-block-detail')
          note(this.blocks, edit.block.id, step, edit.from, edit.to);
        else if (edit.kind === 'set-entry' && edit.table === fn.registers && edit.from && edit.to)
          note(this.registers, edit.key, step, edit.from, edit.to);
      }
    }
  }

  at(step: number): Naming {
    return {
      reg: (reg) => spell(this.registers.at(reg, step)) ?? this.lasting.reg(reg),
      block: (id) => spell(this.blocks.at(id, step)) ?? this.lasting.block(id),
    };
  }
}

function note(names: Changes<Named>, id: number, step: number, from: Named, to: Named): void {
  if (from.name === to.name && from.inputNumber === to.inputNumber) return;
  if (!names.latest(id) && hasName(from)) names.set(id, 0, from);
  if (names.latest(id) && hasName(to)) names.set(id, step, to);
}

function spell(named: Named | undefined): string | undefined {
  return named && `%${named.name ? spellName(named.name) : named.inputNumber}`;
}
