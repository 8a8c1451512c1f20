/** Instructions, blocks and registers as single numbers, for sets and indexes. */
import type { BlockId } from '../../src-core/model/block.ts';
import type { InstrId } from '../../src-core/model/instr.ts';
import type { VirtReg } from '../../src-core/model/register.ts';
import type { SubjectRef } from '../../src-core/timeline/step.ts';

export { unpackSubject as subjectOfKey } from '../../src-core/timeline/step.ts';

/** Packed as `packSubject` packs. */
export type SubjectKey = number;

export const instrKey = (id: InstrId): SubjectKey => id * 3;
export const blockKey = (id: BlockId): SubjectKey => id * 3 + 1;
export const regKey = (id: VirtReg): SubjectKey => id * 3 + 2;

export function keyOf(subject: SubjectRef): SubjectKey {
  if (subject.kind === 'instr') return instrKey(subject.id);
  return subject.kind === 'block' ? blockKey(subject.id) : regKey(subject.id);
}
