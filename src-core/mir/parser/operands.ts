/** Reads one operand of a machine instruction. What it does not know, it keeps as text. */
import * as operands from '../../model/operand.ts';
import { RegFlag, type Operand } from '../../model/operand.ts';
import { NO_REG, physReg, type Reg } from '../../model/register.ts';
import { PTR } from '../../model/type.ts';
import { unquoteName } from '../names.ts';
import { REGISTER_KEYWORDS } from '../printer/operands.ts';
import { readDumpedMask } from './masks.ts';
import { SyntaxFault } from './pieces.ts';
import type { MachineScope } from './scope.ts';

const REGISTER_FLAGS = new Map<string, number>([
  ...REGISTER_KEYWORDS,
  ['def', RegFlag.Def],
  ['implicit', RegFlag.Implicit],
  ['implicit-def', RegFlag.Implicit | RegFlag.Def],
]);

/** A quoted or a plain name, and an offset after it. */
export const NAME = String.raw`("[^"]*"|[-\w$.]+)`;
export const OFFSET = String.raw`(?: ([-+] \d+))?`;

const REGISTER =
  /^((?:[a-z-]+\s+)*)(\$\w+|_|%[-\w$]+)(?:\.(\w+))?(?:\s*:\s*(\w+))?\s*(?:\(tied-def (\d+)\))?(?:\((.+)\))?$/;
const NOT_A_REGISTER = /^%(bb|stack|fixed-stack|const|jump-table|subreg|ir|ir-block)\./;
const TARGET_FLAGS = /^target-flags\(([^)]*)\)\s*(.*)$/;

type Form = readonly [RegExp, (match: RegExpExecArray, scope: MachineScope) => Operand];

const FORMS: readonly Form[] = [
  [/^-?\d+$/, ([digits]) => operands.imm(digits.length < 16 ? Number(digits) : BigInt(digits))],
  [/^%bb\.(\d+)(\.\S*)?$/, ([, number], scope) => operands.blockOperand(scope.block(number))],
  [
    /^%((?:fixed-)?stack\.\d+)(?:\.(\S+))?$/,
    ([, label, name], scope) => operands.frameOperand(scope.frameObject(label, name)),
  ],
  [
    new RegExp(String.raw`^%const\.(\d{1,6})${OFFSET}$`),
    ([, index, offset]) => operands.poolOperand(Number(index), '', readOffset(offset)),
  ],
  [/^%jump-table\.(\d{1,6})$/, ([, index]) => operands.jumpTableOperand(Number(index))],
  [
    new RegExp(`^@${NAME}${OFFSET}$`),
    ([, name, offset]) => operands.globalOperand(unquoteName(name), readOffset(offset)),
  ],
  [
    new RegExp(`^&${NAME}${OFFSET}$`),
    ([, name, offset]) => operands.symbolOperand(unquoteName(name), '', readOffset(offset)),
  ],
  [
    new RegExp(String.raw`^blockaddress\(@${NAME}, %ir-block\.${NAME}\)$`),
    ([, fn, block]) =>
      operands.constantOperand({
        kind: 'block-address',
        type: PTR,
        function: unquoteName(fn),
        block: unquoteName(block),
      }),
  ],
  [/^<regmask.*>$/, ([text], { target }) => operands.maskOperand(readDumpedMask(text, target))],
  [
    /^CustomRegMask\((.*)\)$/,
    ([, list]) => operands.maskOperand({ preserved: list.match(/\w+/g) ?? [] }),
  ],
  [/^[a-z]+_\w+$/, ([name]) => operands.maskOperand({ name })],
];

/** Metadata, symbols, sub-register indexes, `intpred(eq)`, `float 1.0`, `<cfi directive>`. */
const KEPT_AS_TEXT = /^(!|<|%subreg\.|distinct |[-\w]+\(.*\)|\w+ [-+\w.]+$)/;

export function readOffset(text: string | undefined): number {
  return text === undefined ? 0 : Number(text.replace(' ', '')) || 0;
}

export function readOperand(text: string, scope: MachineScope): Operand {
  let operand = scope.plainOperands.get(text);
  if (!operand) {
    operand = readRegister(text, scope) ?? readOther(text, scope);
    if (!text.includes('%')) scope.plainOperands.set(text, operand);
  }
  return operand;
}

function readRegister(text: string, scope: MachineScope): Operand | undefined {
  const match = NOT_A_REGISTER.test(text) ? null : REGISTER.exec(text);
  if (!match) return undefined;
  const [, keywords, name] = match;
  const [subReg = '', className, tie, type] = match.slice(3) as (string | undefined)[];
  let reg: Reg;
  if (name.startsWith('%')) {
    reg = scope.register(name.slice(1));
    if (className !== undefined) scope.setClass(reg, className);
    if (type !== undefined) scope.setExtra(reg, 'type', type);
  } else reg = name === '_' ? NO_REG : physReg(name.slice(1));
  const operand = operands.use(reg, readFlags(keywords), subReg);
  return tie === undefined ? operand : operand.withTie(Math.min(Number(tie), 0xffff));
}

function readFlags(keywords: string): number {
  let flags = 0;
  for (const word of keywords === '' ? [] : keywords.trim().split(/\s+/)) {
    const flag = REGISTER_FLAGS.get(word);
    if (flag === undefined) throw new SyntaxFault(`'${word}' is not a register flag`, word);
    flags |= flag;
  }
  return flags;
}

function readOther(text: string, scope: MachineScope): Operand {
  const flagged = TARGET_FLAGS.exec(text);
  const bare = flagged ? flagged[2] : text;
  for (const [pattern, build] of FORMS) {
    const match = pattern.exec(bare);
    if (match) return flagged ? build(match, scope).withModifier(flagged[1]) : build(match, scope);
  }
  if (scope.syntax === 'dump' || KEPT_AS_TEXT.test(bare)) return operands.textOperand(text);
  const message = text === '' ? 'an operand is missing' : `'${text}' is not a machine operand`;
  throw new SyntaxFault(message, text);
}
