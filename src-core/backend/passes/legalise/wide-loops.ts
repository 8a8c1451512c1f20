/**
 * Products, quotients and shifts of very wide integers. The operands are stored in arrays of words
 * in the frame, a loop of fixed size works on those, and the result is loaded again. So the code
 * grows only in proportion to the width.
 */
import { arrayType, I1, intType, type IntType } from '../../../model/type.ts';
import { exactLog2 } from '../../../support/bits.ts';
import type { Builder } from './builder.ts';
import { buildLoop } from './control.ts';
import { fillBlock } from './memory-blocks.ts';
import { indexPointer, load, store } from './memory.ts';
import { composite, type Value } from './values.ts';

/** An array of words in memory. */
class Words {
  private readonly word: IntType;

  constructor(
    private readonly builder: Builder,
    private readonly start: Value,
  ) {
    this.word = builder.shapes.word;
  }

  static scratch(builder: Builder, role: string, length: number): Words {
    return new Words(builder, builder.scratch(role, arrayType(length, builder.shapes.word)));
  }

  from(index: Value | number): Words {
    const { builder, word } = this;
    const offset = typeof index === 'number' ? builder.int(word, index) : index;
    return new Words(builder, indexPointer(builder, this.start, word, offset));
  }

  get(index: Value | number): Value {
    return load(this.builder, this.word, this.from(index).start, {});
  }

  set(index: Value | number, value: Value): void {
    store(this.builder, value, this.from(index).start, {});
  }

  read(count: number): Value[] {
    return Array.from({ length: count }, (_, index) => this.get(index));
  }

  write(words: readonly Value[]): this {
    words.forEach((word, index) => this.set(index, word));
    return this;
  }

  /** `word` is all zeros or all ones. */
  fill(count: number, word: Value): this {
    const { builder } = this;
    const bytes = this.word.bits / 8;
    const block = { pointer: this.start, access: { alignment: bytes } };
    fillBlock(
      builder,
      'memset',
      block,
      builder.resize(word, intType(8)),
      builder.int(this.word, count * bytes),
    );
    return this;
  }
}

/** Runs `body` for each index below `count`, which is not 0, and hands it the last carry. */
function forEachWord(
  builder: Builder,
  count: Value | number,
  body: (index: Value, carry: Value) => Value,
): Value {
  const zero = builder.int(builder.shapes.word, 0);
  return buildLoop(builder, [zero, zero], ([index, carry]) => {
    const carried = body(index, carry);
    const following = builder.binary('add', index, 1);
    return { next: [following, carried], repeats: builder.compare('ne', following, count) };
  })[1];
}

/** Adds `words × factor` to `total`, or subtracts it. Gives what is carried or borrowed at the top. */
function accumulate(
  builder: Builder,
  operation: 'add' | 'sub',
  [total, words]: readonly Words[],
  factor: Value,
  count: Value | number,
): Value {
  const { word } = builder.shapes;
  const doubled = (value: Value): Value => builder.resize(value, intType(2 * word.bits));
  return forEachWord(builder, count, (index, carry) => {
    const product = builder.binary('mul', doubled(words.get(index)), doubled(factor));
    const change = builder.binary('add', product, doubled(carry));
    const [low, high] = builder.binary(operation, doubled(total.get(index)), change).parts;
    total.set(index, low);
    return operation === 'add' ? high : builder.binary('sub', builder.int(word, 0), high);
  });
}

export function multiplyInLoop(
  builder: Builder,
  a: readonly Value[],
  b: readonly Value[],
): Value[] {
  const count = a.length;
  const [zero, all] = [0, count].map((number) => builder.int(builder.shapes.word, number));
  const left = Words.scratch(builder, 'left', count).write(a);
  const right = Words.scratch(builder, 'right', count).write(b);
  const total = Words.scratch(builder, 'result', count).fill(count, zero);
  forEachWord(builder, count, (row) => {
    accumulate(
      builder,
      'add',
      [total.from(row), left],
      right.get(row),
      builder.binary('sub', all, row),
    );
    return zero;
  });
  return total.read(count);
}

export function shiftInLoop(
  builder: Builder,
  operation: string,
  words: readonly Value[],
  amount: Value,
): Value[] {
  const count = words.length;
  const padded = Words.scratch(builder, 'padded', 2 * count);
  const result = Words.scratch(builder, 'result', count);
  const isLeft = operation === 'shl';
  const fill =
    operation === 'ashr'
      ? builder.binary('ashr', words[count - 1], builder.shapes.word.bits - 1)
      : builder.int(amount.type, 0);
  padded.from(isLeft ? count : 0).write(words);
  padded.from(isLeft ? 0 : count).fill(count, fill);
  shiftWindow(builder, isLeft, [result, padded], count, amount);
  return result.read(count);
}

/** `padded` is twice as long as the result: the value, and on one side what is shifted in. */
function shiftWindow(
  builder: Builder,
  isLeft: boolean,
  [result, padded]: readonly Words[],
  count: number,
  amount: Value,
): void {
  const { word } = builder.shapes;
  const last = builder.int(word, count - 1);
  // Too long a shift is poison, but must not read outside the array.
  const whole = builder.intrinsic('umin', word, [
    builder.binary('lshr', amount, exactLog2(word.bits)),
    last,
  ]);
  const window = padded.from(isLeft ? builder.binary('sub', last, whole) : whole);
  forEachWord(builder, count, (index, unused) => {
    const [low, high] = window.from(index).read(2);
    result.set(index, builder.intrinsic(isLeft ? 'fshl' : 'fshr', word, [high, low, amount]));
    return unused;
  });
}

/**
 * Unsigned long division, a word of the quotient at a time (Knuth's algorithm D). Both operands are
 * first shifted until the divisor's top bit is set. A guess from the top words alone is then never
 * too small, and at most 2 too large, which adding the divisor back corrects.
 */
export function divideInLoop(builder: Builder, operation: string, a: Value, b: Value): Value {
  const { word } = builder.shapes;
  const count = a.parts.length;
  const zero = builder.int(word, 0);
  const shift = builder.resize(builder.intrinsic('ctlz', b.type, [b, builder.int(I1, 0)]), word);
  const padded = Words.scratch(builder, 'dividend', 4 * count).fill(4 * count, zero);
  const divisor = Words.scratch(builder, 'right', count);
  const rest = Words.scratch(builder, 'padded', 2 * count);
  const result = Words.scratch(builder, 'result', count);
  padded.from(2 * count).write(b.parts);
  shiftWindow(builder, true, [divisor, padded.from(count)], count, shift);
  padded.from(2 * count).write(a.parts);
  shiftWindow(builder, true, [rest, padded], 2 * count, shift);
  forEachWord(builder, count, (done) => {
    const place = builder.binary('sub', builder.int(word, count - 1), done);
    result.set(place, takeDigit(builder, rest.from(place), divisor, count));
    return zero;
  });
  if (operation.endsWith('rem')) shiftWindow(builder, false, [result, rest], count, shift);
  return composite(a.type, result.read(count));
}

/** Subtracts the divisor from the `count + 1` words of `rest` as often as it goes, and says how often. */
function takeDigit(builder: Builder, rest: Words, divisor: Words, count: number): Value {
  const { word } = builder.shapes;
  const double = intType(2 * word.bits);
  const top = composite(double, rest.from(count - 1).read(2));
  const [low, high] = builder.binary(
    'udiv',
    top,
    builder.resize(divisor.get(count - 1), double),
  ).parts;
  const guess = builder.select(builder.compare('eq', high, 0), low, builder.int(word, -1));
  const borrowed = accumulate(builder, 'sub', [rest, divisor], guess, count);
  // What is left above the divisor's words is 0, or negative while the guess is too large.
  const start = [guess, builder.binary('sub', top.parts[1], borrowed)];
  const [digit] = buildLoop(builder, start, ([guessed, excess]) => {
    const times = builder.resize(builder.compare('ne', excess, 0), word);
    const left = builder.binary(
      'add',
      excess,
      accumulate(builder, 'add', [rest, divisor], times, count),
    );
    return {
      next: [builder.binary('sub', guessed, times), left],
      repeats: builder.compare('ne', left, 0),
    };
  });
  rest.set(count, builder.int(word, 0));
  return digit;
}
