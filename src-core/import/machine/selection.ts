/** Replaces a function's IR by its first machine code, and links the two as far as dumps allow. */
import { unquoteName } from '../../mir/names.ts';
import type { Func } from '../../model/func.ts';
import type { Editor } from '../../timeline/editor.ts';
import type { Tally } from '../reshape.ts';
import type { MachineFollower } from './follower.ts';
import type { MachineOutline } from './outline.ts';

export function selectInstructions(
  edit: Editor,
  follower: MachineFollower,
  outline: MachineOutline,
): Tally {
  return follower.followSelection(edit, outline, blockOrigins(edit.fn, outline));
}

/** For each machine block, the place of the IR block that it is the first to come from, or -1. */
function blockOrigins(ir: Func, outline: MachineOutline): Int32Array {
  const places = new Map(
    ir.blocks().map(({ detail }, place) => [`${detail.name ?? detail.inputNumber}`, place]),
  );
  return Int32Array.from(outline.blocks, ({ detail }) => {
    const reference = detail.attributes?.find((each) => each.startsWith('%ir-block.'));
    const label = detail.name ?? unquoteName(reference?.slice('%ir-block.'.length) ?? '');
    const place = places.get(label) ?? -1;
    places.delete(label);
    return place;
  });
}
