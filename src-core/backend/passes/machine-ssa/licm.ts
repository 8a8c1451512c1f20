/**
 * Hoists the constants and addresses that selection has built inside loops, innermost loops first.
 * A hoisted value needs a register for the whole loop, so only so many are taken. Most can be
 * rematerialised, and go back to their uses if the allocator finds no register after all.
 */
import { blockFrequencies } from '../../../analysis/block-frequency.ts';
import { loopInfo, type Loop } from '../../../analysis/loops.ts';
import type { ConstantObstacle, MachineSsaReason } from '../../../explain/passes/machine-ssa.ts';
import type { RegisterClass } from '../../../machine/register-info.ts';
import { GENERIC } from '../../../mir/opcodes.ts';
import { beforeTerminators, isPhi } from '../../../model/block.ts';
import type { Instr } from '../../../model/instr.ts';
import { Trait } from '../../../model/opcode.ts';
import type { VirtReg } from '../../../model/register.ts';
import type { Pass, PassContext } from '../pass.ts';
import { valueKey } from './effects.ts';

/** However crowded a loop is, rematerialisable values may take one in so many of their class's registers. */
const REGISTER_SHARE = 4;
/** The registers that a loop's body is taken to need for values that live only a moment. */
const TEMPORARIES = 4;

class ConstantHoister {
  /** The instructions of the loop in hand, without those of its inner loops. */
  private instrs: Instr[] = [];
  /** By register class: the values that have been put ahead of that loop, and the room for them. */
  private readonly budgets = new Map<string, { values: Set<string>; spare: number }>();

  constructor(private readonly context: PassContext) {}

  run(): void {
    const { fn, record } = this.context;
    const [loops, frequencies] = [loopInfo(fn), blockFrequencies(fn)];
    for (const loop of loops.loops.toReversed()) {
      const blocks = loop.blocks.filter((block) => loops.loopOf(block) === loop);
      blocks.sort((a, b) => frequencies[b.id] - frequencies[a.id]);
      this.instrs = blocks.flatMap((block) => block.instrs());
      this.budgets.clear();
      for (const instr of this.instrs) {
        const chain = loop.contains(instr.block) ? this.chainOf(instr, loop) : undefined;
        const why = chain && this.hoist(chain, loop);
        if (!why) continue;
        const reason: MachineSsaReason = { rule: 'machine-constant-stays', why };
        record.refuse({ kind: 'hoist', subjects: [instr], reason });
      }
    }
  }

  /** The instructions that build a constant from nothing, if this is the last of them. */
  private chainOf(last: Instr, loop: Loop): Instr[] | undefined {
    if (last.result === undefined) return undefined;
    const { fn } = this.context;
    const builds = (instr: Instr): boolean =>
      this.sourceOf(instr) !== undefined && loop.contains(instr.block);
    const users = fn.uses(last.result);
    if (users.length === 1 && builds(users[0])) return undefined;
    const source = this.sourceOf(last);
    if (source) return [source, last];
    return last.is(Trait.Rematerializable) && !last.inputs.some(({ isVirtual }) => isVirtual)
      ? [last]
      : undefined;
  }

  /** The constant that an instruction finishes, as a load from the pool finishes its page's address. */
  private sourceOf(instr: Instr): Instr | undefined {
    const { fn, target } = this.context;
    const input = soleVirtualInput(instr);
    if (input === undefined) return undefined;
    const source = fn.definition(input);
    if (!source?.is(Trait.Rematerializable) || source.block !== instr.block) return undefined;
    if (source.inputs.some(({ isVirtual }) => isVirtual) || fn.uses(input).length > 1)
      return undefined;
    return [source, instr].every((one) => valueKey(target, one) !== undefined) ? source : undefined;
  }

  private classOf(reg: VirtReg): RegisterClass | undefined {
    const { fn, target } = this.context;
    const own = target.registers.findClass(fn.register(reg).className ?? '');
    return own && target.largestLegalClass(own);
  }

  /** The registers of a class that the loop leaves free. Across a call, only callee-saved ones count. */
  private spareRegisters(loop: Loop, regClass: RegisterClass): number {
    const { fn, module, target } = this.context;
    const overlaps = (other: RegisterClass | undefined): boolean =>
      other?.members.some((reg) => target.registers.overlaps(reg, regClass.members[0])) ?? false;
    const through = new Set(loop.header.phis().map(({ operands }) => operands[0].virtReg));
    for (const instr of this.instrs) {
      if (isPhi(instr)) continue;
      for (const { isVirtual, virtReg } of instr.inputs) {
        if (isVirtual && !loop.contains(fn.definition(virtReg)?.block ?? loop.header))
          through.add(virtReg);
      }
    }
    const classes = [...through].map((reg) => this.classOf(reg));
    const competing = new Set([...new Set(classes)].filter(overlaps));
    const taken = classes.filter((one) => competing.has(one)).length;
    if (loop.children.length === 0 && !this.instrs.some((instr) => instr.is(Trait.Call)))
      return regClass.members.length - TEMPORARIES - taken;
    return (
      target.calleeSavedRegisters(fn, module).filter((reg) => regClass.contains(reg)).length -
      1 -
      taken
    );
  }

  private hoist(chain: readonly Instr[], loop: Loop): ConstantObstacle | undefined {
    const { fn, target, record, level } = this.context;
    if (level === 'Oz') return 'level';
    const instr = chain[chain.length - 1];
    const { virtReg } = instr.operands[0];
    const isCheap = chain.length === 1 && target.instructions.sizeOf(instr, fn) <= 4;
    if (isCheap && fn.uses(virtReg).every((user) => user.opcode === GENERIC.COPY || isPhi(user)))
      return 'only-copied';
    const [keys, regClass] = [chain.map((one) => valueKey(target, one)), this.classOf(virtReg)];
    if (keys.includes(undefined) || !regClass) return 'position';
    const { preheader } = loop;
    // Ahead of a conditional branch, the flags would be in use.
    if (!preheader || preheader.firstTerminator?.is(Trait.Barrier) === false) return 'preheader';
    const [inside, outside] = [instr.block, preheader].map(({ id }) => blockFrequencies(fn)[id]);
    if (inside <= outside) return 'cold';
    const bank = String(regClass.members[0]);
    const budget = this.budgets.get(bank) ?? {
      values: new Set<string>(),
      spare: this.spareRegisters(loop, regClass),
    };
    this.budgets.set(bank, budget);
    const isSimple = chain.length === 1 && loop.children.length === 0;
    const share = isSimple ? Math.floor(regClass.members.length / REGISTER_SHARE) : 0;
    const key = keys.join().replace(/%\d+/, '');
    if (!budget.values.has(key) && budget.values.size >= Math.max(share, budget.spare))
      return 'pressure';
    const reason: MachineSsaReason = { rule: 'machine-constant-hoisted', ratio: inside / outside };
    record.optionalStep({ kind: 'hoist', subjects: [instr, preheader], reason }, (edit) => {
      for (const one of chain) edit.move(one, beforeTerminators(preheader));
      budget.values.add(key);
      this.context.count('NumHoisted');
    });
    return undefined;
  }
}

function soleVirtualInput({ operands, result }: Instr): VirtReg | undefined {
  let sole: VirtReg | undefined;
  for (let at = result === undefined ? 0 : 1; at < operands.length; at++) {
    if (!operands[at].isVirtual) continue;
    if (sole !== undefined) return undefined;
    sole = operands[at].virtReg;
  }
  return sole;
}

export const machineLicm: Pass = {
  name: 'early-machinelicm',
  description: 'Hoists constants and addresses out of loops',
  input: 'machine',
  optional: true,
  statistics: { NumHoisted: 'Instructions hoisted out of loops' },
  run(context) {
    const hasWork = context.level !== 'Oz' || context.record.keepsReasons;
    if (hasWork && context.fn.has('ssa')) new ConstantHoister(context).run();
  },
};
