/** What keeps an access from moving past other instructions. */
import type { Obstacle } from '../../../explain/targets/aarch64-load-store.ts';
import type { Instr } from '../../../model/instr.ts';
import { Trait } from '../../../model/opcode.ts';
import { touchedIn, writtenIn, type Access } from './access.ts';
import { ALIAS_CHECK } from './alias.ts';
import type { Scope } from './scope.ts';

export function memoryObstacle(
  { context }: Scope,
  access: Access,
  crossed: readonly Instr[],
): Obstacle | undefined {
  const mayAlias = context.policy(ALIAS_CHECK);
  for (const instr of crossed) {
    if (instr.is(Trait.SideEffects) && !instr.is(Trait.Unwind))
      return { kind: 'side-effects', by: instr.id };
    if (instr.is(Trait.MayLoad | Trait.MayStore) && mayAlias(context, access, instr)) {
      return { kind: 'may-alias', by: instr.id };
    }
  }
  return undefined;
}

export function registerObstacle(
  { instr }: Access,
  crossed: readonly Instr[],
): Obstacle | undefined {
  for (const operand of instr.operands) {
    const obstacle = operand.isPhysical
      ? (operand.isDef ? touchedIn : writtenIn)(crossed, operand.physReg)
      : undefined;
    if (obstacle) return obstacle;
  }
  return undefined;
}
