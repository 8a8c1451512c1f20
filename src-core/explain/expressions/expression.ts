/** Expressions in the manner of C, and the few ways to build one from others. */

export interface Expression {
  readonly text: string;
  /**
   * A `name` is that of a variable in a register, and `memory` names one that has an address. An
   * `operation` needs brackets inside another, and a `term` does not.
   */
  readonly form: 'name' | 'memory' | 'argument' | 'constant' | 'term' | 'operation' | 'unknown';
  /** For an address, what it is the address of. */
  readonly target?: Expression;
}

export const UNKNOWN: Expression = { text: '…', form: 'unknown' };

export function term(text: string): Expression {
  return { text, form: 'term' };
}

export function constant(value: number | bigint): Expression {
  return { text: `${value}`, form: 'constant' };
}

export function isConstant({ form, text }: Expression, value: number): boolean {
  return form === 'constant' && text === `${value}`;
}

export function bracketed({ text, form }: Expression): string {
  return form === 'operation' ? `(${text})` : text;
}

export function unary(sign: string, operand: Expression): Expression {
  return term(`${sign}${bracketed(operand)}`);
}

export function binary(left: Expression, sign: string, right: Expression): Expression {
  if (sign === '-' && isConstant(left, 0)) return unary('-', right);
  if (sign === '^' && isConstant(right, -1)) return unary('~', left);
  if (sign === '+' && right.form === 'constant' && right.text.startsWith('-'))
    return binary(left, '-', constant(-BigInt(right.text)));
  return { text: `${bracketed(left)} ${sign} ${bracketed(right)}`, form: 'operation' };
}

export function addressOf(target: Expression): Expression {
  return { ...unary('&', target), target };
}

export function loadFrom(address: Expression): Expression {
  return address.target ?? unary('*', address);
}

/** An element of an array, or of what a pointer leads to. */
export function elementAddress(base: Expression, indexes: readonly Expression[]): Expression {
  const array = bracketed(base.target ?? base);
  return addressOf(term(array + indexes.map(({ text }) => `[${text}]`).join('')));
}

/** The code has no names for fields, so an offset stays a number of bytes. */
export function byteAddress(base: Expression, offset: Expression): Expression {
  return isConstant(offset, 0) ? base : binary(unary('(char *)', base), '+', offset);
}
