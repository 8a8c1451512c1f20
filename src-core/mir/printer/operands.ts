/** Spells the operands of a machine instruction as tokens. */
import { spellName, spellNameOrNumber } from '../../ir/names.ts';
import { printGlobalName, printTypedConstant } from '../../ir/printer/constants.ts';
import type { Constant } from '../../model/constant.ts';
import type { Instr } from '../../model/instr.ts';
import { RegFlag, type Operand, type RegisterMask } from '../../model/operand.ts';
import { physRegName } from '../../model/register.ts';
import type { Token, TokenKind } from '../../model/token.ts';
import {
  blockNumber,
  className,
  frameObjectName,
  registerName,
  withOffset,
  type Spelling,
} from './spelling.ts';

/** In the order in which LLVM prints them. */
export const REGISTER_KEYWORDS: readonly (readonly [string, number])[] = [
  ['internal', RegFlag.Internal],
  ['dead', RegFlag.Dead],
  ['killed', RegFlag.Kill],
  ['undef', RegFlag.Undef],
  ['early-clobber', RegFlag.EarlyClobber],
  ['renamable', RegFlag.Renamable],
  ['debug-use', RegFlag.Debug],
];

/** `isResult` is true left of the `=`. */
export function addOperand(
  tokens: Token[],
  spelling: Spelling,
  instr: Instr,
  operandIndex: number,
  isResult: boolean,
): void {
  const operand = instr.operands[operandIndex];
  const add = (text: string, kind: TokenKind): void => {
    if (text !== '') tokens.push({ text, kind, operandIndex });
  };
  if (!operand.isReg) {
    if (operand.modifier !== '') add(`target-flags(${operand.modifier}) `, 'keyword');
    const [text, kind] = spellPlain(spelling, operand);
    tokens.push({ text, kind, operandIndex, block: kind === 'block' ? operand.block : undefined });
    return;
  }
  add(keywordsOf(operand, isResult), 'keyword');
  if (operand.isVirtual) {
    const reg = operand.virtReg;
    tokens.push({ text: registerName(spelling.fn, reg), kind: 'register', operandIndex, reg });
  } else add(`$${physRegName(operand.physReg)}`, 'physical');
  if (operand.subReg !== '') add(`.${operand.subReg}`, 'keyword');
  if (operand.isVirtual) add(classSuffix(spelling, operand, isResult), 'type');
  if (showsTie(spelling, instr, operandIndex)) add(`(tied-def ${operand.tiedTo})`, 'keyword');
}

function keywordsOf(operand: Operand, isResult: boolean): string {
  let words = '';
  if (operand.has(RegFlag.Implicit)) words = operand.isDef ? 'implicit-def ' : 'implicit ';
  else if (operand.isDef && !isResult) words = 'def ';
  for (const [word, flag] of REGISTER_KEYWORDS) if (operand.has(flag)) words += `${word} `;
  return words;
}

function classSuffix(spelling: Spelling, operand: Operand, isResult: boolean): string {
  const { fn, syntax } = spelling;
  const reg = operand.virtReg;
  const isRepeated = !isResult && fn.definition(reg) !== undefined;
  if (syntax !== 'dump' && (isRepeated || (!operand.isDef && fn.defs(reg).length > 0))) return '';
  const name = className(spelling, reg);
  const type = fn.registers.get(reg)?.extras?.type;
  return `${name === undefined ? '' : `:${name}`}${type === undefined ? '' : `(${type})`}`;
}

/** A .mir file leaves out the ties that the opcode implies. */
function showsTie({ syntax }: Spelling, { opcode, operands }: Instr, index: number): boolean {
  const { tiedTo } = operands[index];
  return tiedTo >= 0 && (syntax === 'dump' || opcode.operands.at(index)?.tiedTo !== tiedTo);
}

function spellPlain(spelling: Spelling, operand: Operand): [string, TokenKind] {
  const { value } = operand;
  switch (operand.kind) {
    case 'imm':
      return [`${BigInt.asIntN(64, operand.wideValue)}`, 'number'];
    case 'block':
      return [`%bb.${blockNumber(spelling, operand.block)}`, 'block'];
    case 'constant':
      return [spellConstantOperand(operand.data as Constant), 'number'];
    case 'frame':
      return [frameObjectName(spelling, value), 'symbol'];
    case 'pool':
      return [withOffset(`%const.${value}`, operand.flags), 'symbol'];
    case 'jump-table':
      return [`%jump-table.${value}`, 'symbol'];
    case 'global':
      return [withOffset(printGlobalName(operand.text), value), 'symbol'];
    case 'symbol':
      return [withOffset(`&${spellName(operand.text)}`, value), 'symbol'];
    case 'regmask':
      return [spellMask(spelling, operand.mask), 'symbol'];
    default:
      return [operand.text, operand.text.startsWith('!') ? 'metadata' : 'keyword'];
  }
}

function spellConstantOperand(constant: Constant): string {
  if (constant.kind !== 'block-address') return printTypedConstant(constant);
  const block = `%ir-block.${spellNameOrNumber(constant.block)}`;
  return `blockaddress(${printGlobalName(constant.function)}, ${block})`;
}

function spellMask({ syntax }: Spelling, { name, preserved, dumped }: RegisterMask): string {
  if (dumped !== undefined && (syntax === 'dump' || !(name ?? preserved))) return dumped;
  return name ?? `CustomRegMask(${(preserved ?? []).map((reg) => `$${reg}`).join(',')})`;
}
