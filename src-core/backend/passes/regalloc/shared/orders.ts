/** The order in which the registers of each class are tried. */
import type { ReservedRegister } from '../../../../explain/allocation/shared.ts';
import type { RegisterClass } from '../../../../machine/register-info.ts';
import { physRegName, type PhysReg } from '../../../../model/register.ts';
import { shared } from '../../../../model/shared.ts';
import type { Target } from '../../../target/target.ts';
import type { PassContext } from '../../pass.ts';

export interface AllocationOrder {
  /** The target's order without the reserved registers, and with the callee-saved ones last. */
  readonly registers: readonly PhysReg[];
  /** Their names, for reasons. */
  readonly text: string;
  readonly reserved: readonly ReservedRegister[];
}

/** All that an order depends on besides the target. */
interface Conditions {
  readonly calleeSaved: readonly PhysReg[];
  readonly reserved: readonly (readonly [PhysReg, string])[];
  readonly prefersShortCode: boolean;
}

/** Nearly all the functions of a module have the same conditions. */
const knownOrders = new WeakMap<Target, Map<string, AllocationOrders>>();

export function allocationOrders({ fn, module, target, level }: PassContext): AllocationOrders {
  const conditions: Conditions = {
    calleeSaved: target.calleeSavedRegisters(fn, module),
    reserved: [...target.reservedRegisters(fn, module)],
    prefersShortCode: level === 'Os' || level === 'Oz',
  };
  let known = knownOrders.get(target);
  if (!known) knownOrders.set(target, (known = new Map<string, AllocationOrders>()));
  const key = JSON.stringify(conditions);
  let orders = known.get(key);
  if (!orders) known.set(key, (orders = new AllocationOrders(target, conditions)));
  return orders;
}

export class AllocationOrders {
  private readonly orders: (AllocationOrder | undefined)[] = [];
  private readonly calleeSaved: ReadonlySet<PhysReg>;
  private readonly reserved = new Map<PhysReg, string>();

  constructor(
    private readonly target: Target,
    private readonly conditions: Conditions,
  ) {
    const aliases = (reg: PhysReg): readonly PhysReg[] => target.registers.aliasesOf(reg);
    this.calleeSaved = new Set(conditions.calleeSaved.flatMap(aliases));
    for (const [reg, why] of conditions.reserved) {
      for (const alias of aliases(reg)) this.reserved.set(alias, why);
    }
  }

  isCalleeSaved(reg: PhysReg): boolean {
    return this.calleeSaved.has(reg);
  }

  of(regClass: RegisterClass): AllocationOrder {
    return (this.orders[regClass.id] ??= this.compute(regClass));
  }

  private compute(regClass: RegisterClass): AllocationOrder {
    const { target, conditions } = this;
    const preferred = target.allocationOrder(regClass);
    const usable = preferred.filter((reg) => !this.reserved.has(reg));
    const isLong = (reg: PhysReg): boolean =>
      conditions.prefersShortCode && target.lengthensCode?.(reg) === true;
    const cost = (reg: PhysReg): number =>
      (isLong(reg) ? 2 : 0) + (this.isCalleeSaved(reg) ? 1 : 0);
    const registers = usable.sort((a, b) => cost(a) - cost(b));
    const reserved = preferred.flatMap((reg) => {
      const why = this.reserved.get(reg);
      return why === undefined ? [] : [{ register: physRegName(reg), why }];
    });
    return { registers, text: registers.map(physRegName).join(' '), reserved: shared(reserved) };
  }
}
