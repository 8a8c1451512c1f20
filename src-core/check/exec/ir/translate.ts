/** Finds the action for an instruction of IR, and the operands that it acts on. */
import {
  argumentsOf,
  calleeIndex,
  calleeName,
  calleeOf,
  intrinsicName,
} from '../../../ir/instructions.ts';
import type { Instr } from '../../../model/instr.ts';
import type { Operand } from '../../../model/operand.ts';
import { scalarType, VOID } from '../../../model/type.ts';
import { formatOf } from '../floats.ts';
import { cannotExecute } from '../stop.ts';
import { checkInstruction, checkType } from '../vocabulary/check.ts';
import { call, INSTRUCTION_ACTIONS, INTRINSIC_ACTIONS } from './actions.ts';
import { targetIntrinsic } from './atomics.ts';
import { libertiesOf, poisonOf, resultUnder } from './float-rules.ts';
import { inlineAssembly } from './inline-assembly.ts';
import { intrinsicFor } from './intrinsics.ts';
import { withOpenNaNs } from './open-nans.ts';
import { onBits, operationFor } from './operations.ts';
import { withPartialValues } from './partial-values.ts';
import { predicatedIntrinsic } from './predicated.ts';
import { isOpen, REAL_INTRINSICS } from './reals.ts';
import { constrained, inDefaultMode, ROUNDING_ACTIONS } from './rounding.ts';
import { nothing, type Action, type Site, type Surroundings } from './site.ts';
import { VECTOR_INTRINSICS } from './vectors.ts';

export interface Translation {
  readonly act: Action;
  readonly inputs: readonly Operand[];
}

/** The interpreter itself follows these. */
const TERMINATORS = ['ret', 'br', 'switch', 'indirectbr', 'unreachable'];
const CONSTRAINED = 'experimental.constrained.';

export function translate(instr: Instr, around: Surroundings): Translation {
  if (around.leavesOpen) checkInstruction(around.program.module, instr);
  const { name } = instr.opcode;
  if (TERMINATORS.includes(name)) return { act: nothing(), inputs: [] };
  if (['call', 'invoke', 'callbr'].includes(name)) return translateCall(instr, around);
  // The interpreter has given a phi its value already, which only its flags can change.
  const inputs = name === 'phi' ? [instr.operands[0]] : instr.inputs;
  if (inputs.some(({ kind }) => kind === 'block')) cannotExecute(name);
  const site = siteOf(instr, around, name, inputs);
  const action = INSTRUCTION_ACTIONS[name]?.(site);
  if (action) return { act: action, inputs };
  const operation: Action = name === 'phi' ? ([value]) => value : operationFor(site);
  const act = withOpenNaNs(site, withLiberties(site, withPartialValues(site, operation)));
  return { act: inDefaultMode(site, act), inputs };
}

function translateCall(instr: Instr, around: Surroundings): Translation {
  const [given, callee] = [argumentsOf(instr), calleeOf(instr)];
  const intrinsic = intrinsicName(instr);
  if (intrinsic?.startsWith(CONSTRAINED))
    return translateConstrained(instr, around, intrinsic.slice(CONSTRAINED.length));
  const site = siteOf(instr, around, intrinsic ?? instr.opcode.name, given);
  if (callee.constant?.kind === 'asm')
    return { act: inlineAssembly(site, callee.constant), inputs: given };
  if (intrinsic === undefined) {
    const computes = callsHelper(site);
    const act = withLiberties(site, call(site), computes);
    return { act: computes ? withOpenNaNs(site, act) : act, inputs: [...given, callee] };
  }
  const act = withOpenNaNs(site, intrinsicAction(site) ?? cannotExecute(`llvm.${intrinsic}`));
  // The operands of any bundles follow the arguments.
  return { act: inDefaultMode(site, act), inputs: instr.operands.slice(calleeIndex(instr) + 1) };
}

function intrinsicAction(site: Site): Action | undefined {
  const { name, program } = site;
  if (name === 'callbr.landingpad') return ([outputs]) => outputs;
  const ofTarget = program.target?.intrinsics.get(name);
  if (ofTarget) return targetIntrinsic(site, ofTarget);
  const settled = name.replace(/^experimental\./, '');
  const action = (
    INTRINSIC_ACTIONS[name] ??
    ROUNDING_ACTIONS[name] ??
    VECTOR_INTRINSICS[settled]
  )?.(site);
  if (action) return action;
  if (mayBecomeEvent(site)) return undefined;
  const isApproximate = name in REAL_INTRINSICS && REAL_INTRINSICS[name].isApproximate;
  const computation = settled.startsWith('vp.')
    ? predicatedIntrinsic(site, settled.slice('vp.'.length))
    : isApproximate
      ? approximation(site)
      : intrinsicFor(site);
  return computation && withLiberties(site, computation);
}

/**
 * Beyond `double`, these become calls of functions that are no helpers. Such a call stops a run of LLVM's code if the
 * module lacks the function, but otherwise it would pass for an event that step 0 does not have.
 */
function mayBecomeEvent({ name, program, inputs }: Site): boolean {
  const callee = /^(?:vp\.)?(ll?round|ll?rint|ldexp|frexp|modf)$/.exec(name)?.[1];
  if (!callee || program.layout.bitsOf(scalarType(inputs[0])) <= 64) return false;
  const isDeclared = (suffix: string): boolean => program.module.globals.has(`${callee}${suffix}`);
  return !program.foreign || ['l', 'f128'].some(isDeclared);
}

/** It is the ordinary operation. Its last arguments are text: a predicate, a rounding mode. */
function translateConstrained(instr: Instr, around: Surroundings, name: string): Translation {
  const inputs = argumentsOf(instr).filter(({ kind }) => kind !== 'text');
  const texts = argumentsOf(instr)
    .slice(inputs.length)
    .map(({ text }) => text.replace(/[!"]/g, ''));
  const rounding = texts.find((text) => text.startsWith('round.'));
  const site = {
    ...siteOf(instr, around, name === 'fcmps' ? 'fcmp' : name, inputs),
    detail: { ...instr.detail, predicate: texts[0] },
  };
  const nearest = intrinsicAction(site) ?? withLiberties(site, operationFor(site));
  return { act: constrained(site, rounding, nearest), inputs };
}

function siteOf(instr: Instr, around: Surroundings, name: string, given: readonly Operand[]): Site {
  const { fn, program, leavesOpen, liberties, variadics, asProcess, selector, callees } = around;
  const { believesPromises, strictness } = around;
  const result = instr.result === undefined ? VOID : fn.typeOf(instr.operands[0]);
  const inputs = given.map((operand) => (operand.kind === 'text' ? VOID : fn.typeOf(operand)));
  [result, ...inputs].forEach(checkType);
  const [{ codec }, { detail }] = [program, instr];
  return {
    program,
    fn,
    leavesOpen,
    liberties,
    variadics,
    asProcess,
    selector,
    callees,
    believesPromises,
    strictness,
    instr,
    name,
    codec,
    detail,
    result,
    inputs,
  };
}

function callsHelper({ instr, program: { callees, space } }: Site): boolean {
  const name = calleeName(instr);
  return name !== undefined && callees.at(space.symbol(name).object.address).helper !== undefined;
}

function withLiberties(site: Site, action: Action, computes = true): Action {
  const adjust = site.leavesOpen
    ? resultUnder(libertiesOf(site), site, computes)
    : site.strictness && resultUnder(poisonOf(site), { ...site, leavesOpen: true }, computes);
  return adjust ? (inputs, activation) => adjust(action(inputs, activation), inputs) : action;
}

/** An intrinsic for a function of `libm`, whose last place the world decides. */
function approximation(site: Site): Action {
  const [operation, format] = [REAL_INTRINSICS[site.name], formatOf(scalarType(site.result))];
  return (values, { world }) =>
    onBits(site, (inputs) => {
      const result = operation.compute(format, inputs);
      if (site.leavesOpen && isOpen(operation, format, inputs, result)) return undefined;
      return world.approximate(site.name, format, inputs, result);
    })(values);
}
