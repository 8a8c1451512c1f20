/** Unoptimised IR may give an instruction nothing but constants. Selection must keep its value. */
import { describe, expect, test } from 'vitest';
import { bisectText, TRIPLES } from '../../support/suspects.ts';

const WIDTHS = [1, 8, 16, 20, 32, 40, 64, 128];
const BINARY = 'add sub mul and or xor shl lshr ashr udiv sdiv urem srem'.split(' ');

/** Each expression comes with its type. */
function storingAll(expressions: string[][]) {
  const lines = expressions.map(
    ([type, expression], index) =>
      `%v${index} = ${expression}\n store volatile ${type} %v${index}, ptr %p`,
  );
  return `define void @f(ptr %p) {\n${lines.join('\n')}\n ret void\n}`;
}

function casts(bits: number) {
  return WIDTHS.filter((other) => other !== bits).flatMap((other) =>
    (other > bits ? ['zext', 'sext'] : ['trunc']).map((cast) => [
      `i${other}`,
      `${cast} i${bits} -1 to i${other}`,
    ]),
  );
}

function operations(bits: number) {
  const type = `i${bits}`;
  return [
    ...BINARY.map((name) => [type, `${name} ${type} -7, 3`]),
    ...['eq', 'ult', 'slt'].map((name) => ['i1', `icmp ${name} ${type} -7, 3`]),
    ...['uitofp', 'sitofp'].map((name) => ['double', `${name} ${type} -7 to double`]),
    ['ptr', `inttoptr ${type} -7 to ptr`],
  ];
}

describe.each(TRIPLES)('on %s', (target) => {
  test.each(WIDTHS)('an i%i constant is cast', async (bits) => {
    expect((await bisectText(storingAll(casts(bits)), { target })).verdict).toBe('clean');
  });

  test.each(WIDTHS.slice(1))('i%i constants are combined', async (bits) => {
    expect((await bisectText(storingAll(operations(bits)), { target })).verdict).toBe('clean');
  });
});
