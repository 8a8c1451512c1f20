/** What a module's variables hold when the program starts, as a part of an input. */
import type { Func } from '../../../model/func.ts';
import type { Program } from '../program.ts';
import { Stop } from '../stop.ts';
import { byteOf } from '../values.ts';
import type { Input } from './chooser.ts';

/** A larger initialiser would take longer to evaluate than the search takes. */
const MOST_BYTES = 0x1_0000;

export function initialMemory(program: Program, fn: Func): NonNullable<Input['memory']> {
  return {
    get(address): number | undefined {
      const object = program.space.symbolAt(address);
      if (!object || object.size > MOST_BYTES) return undefined;
      try {
        const cell = program.initialContents(object, fn)?.[address - object.address];
        return cell === undefined ? undefined : Math.max(0, byteOf(cell));
      } catch (error) {
        if (error instanceof Stop) return undefined;
        throw error;
      }
    },
  };
}
