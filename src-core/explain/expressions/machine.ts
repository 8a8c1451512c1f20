/**
 * Reads an expression off a machine instruction. LLVM's runs do not say which IR a register came from,
 * and our selector makes values that the IR lacks. Only the common opcodes of x86, Arm, AArch64 and
 * RISC-V are known, and an operand is shown only where it is the plain value that it seems to be.
 */
import { Trait } from '../../model/opcode.ts';
import type { Definition } from '../../analysis/variables/values.ts';
import { RegFlag, type Operand } from '../../model/operand.ts';
import * as build from './expression.ts';
import { binary, constant, isConstant, UNKNOWN, type Expression } from './expression.ts';

type Spell = (operand: Operand) => Expression;

const BINARY: readonly (readonly [RegExp, string])[] = [
  [/^(?:ADD(?:\d+r[ri]\d*(?:_DB)?|S?[WX]r[ris]|r[ri]|I?W?)|V?PADD[BWDQ]Y?rr)$/, '+'],
  [/^(?:SUB(?:\d+r[ri]\d*|S?[WX]r[ris]|r[ri]|W?)|V?PSUB[BWDQ]Y?rr)$/, '-'],
  [/^t2?ADDS?(?:r[ri](?:12)?|i[38]|hirr)$/, '+'],
  [/^t2?SUBS?(?:r[ri](?:12)?|i[38])$/, '-'],
  [/^(?:IMUL\d+rri?\d*|MULW?|t2?MUL|MADD[WX]rrr)$/, '*'],
  [/^(?:AND(?:\d+r[ri]\d*|[WX]r[rs]|r[ri]|I?)|t2?AND(?:r[ri])?|V?PANDY?rr)$/, '&'],
  [/^(?:OR(?:\d+r[ri]\d*|R[WX]r[rs]|Rr[ri]|I?)|t2?ORR(?:r[ri])?|V?PORY?rr)$/, '|'],
  [/^(?:XOR(?:\d+r[ri]\d*|I?)|EOR(?:[WX]r[rs]|r[ri])|t2?EOR(?:r[ri])?|V?PXORY?rr)$/, '^'],
  [/^(?:SHL\d+ri|SLLI?W?|t2?LSLr[ri]|LSLV[WX]r|V?PSLL[WDQ]Y?ri)$/, '<<'],
  [/^(?:S[AH]R\d+ri|SR[AL]I?W?|t2?[AL]SRr[ri]|[AL]SRV[WX]r|V?PSR[AL][WDQ]Y?ri)$/, '>>'],
];

const UNARY: readonly (readonly [RegExp, (input: Expression) => Expression])[] = [
  [/^INC\d+r$/, (input) => binary(input, '+', constant(1))],
  [/^DEC\d+r$/, (input) => binary(input, '-', constant(1))],
  [/^(?:NEG\d+r|tRSB)$/, (input) => build.unary('-', input)],
  [/^(?:NOT\d+r|tMVN|t2MVNr)$/, (input) => build.unary('~', input)],
];

/** These give the value of their first input, at most at another width. */
const MOVES =
  /^(?:MOV[SZ]X\d+rr\d+|MOV\d+r[ri]\d*|MOVi\d+imm|t2?MOV(?:r|i8?|i16|i32imm)|t2?[SU]XT[BH])$/;
const ZEROS = /^(?:MOV32r0|V_SET0|FsFLD0S[SD])$/;
const X86_LOADS = /^V?MOV\w*rm\d*$/;
/** Loads from a base and an offset, which counts bytes or else the size of the access. */
const LOADS_BY_BYTES = /^(?:L[BHWD]U?|FL[WD]|LDUR\w+i|(?:t2)?LDRS?[BH]?i(?:8|12))$/;
const LOADS_BY_SIZE = /^(?:LDR\w+ui|tLDR[BH]?i)$/;
/** The condition of an Arm instruction that always runs. */
const ALWAYS = 14;

export function isMachineMove({ opcode }: Definition): boolean {
  return MOVES.test(opcode.name);
}

export function machineExpression(definition: Definition, spell: Spell): Expression {
  const { opcode, inputs } = definition;
  const { name } = opcode;
  if (ZEROS.test(name)) return constant(0);
  if (/^LEA\d/.test(name)) return x86Sum(inputs, spell);
  if (X86_LOADS.test(name)) return build.loadFrom(x86Address(inputs, spell));
  const spelled = valueInputs(inputs).map(spell);
  const [first = UNKNOWN, second = UNKNOWN, third] = spelled;
  if (opcode.traits & Trait.MayLoad) return load(definition, first, second);
  const sign = BINARY.find(([names]) => names.test(name))?.[1];
  // A third input of 0 is a shift that is not made, or nothing to add.
  if (sign && (spelled.length === 2 || (spelled.length === 3 && isConstant(third, 0))))
    return binary(first, sign, second);
  return UNARY.find(([names]) => names.test(name))?.[1](first) ?? UNKNOWN;
}

/** Without the flags, and without the condition that ends an Arm instruction. */
function valueInputs(inputs: readonly Operand[]): readonly Operand[] {
  const explicit = inputs.filter((one) => !(one.isReg && (one.isDef || one.has(RegFlag.Implicit))));
  const condition = explicit.findLastIndex(
    ({ kind, value }, at) => kind === 'imm' && value === ALWAYS && isAbsent(explicit.at(at + 1)),
  );
  return condition < 0 ? explicit : explicit.slice(0, condition);
}

/** `$noreg`. */
function isAbsent(operand: Operand | undefined): boolean {
  return operand !== undefined && operand.isReg && !operand.isVirtual && !operand.isPhysical;
}

function load({ opcode, detail }: Definition, base: Expression, offset: Expression): Expression {
  const size = LOADS_BY_SIZE.test(opcode.name) ? detail.memory?.at(0)?.bytes : undefined;
  const scale = LOADS_BY_BYTES.test(opcode.name) ? 1 : size;
  if (scale === undefined || offset.form !== 'constant') return UNKNOWN;
  return build.loadFrom(build.byteAddress(base, constant(scale * Number(offset.text))));
}

/** An address on x86 is a base, a scale, an index and a displacement, of which any may be absent. */
function x86Terms([base, scale, index, offset]: readonly Operand[], spell: Spell): Expression[] {
  const isRelative = base.isPhysical && offset.kind !== 'imm';
  const scaled = (): Expression =>
    scale.value === 1 ? spell(index) : binary(spell(index), '*', constant(scale.value));
  return [
    ...(isAbsent(base) || isRelative ? [] : [spell(base)]),
    ...(isAbsent(index) ? [] : [scaled()]),
    ...(offset.kind === 'imm' && offset.value === 0 ? [] : [spell(offset)]),
  ];
}

function sum([first = constant(0), ...rest]: readonly Expression[]): Expression {
  return rest.reduce((total, one) => binary(total, '+', one), first);
}

function x86Sum(inputs: readonly Operand[], spell: Spell): Expression {
  return inputs.length < 4 ? UNKNOWN : sum(x86Terms(inputs, spell));
}

function x86Address(inputs: readonly Operand[], spell: Spell): Expression {
  if (inputs.length < 4) return UNKNOWN;
  const [base, , index, offset] = inputs;
  if (isAbsent(base) && !isAbsent(index) && offset.kind === 'global' && offset.value === 0)
    return build.elementAddress(spell(offset), [spell(index)]);
  const [first = UNKNOWN, ...rest] = x86Terms(inputs, spell);
  return build.byteAddress(first, sum(rest));
}
