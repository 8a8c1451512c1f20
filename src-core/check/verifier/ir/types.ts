/** The typing rule of each IR instruction. */
import { argumentTypes } from '../../../ir/instructions.ts';
import type { Module } from '../../../ir/module.ts';
import { CASTS, FLOAT_BINARY, INTEGER_BINARY } from '../../../ir/opcodes.ts';
import type { Func } from '../../../model/func.ts';
import type { Instr } from '../../../model/instr.ts';
import { I1, sameType, scalarType, VOID, type Type } from '../../../model/type.ts';

export interface TypeContext {
  readonly fn: Func;
  readonly namedTypes: Module['namedTypes'];
  readonly returned: Type | undefined;
}

/** An instruction with its types. Blocks and metadata count as `void`, as does a missing result. */
interface Typed {
  readonly instr: Instr;
  readonly result: Type;
  readonly inputs: readonly Type[];
  readonly context: TypeContext;
}

/** Returns what is wrong, or something false. */
type Rule = (typed: Typed) => string | false | undefined;

export function typeComplaint(instr: Instr, context: TypeContext): string | undefined {
  const { operands } = instr;
  const first = instr.result === undefined ? 0 : 1;
  const types = new Array<Type>(operands.length - first);
  let result: Type = VOID;
  for (let at = 0; at < operands.length; at++) {
    const { isVirtual, value, constant, kind } = operands[at];
    const type = isVirtual ? context.fn.registers.get(value)?.type : constant?.type;
    if (!type && kind !== 'block' && kind !== 'text') return 'an operand has no type';
    if (at < first) result = type ?? VOID;
    else types[at - first] = type ?? VOID;
  }
  const row = RULES.get(instr.opcode.name);
  if (!row) return undefined;
  const [least, most, rule] = row;
  if (types.length < least || types.length > most) return `it cannot have ${types.length} operands`;
  return rule({ instr, result, inputs: types, context }) || undefined;
}

function differs(found: Type, wanted: Type, what: string): string | false {
  return !sameType(found, wanted) && `${what} is ${found.text}, and should be ${wanted.text}`;
}

const KIND_NAMES = { int: 'an integer', float: 'floating-point', pointer: 'a pointer' };

function isNot(type: Type, kind: keyof typeof KIND_NAMES, what: string): string | false {
  return type.kind !== kind && `${what} is ${type.text}, and should be ${KIND_NAMES[kind]}`;
}

function lanes(type: Type): number {
  return type.kind === 'vector' ? type.count : 0;
}

function resolve(type: Type, { namedTypes }: TypeContext): Type {
  return (type.kind === 'named' && namedTypes.get(type.text)) || type;
}

function unsized(type: Type | undefined, context: TypeContext): string | false {
  const kind = type && resolve(type, context).kind;
  const sized = kind && kind !== 'named' && kind !== 'void' && kind !== 'function';
  return !sized && `${type?.text ?? 'its element type'} has no size`;
}

function arithmetic(kind: 'int' | 'float'): Rule {
  return ({ result, inputs }) =>
    isNot(scalarType(result), kind, 'the result') || allLike(inputs, result);
}

function allLike(inputs: readonly Type[], wanted: Type): string | false {
  const odd = inputs.find((type) => !sameType(type, wanted));
  return !!odd && differs(odd, wanted, 'an operand');
}

const comparison: Rule = ({ instr, result, inputs: [left, right] }) => {
  const scalar = scalarType(left);
  const kind =
    instr.opcode.name === 'fcmp' ? 'float' : scalar.kind === 'pointer' ? 'pointer' : 'int';
  return (
    isNot(scalar, kind, 'the first operand') ||
    differs(right, left, 'the second operand') ||
    differs(scalarType(result), I1, 'the result') ||
    (lanes(result) !== lanes(left) && 'the result has the wrong number of lanes') ||
    (!instr.detail.predicate && 'it has no predicate')
  );
};

/** The kinds that a cast goes from and to, and the sign of its change in width, where that is fixed. */
const CAST_KINDS: Readonly<Record<string, readonly [string, string, number?]>> = {
  trunc: ['int', 'int', -1],
  zext: ['int', 'int', 1],
  sext: ['int', 'int', 1],
  fptrunc: ['float', 'float', -1],
  fpext: ['float', 'float', 1],
  fptoui: ['float', 'int'],
  fptosi: ['float', 'int'],
  uitofp: ['int', 'float'],
  sitofp: ['int', 'float'],
  ptrtoint: ['pointer', 'int'],
  ptrtoaddr: ['pointer', 'int'],
  inttoptr: ['int', 'pointer'],
  addrspacecast: ['pointer', 'pointer'],
};

function bitsOf(type: Type): number {
  if (type.kind === 'vector') return type.count * bitsOf(type.element);
  return 'bits' in type ? type.bits : NaN;
}

function canCast(name: string, from: Type, to: Type): boolean {
  const [source, target] = [scalarType(from), scalarType(to)];
  if (name === 'bitcast') {
    if (source.kind === 'pointer')
      return sameType(source, target) && (lanes(from) || 1) === (lanes(to) || 1);
    return bitsOf(from) === bitsOf(to) || from.kind === 'other' || to.kind === 'other';
  }
  const [fromKind, toKind, growth] = CAST_KINDS[name];
  if (source.kind !== fromKind || target.kind !== toKind || lanes(from) !== lanes(to)) return false;
  return growth === undefined || Math.sign(bitsOf(target) - bitsOf(source)) === growth;
}

const cast: Rule = ({ instr, result, inputs: [from] }) =>
  !canCast(instr.opcode.name, from, result) && `it cannot turn ${from.text} into ${result.text}`;

/** The member at an index. Only an array or a vector can do without knowing the index. */
function memberOf(
  aggregate: Type,
  index: number | undefined,
  context: TypeContext,
): Type | undefined {
  const body = resolve(aggregate, context);
  if (body.kind === 'struct') return index === undefined ? undefined : body.members.at(index);
  return body.kind === 'array' || body.kind === 'vector' ? body.element : undefined;
}

function constantIndex({ constant }: Instr['operands'][number]): number | undefined {
  if (constant?.kind === 'zero') return 0;
  const lane = constant?.kind === 'aggregate' ? constant.elements[0] : constant;
  const scalar = lane?.kind === 'splat' ? lane.element : lane;
  return scalar?.kind === 'int' ? Number(scalar.value) : undefined;
}

const elementPointer: Rule = ({ instr, result, inputs, context }) => {
  let type = instr.detail.elementType;
  const complaint =
    isNot(scalarType(inputs[0]), 'pointer', 'the base') ||
    isNot(scalarType(result), 'pointer', 'the result') ||
    (inputs.length > 1 && unsized(type, context));
  if (complaint) return complaint;
  for (let at = 1; at < inputs.length; at++) {
    if (scalarType(inputs[at]).kind !== 'int') return isNot(inputs[at], 'int', 'an index');
    if (at === 1 || !type) continue;
    const member = memberOf(type, constantIndex(instr.operands[at + 1]), context);
    if (!member) return `index ${at} names no member of ${type.text}`;
    type = member;
  }
  return false;
};

function wrongMember({ instr, inputs, context }: Typed, found: Type): string | false {
  let type: Type | undefined = inputs[0];
  for (const index of instr.detail.indexes ?? []) type &&= memberOf(type, index, context);
  return type ? differs(found, type, 'the member') : `${inputs[0].text} has no such member`;
}

function access(
  { instr, context }: Typed,
  pointer: Type,
  value: Type,
  barred?: string,
): string | false {
  const { ordering } = instr.detail;
  return (
    isNot(pointer, 'pointer', 'the address') ||
    unsized(value, context) ||
    (!!barred && (ordering === barred || ordering === 'acq_rel') && `it cannot be ${ordering}`)
  );
}

const call: Rule = ({ instr, result, inputs }) => {
  const { signature, bundles } = instr.detail;
  if (!signature) return 'it has no signature';
  const wanted = argumentTypes(signature);
  const extra = inputs.length - 1 - wanted.length;
  if (extra < 0 || (extra > 0 && !bundles && instr.opcode.name === 'call')) {
    return `it has ${inputs.length - 1} arguments, and should have ${wanted.length}`;
  }
  const at = wanted.findIndex(
    (type, index) => type.text !== 'metadata' && !sameType(type, inputs[index + 1]),
  );
  return (
    isNot(inputs[0], 'pointer', 'the callee') ||
    (at >= 0 && differs(inputs[at + 1], wanted[at], `argument ${at + 1}`)) ||
    (instr.result !== undefined && differs(result, signature.type.result, 'the result'))
  );
};

const switchRule: Rule = ({ instr, inputs }) => {
  const seen = new Set<bigint>();
  for (let at = 2; at < inputs.length; at += 2) {
    const { constant } = instr.operands[at];
    if (constant?.kind !== 'int') return 'a case is not an integer constant';
    if (constant.type !== inputs[0]) return differs(constant.type, inputs[0], 'a case');
    if (seen.has(constant.value)) return `it has the case ${constant.value} twice`;
    seen.add(constant.value);
  }
  return isNot(inputs[0], 'int', 'the value') || (inputs.length % 2 === 1 && 'a case has no block');
};

const phi: Rule = ({ result, inputs }) =>
  inputs.length % 2 === 1
    ? 'a value has no block'
    : allLike(
        inputs.filter((_, index) => index % 2 === 0),
        result,
      );

/** The least and the most inputs, and the rule. */
type Row = readonly [number, number, Rule];

const RULES = new Map<string, Row>([
  ...[...INTEGER_BINARY].map(({ name }): [string, Row] => [name, [2, 2, arithmetic('int')]]),
  ...[...FLOAT_BINARY].map(({ name }): [string, Row] => [name, [2, 2, arithmetic('float')]]),
  ...[...CASTS].map(({ name }): [string, Row] => [name, [1, 1, cast]]),
  ...Object.entries<Row>({
    fneg: [1, 1, arithmetic('float')],
    freeze: [1, 1, ({ result, inputs }) => allLike(inputs, result)],
    icmp: [2, 2, comparison],
    fcmp: [2, 2, comparison],
    phi: [0, Infinity, phi],
    select: [
      3,
      3,
      ({ result, inputs: [condition, ...values] }) =>
        differs(
          lanes(condition) === lanes(result) ? scalarType(condition) : condition,
          I1,
          'the condition',
        ) || allLike(values, result),
    ],
    alloca: [
      0,
      1,
      ({ instr, result, inputs, context }) =>
        isNot(result, 'pointer', 'the result') ||
        unsized(instr.detail.elementType, context) ||
        (inputs.length > 0 && isNot(inputs[0], 'int', 'the count')),
    ],
    load: [1, 1, (typed) => access(typed, typed.inputs[0], typed.result, 'release')],
    store: [2, 2, (typed) => access(typed, typed.inputs[1], typed.inputs[0], 'acquire')],
    atomicrmw: [
      2,
      2,
      (typed) =>
        access(typed, typed.inputs[0], typed.inputs[1]) ||
        differs(typed.result, typed.inputs[1], 'the result'),
    ],
    cmpxchg: [
      3,
      3,
      (typed) =>
        access(typed, typed.inputs[0], typed.inputs[1]) ||
        differs(typed.inputs[2], typed.inputs[1], 'the new value'),
    ],
    getelementptr: [1, Infinity, elementPointer],
    extractvalue: [1, 1, (typed) => wrongMember(typed, typed.result)],
    insertvalue: [
      2,
      2,
      (typed) =>
        wrongMember(typed, typed.inputs[1]) || differs(typed.result, typed.inputs[0], 'the result'),
    ],
    extractelement: [
      2,
      2,
      ({ result, inputs: [vector, index] }) =>
        differs(result, scalarType(vector), 'the result') || isNot(index, 'int', 'the index'),
    ],
    insertelement: [
      3,
      3,
      ({ result, inputs: [vector, element, index] }) =>
        differs(element, scalarType(vector), 'the element') ||
        differs(result, vector, 'the result') ||
        isNot(index, 'int', 'the index'),
    ],
    shufflevector: [
      3,
      3,
      ({ instr, inputs: [first, second, mask] }) =>
        differs(second, first, 'the second vector') ||
        ((!instr.operands[3].constant || scalarType(mask).text !== 'i32') &&
          'the mask must be a constant vector of i32'),
    ],
    call: [1, Infinity, call],
    invoke: [3, Infinity, call],
    callbr: [2, Infinity, call],
    va_arg: [1, 1, ({ inputs }) => isNot(inputs[0], 'pointer', 'the list')],
    ret: [
      0,
      1,
      ({ inputs, context: { returned } }) =>
        returned && differs(inputs.at(0) ?? VOID, returned, 'the returned value'),
    ],
    br: [1, 3, ({ inputs }) => inputs.length > 1 && differs(inputs[0], I1, 'the condition')],
    switch: [2, Infinity, switchRule],
    indirectbr: [1, Infinity, ({ inputs }) => isNot(inputs[0], 'pointer', 'the address')],
  }),
]);
