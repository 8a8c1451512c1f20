/** Executes the callees that the module defines, so that a function can be compared with itself after inlining. */
import { argumentTypes } from '../../../ir/instructions.ts';
import { functionHeader, isReplaceable, type Module } from '../../../ir/module.ts';
import { readFunction } from '../../../ir/parser/index.ts';
import type { Signature } from '../../../model/detail.ts';
import type { Func } from '../../../model/func.ts';
import { sameType, VOID } from '../../../model/type.ts';
import type { Observer } from '../executor.ts';
import { cannotExecute, Stop } from '../stop.ts';
import type { Cell, Value } from '../values.ts';
import type { Activation } from './activation.ts';
import { libertiesOfFunction } from './float-rules.ts';
import { IrInterpreter } from './interpreter.ts';
import type { Surroundings } from './site.ts';

/** The body to execute for a function, or undefined to leave the call as an event. */
export type CalleeBodies = (name: string) => Func | undefined;

/** Those that a module has, unless the linker may replace them. */
export function bodiesIn(module: Module): CalleeBodies {
  const bodies = new Map<string, Func | undefined>();
  return (name) => {
    const header = functionHeader(module, name);
    if (!bodies.has(name) && header?.defined && !isReplaceable(header))
      bodies.set(name, readFunction(module, name));
    return bodies.get(name);
  };
}

const DEEPEST_CALL = 300;

export class CalleeRunner {
  /** An interpreter holds one call's values, so each depth has its own. */
  private readonly interpreters = new Map<string, IrInterpreter>();
  private depth = 0;

  constructor(
    private readonly bodies: CalleeBodies,
    private readonly impliedFlags: readonly string[] | undefined,
    private readonly believesPromises?: boolean,
    private readonly watch?: (callee: Func) => Observer,
  ) {}

  /** Gives the bytes of the result, or undefined if the callee is not one to execute. */
  run(
    { program, leavesOpen }: Pick<Surroundings, 'program' | 'leavesOpen'>,
    address: number,
    signature: Signature,
    inputs: readonly Value[],
    caller: Activation,
  ): readonly Cell[] | undefined {
    const callee = program.callees.at(address);
    const name = program.space.symbolAt(address)?.name ?? '';
    const fn = callee.helper ? undefined : this.bodies(name);
    if (!fn) return undefined;
    if (callee.declared?.type.variadic) cannotExecute(`the variadic @${name}`);
    if (!takes(fn, signature)) cannotExecute(`@${name}, whose parameters have changed,`);
    if (this.depth >= DEEPEST_CALL) throw new Stop('out-of-fuel', 'it was still making calls');
    const { world } = caller;
    const contract = program.callees.contract(callee, signature);
    const cells = contract.parameters.map(({ type, attributes }, at) => {
      world.require(program.promises.ofAttributes(attributes), inputs[at], type);
      return caller.inputBytes?.[at] ?? program.codec.encode(inputs[at], type);
    });
    const key = `${this.depth} ${name}`;
    let interpreter = this.interpreters.get(key);
    if (!interpreter) {
      const liberties = libertiesOfFunction(program.module, name, this.impliedFlags);
      const rules = {
        leavesOpen,
        liberties,
        variadics: undefined,
        asProcess: false,
        selector: 0n,
        callees: this,
        believesPromises: this.believesPromises,
      };
      this.interpreters.set(key, (interpreter = new IrInterpreter(program, fn, signature, rules)));
    }
    const [call, activation] = [world.instr, caller.nested()];
    this.depth++;
    try {
      const result = interpreter.runIn(activation, contract, cells, this.watch?.(fn));
      const type = signature.type.result;
      const promises = program.promises.ofResult(call, contract.resultAttributes);
      if (type !== VOID) world.require(promises, program.codec.decode(result, type), type);
      return result;
    } finally {
      this.depth--;
      world.instr = call;
      activation.end();
    }
  }
}

/** C calls a function that has no prototype as if it were variadic. */
function takes(fn: Func, signature: Signature): boolean {
  return hasType(fn, { ...signature.type, parameters: argumentTypes(signature) });
}

/** Whether a state of IR takes and gives what a type says. */
export function hasType(fn: Func, type: Signature['type']): boolean {
  const returns = fn.blocks().flatMap(({ last }) => (last?.opcode.name === 'ret' ? last : []));
  return (
    type.parameters.length === fn.parameters.length &&
    fn.parameters.every((reg, at) =>
      sameType(fn.register(reg).type ?? VOID, type.parameters[at]),
    ) &&
    returns.every(({ operands }) =>
      sameType(operands[0] ? fn.typeOf(operands[0]) : VOID, type.result),
    )
  );
}
