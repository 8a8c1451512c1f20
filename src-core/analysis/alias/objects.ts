/** Tells what kind of object a pointer's source is, and whether its address gets out. */
import { findAttribute } from '../../ir/attributes.ts';
import { argumentsOf, calleeIndex, valueKey } from '../../ir/instructions.ts';
import { functionHeader, type Module } from '../../ir/module.ts';
import { IR } from '../../ir/opcodes.ts';
import type { Attribute } from '../../model/detail.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import type { Operand } from '../../model/operand.ts';
import type { VirtReg } from '../../model/register.ts';
import { mayCapture, resultAttribute } from './calls.ts';
import { PASS_POINTER_ON } from './pointers.ts';

export interface MemoryObject {
  readonly kind:
    | 'stack'
    /** The result of a `noalias` call, such as `malloc`. */
    | 'fresh'
    /** A `noalias` or `byval` parameter. */
    | 'exclusive'
    | 'global'
    | 'constant'
    | 'parameter'
    /** Loaded, returned or made from an integer: anything whose address has got out. */
    | 'unknown';
  /** Only this function's own pointers lead to it. */
  readonly isPrivate: boolean;
}

export function isLocal({ kind }: Pick<MemoryObject, 'kind'>): boolean {
  return kind === 'stack' || kind === 'fresh' || kind === 'exclusive';
}

/** For two objects that are not the same source. */
export function areDistinct(a: MemoryObject, b: MemoryObject): boolean {
  if (a.isPrivate || b.isPrivate) return true;
  if (a.kind === 'unknown' || b.kind === 'unknown') return false;
  return isLocal(a) || isLocal(b) || (a.kind !== 'parameter' && b.kind !== 'parameter');
}

export function parameterAttribute(
  module: Module,
  fn: Func,
  reg: VirtReg,
  name: string,
): Attribute | undefined {
  const index = fn.parameters.indexOf(reg);
  const lists = functionHeader(module, fn.name)?.signature.parameterAttributes;
  return index < 0 ? undefined : findAttribute(module, lists?.at(index), name);
}

/** Gives one object for each source, so that `===` compares them. */
export class ObjectTable {
  private readonly objects = new Map<string | number, MemoryObject>();

  constructor(
    private readonly fn: Func,
    private readonly module: Module,
  ) {}

  objectOf(source: Operand): MemoryObject {
    const key = source.constant?.kind === 'global' ? `@${source.constant.name}` : valueKey(source);
    let object = this.objects.get(key);
    if (!object) {
      const kind = this.kindOf(source);
      const local = isLocal({ kind });
      this.objects.set(key, (object = { kind, isPrivate: local && !this.escapes(source.virtReg) }));
    }
    return object;
  }

  private kindOf({ constant, virtReg }: Operand): MemoryObject['kind'] {
    const { fn, module } = this;
    if (constant) {
      const global = constant.kind === 'global' ? module.globals.get(constant.name) : undefined;
      if (global?.kind !== 'variable') return 'unknown';
      return global.constant ? 'constant' : 'global';
    }
    const instr = fn.definition(virtReg);
    if (instr?.opcode === IR.alloca) return 'stack';
    if (instr?.opcode === IR.call && resultAttribute(module, instr, 'noalias')) return 'fresh';
    if (!fn.parameters.includes(virtReg)) return 'unknown';
    const exclusive = ['noalias', 'byval'].some((name) =>
      parameterAttribute(module, fn, virtReg, name),
    );
    return exclusive ? 'exclusive' : 'parameter';
  }

  /** Whether the address is kept anywhere, at any time. */
  private escapes(root: VirtReg): boolean {
    const pointers = new Set([root]);
    for (const pointer of pointers) {
      for (const user of this.fn.uses(pointer)) {
        const { opcode, result } = user;
        const passesOn =
          PASS_POINTER_ON.has(opcode.name) || opcode === IR.phi || opcode === IR.select;
        if (passesOn && result !== undefined) pointers.add(result);
        else if (this.captures(user, pointer)) return true;
      }
    }
    return false;
  }

  private captures(user: Instr, pointer: VirtReg): boolean {
    const { opcode, operands } = user;
    const isPointer = (operand: Operand): boolean => operand.isUse && operand.reg === pointer;
    if (opcode === IR.load || opcode === IR.store) {
      return user.hasFlag('volatile') || isPointer(operands[0]);
    }
    if (opcode !== IR.call) return opcode !== IR.icmp && opcode !== IR.ret;
    const first = calleeIndex(user) + 1;
    const end = first + argumentsOf(user).length;
    return operands.some(
      (operand, at) =>
        isPointer(operand) &&
        (at < first || at >= end || mayCapture(this.module, user, at - first)),
    );
  }
}
