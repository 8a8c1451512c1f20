/**
 * Finds which local variables may be alive at the same time, from their lifetime markers.
 *
 * A variable may be alive wherever some path leads from one of its starts without passing one of its
 * ends. That is a forward dataflow problem over sets of variables, held here as the bits of a BigInt.
 * Two variables overlap if one may be alive where the other claims its memory.
 *
 * A variable claims its memory where it starts, and at each store to it. A store matters because
 * LICM, ours and LLVM's, writes a promoted variable back after its loop even if it was never alive.
 */
import { reversePostOrder } from '../../../analysis/graph.ts';
import { argumentsOf, intrinsicName, unsignedConstant } from '../../../ir/instructions.ts';
import type { DataLayout } from '../../../ir/data-layout.ts';
import { IR } from '../../../ir/opcodes.ts';
import type { Func } from '../../../model/func.ts';
import type { Instr } from '../../../model/instr.ts';
import type { Operand } from '../../../model/operand.ts';
import { required } from '../../../support/errors.ts';

export interface Local {
  readonly alloca: Instr;
  readonly bytes: number;
  /** Its bit in a set. */
  readonly bit: bigint;
  /** The set of those that may be alive where it claims its memory. */
  rivals: bigint;
}

interface Event {
  readonly local: Local;
  readonly kind: 'start' | 'end' | 'store';
}

type Events = Map<Instr, Event[]>;

const DERIVES_POINTER = new Set([
  IR.getelementptr,
  IR.bitcast,
  IR.addrspacecast,
  IR.select,
  IR.phi,
]);

/** Those whose whole lifetime is marked, if there are two or more and no marker's variable is in doubt. */
export function markedLocals(fn: Func, layout: DataLayout): Local[] {
  const locals = new Map<Instr, Local>();
  const started = new Set<Local>();
  const events: Events = new Map();
  for (const instr of fn.instrs()) {
    const name = intrinsicName(instr);
    if (name !== 'lifetime.start' && name !== 'lifetime.end') continue;
    // Before LLVM 22, a size comes ahead of the pointer.
    const [pointer, size] = argumentsOf(instr).toReversed();
    if (pointer.constant) continue;
    const alloca = allocaBehind(fn, pointer);
    if (!alloca) return [];
    const bytes = fixedSizeOf(alloca, fn, layout);
    if (bytes === undefined) continue;
    if (size && (unsignedConstant(size) ?? 0n) < bytes) return [];
    const bit = 1n << BigInt(locals.size);
    const local = locals.get(alloca) ?? { alloca, bytes, bit, rivals: 0n };
    locals.set(alloca, local);
    const kind = name === 'lifetime.start' ? 'start' : 'end';
    if (kind === 'start') started.add(local);
    events.set(instr, [{ local, kind }]);
  }
  if (started.size < 2) return [];
  for (const local of started) noteStores(fn, local, events);
  followLifetimes(fn, events);
  return [...started];
}

function noteStores(fn: Func, local: Local, events: Events): void {
  const pointers = new Set([local.alloca.operands[0].virtReg]);
  for (const pointer of pointers) {
    for (const user of fn.uses(pointer)) {
      const [result, address] = user.operands;
      if (DERIVES_POINTER.has(user.opcode)) pointers.add(result.virtReg);
      else if (user.opcode === IR.store && address.isVirtual && address.reg === pointer)
        events.set(user, [...(events.get(user) ?? []), { local, kind: 'store' }]);
    }
  }
}

function followLifetimes(fn: Func, events: Events): void {
  const blocks = reversePostOrder(fn).map((block) => ({
    block,
    inOrder: block.instrs().flatMap((instr) => events.get(instr) ?? []),
  }));
  const aliveOut = new Array<bigint>(fn.allBlocks.length).fill(0n);
  for (let changed = true; changed;) {
    changed = false;
    for (const { block, inOrder } of blocks) {
      let alive = block.predecessors.reduce((set, { id }) => set | aliveOut[id], 0n);
      for (const { local, kind } of inOrder) {
        if (kind === 'end') alive &= ~local.bit;
        else local.rivals |= alive;
        if (kind === 'start') alive |= local.bit;
      }
      changed ||= alive !== aliveOut[block.id];
      aliveOut[block.id] = alive;
    }
  }
}

/** Through the casts that typed pointers need. */
function allocaBehind(fn: Func, pointer: Operand): Instr | undefined {
  const instr = pointer.isVirtual ? fn.definition(pointer.virtReg) : undefined;
  if (!instr || instr.opcode === IR.alloca) return instr;
  const [source, ...indexes] = instr.inputs;
  const isCast =
    instr.opcode === IR.bitcast ||
    (instr.opcode === IR.getelementptr && indexes.every((one) => unsignedConstant(one) === 0n));
  return isCast ? allocaBehind(fn, source) : undefined;
}

function fixedSizeOf(alloca: Instr, fn: Func, layout: DataLayout): number | undefined {
  const count = alloca.inputs.length > 0 ? unsignedConstant(alloca.inputs[0]) : 1n;
  if (alloca.block !== fn.entry || count === undefined) return undefined;
  return layout.sizeOf(required(alloca.detail.elementType, 'allocated type')) * Number(count);
}
