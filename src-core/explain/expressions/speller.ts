/** Spells a value that has no name as the expression that computes it, such as `p[i] + 1`. */
import type { Definition, TracedValue } from '../../analysis/variables/values.ts';
import type { Variables } from '../../analysis/variables/variables.ts';
import { CASTS, IR } from '../../ir/opcodes.ts';
import { GENERIC } from '../../mir/opcodes.ts';
import { CONSTANT_POOL } from '../../mir/tables.ts';
import { signedValue, type Constant } from '../../model/constant.ts';
import type { Operand } from '../../model/operand.ts';
import * as build from './expression.ts';
import { addressOf, bracketed, constant, term, UNKNOWN, type Expression } from './expression.ts';
import { isMachineMove, machineExpression } from './machine.ts';

const DEEPEST = 3;
/** An expression that is longer than this is spelled less deeply. */
const LONGEST = 40;
const MOST_INPUTS = 4;
/** How many values are looked through for the names that one is computed from. */
const MOST_SEARCHED = 48;
const NAME = /[\p{L}_]/u;
const POOL_LOADS = /^t2?LDRpci$/;
/** Clang names a function's own static data `f.table` or `__const.f.table`. */
const FUNCTION_PREFIX = /^(?:__const\.)?\w+\.(?=[A-Za-z_]\w*$)/;

const OPERATORS = new Map(
  Object.entries({
    '+': 'add fadd',
    '-': 'sub fsub',
    '*': 'mul fmul',
    '/': 'sdiv udiv fdiv',
    '%': 'srem urem frem',
    '<<': 'shl',
    '>>': 'lshr ashr',
    '&': 'and',
    '|': 'or',
    '^': 'xor',
    '==': 'eq oeq ueq',
    '!=': 'ne one une',
    '<': 'slt ult olt',
    '<=': 'sle ule ole',
    '>': 'sgt ugt ogt',
    '>=': 'sge uge oge',
  }).flatMap(([sign, names]) => names.split(' ').map((name) => [name, sign] as const)),
);

export class ExpressionSpeller {
  /** The values that are being spelled. A phi leads back to itself round its loop. */
  private readonly open = new Set<Definition>();

  constructor(private readonly all: Variables) {}

  briefly(value: TracedValue): Expression {
    for (let depth = DEEPEST; ; depth--) {
      const spelled = this.value(value, depth);
      if (spelled.text.length <= LONGEST || depth === 1) return spelled;
    }
  }

  /** The nearest names that a value is computed from, if its expression is cut short of them all. */
  ingredientsOf(value: TracedValue, { text, form }: Expression): string[] {
    if (form !== 'operation' || NAME.test(text)) return [];
    const names = new Set<string>();
    const reached = new Set([value]);
    for (const one of reached) {
      const name = this.value(one, 0);
      if (name !== UNKNOWN) names.add(name.text);
      else if (reached.size < MOST_SEARCHED)
        for (const { isVirtual, isDef, virtReg } of one.definition?.inputs ?? [])
          if (isVirtual && !isDef) reached.add(this.all.firstValue(virtReg));
    }
    return [...names];
  }

  private value(value: TracedValue, depth: number): Expression {
    const { reg, definition } = value;
    const [variable, pointee] = [value.variables, value.addressOf].map((set) => [...set].at(0));
    if (variable) return { text: variable.name, form: 'name' };
    if (pointee) return addressOf({ text: pointee.name, form: 'memory' });
    const parameter = reg === undefined ? -1 : this.all.fn.parameters.indexOf(reg);
    if (parameter >= 0) return { text: `argument${parameter + 1}`, form: 'argument' };
    if (!definition || depth <= 0 || this.open.has(definition)) return UNKNOWN;
    this.open.add(definition);
    const spelled = this.definition(definition, depth);
    this.open.delete(definition);
    return spelled;
  }

  private operand(operand: Operand, depth: number): Expression {
    const { constant: known, kind } = operand;
    if (operand.isVirtual) return this.value(this.all.firstValue(operand.virtReg), depth);
    if (kind === 'imm') return constant(operand.value);
    if (kind === 'global' || kind === 'symbol')
      return build.byteAddress(this.global(operand.text), constant(operand.value));
    return this.constant(known);
  }

  private constant(known: Constant | undefined): Expression {
    if (known?.kind === 'int') return constant(signedValue(known));
    if (known?.kind === 'null' || known?.kind === 'zero') return constant(0);
    return known?.kind === 'global' ? this.global(known.name) : UNKNOWN;
  }

  private global(symbol: string): Expression {
    const text = this.all.titleOf(symbol).replace(FUNCTION_PREFIX, '');
    return addressOf({ text, form: 'memory' });
  }

  private definition(definition: Definition, depth: number): Expression {
    const { opcode, inputs } = definition;
    const called = opcode === IR.call ? inputs[0].constant : undefined;
    const callee = called?.kind === 'global' ? called.name : definition.callee;
    if (callee !== undefined) return term(`${this.all.titleOf(callee)}(${UNKNOWN.text})`);
    if (POOL_LOADS.test(opcode.name) && inputs[0].kind === 'pool')
      return this.constant(this.all.fn.table(CONSTANT_POOL).get(inputs[0].value)?.constant);
    const passed = passedOn(definition);
    if (passed) return this.operand(passed, depth);
    const spell = (operand: Operand): Expression => this.operand(operand, depth - 1);
    if (opcode === IR.phi || opcode === GENERIC.PHI)
      return merge(inputs.filter(({ kind }) => kind !== 'block').map(spell));
    if (opcode.dialect !== 'ir') return machineExpression(definition, spell);
    return irExpression(definition, inputs.slice(0, MOST_INPUTS).map(spell));
  }
}

/** The input whose value an instruction gives, at most at another width or in another place. */
export function passedOn(definition: Definition): Operand | undefined {
  const { opcode, inputs } = definition;
  if (opcode === GENERIC.SUBREG_TO_REG || opcode === GENERIC.INSERT_SUBREG) return inputs.at(1);
  const isCopy = CASTS.has(opcode) || [IR.freeze, IR.part, GENERIC.COPY].includes(opcode);
  return isCopy || isMachineMove(definition) ? inputs.find(({ isDef }) => !isDef) : undefined;
}

function merge(inputs: readonly Expression[]): Expression {
  const texts = [...new Set(inputs.map(({ text }) => text))];
  if (texts.length <= 1) return inputs.at(0) ?? UNKNOWN;
  const shown = texts.length > MOST_INPUTS ? [...texts.slice(0, MOST_INPUTS), UNKNOWN.text] : texts;
  return term(`phi(${shown.join(', ')})`);
}

function irExpression({ opcode, detail }: Definition, inputs: readonly Expression[]): Expression {
  const [first = UNKNOWN, second = UNKNOWN, third = UNKNOWN] = inputs;
  const sign = OPERATORS.get(detail.predicate ?? opcode.name);
  if (sign) return build.binary(first, sign, second);
  if (opcode === IR.select) {
    const text = `${bracketed(first)} ? ${bracketed(second)} : ${bracketed(third)}`;
    return { text, form: 'operation' };
  }
  if (opcode === IR.call) return term(`${bracketed(first)}(${UNKNOWN.text})`);
  if (opcode === IR.load) return build.loadFrom(first);
  if (opcode !== IR.getelementptr || inputs.length === 1)
    return term(`${opcode.name}(${inputs.map(({ text }) => text).join(', ')})`);
  if (detail.elementType?.text === 'i8' && second.form === 'constant')
    return build.byteAddress(first, second);
  const startsInside = inputs.length > 2 && build.isConstant(second, 0);
  return build.elementAddress(first, inputs.slice(startsInside ? 2 : 1));
}
