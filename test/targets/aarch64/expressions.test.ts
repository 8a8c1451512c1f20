/** Random expressions, shaped to meet the selection rules, must compute what their IR computes. */
import { expect, test } from 'vitest';
import { FULL } from '../../support/process.ts';
import { Random } from '../../support/random.ts';
import { TRIPLE, verdictOn } from './support.ts';

const WIDTHS = [1, 5, 8, 8, 16, 16, 32, 32, 32, 40, 64, 64, 64];
const PREDICATES = ['eq', 'ne', 'ult', 'ule', 'ugt', 'uge', 'slt', 'sle', 'sgt', 'sge'];
const FLOAT_PREDICATES = ['oeq', 'one', 'olt', 'oge', 'ord', 'ueq', 'une', 'ugt', 'ule', 'uno'];

class Expressions {
  readonly lines: string[] = [];
  private readonly made = new Map<number, string[]>();

  constructor(private readonly random: Random) {}

  value(bits: number, depth: number): string {
    const earlier = this.made.get(bits) ?? [];
    if (earlier.length > 0 && this.random.below(8) === 0) return this.random.pick(earlier);
    const name = this.define(depth === 0 ? this.leaf(bits) : this.operation(bits, depth - 1));
    this.made.set(bits, [...(this.made.get(bits) ?? []), name]);
    return name;
  }

  private define(text: string): string {
    this.lines.push(`%v${this.lines.length} = ${text}`);
    return `%v${this.lines.length - 1}`;
  }

  private leaf(bits: number): string {
    const source = this.random.pick(['%x', '%y']);
    if (bits % 16 === 0 || bits === 8) {
      if (this.random.below(2) === 0) return `load i${bits}, ptr %p, align 1`;
    }
    return bits === 64 ? `freeze i64 ${source}` : `trunc i64 ${source} to i${bits}`;
  }

  private constant(bits: number): bigint {
    const { random } = this;
    const run =
      ((1n << BigInt(1 + random.below(bits))) - 1n) << BigInt(random.pick([0, random.below(bits)]));
    const power = 1n << BigInt(random.below(bits));
    return BigInt.asIntN(
      bits,
      random.pick([
        0n,
        1n,
        -1n,
        255n,
        0xffffn,
        0xffffffffn,
        BigInt(random.below(80) - 40),
        run,
        ~run,
        power,
        power + 1n,
        power - 1n,
        0x123456n,
      ]),
    );
  }

  private insertion(bits: number, depth: number): string {
    const start = this.random.below(bits);
    const mask = ((1n << BigInt(1 + this.random.below(bits - start))) - 1n) << BigInt(start);
    const masked = (value: string, by: bigint) =>
      this.define(`and i${bits} ${value}, ${BigInt.asIntN(bits, by)}`);
    const moved = this.define(
      `${start > 0 ? 'shl' : 'lshr'} i${bits} ${this.value(bits, depth)}, ${start || this.random.below(bits)}`,
    );
    return `or i${bits} ${masked(this.value(bits, depth), ~mask)}, ${masked(moved, mask)}`;
  }

  private indexedLoad(bits: number, depth: number): string {
    const { random } = this;
    const small = this.define(`${random.pick(['ashr', 'lshr'])} i32 ${this.value(32, depth)}, 28`);
    const index = this.define(`sext i32 ${small} to i64`);
    const base = this.define(
      `getelementptr i8, ptr %p, i64 ${random.pick([0, 0, -3, 24, 257, 40000])}`,
    );
    const element = random.pick([`i${bits}`, 'i8', '[3 x i32]', '[4 x i64]']);
    return `load i${bits}, ptr ${this.define(`getelementptr ${element}, ptr ${base}, i64 ${index}`)}, align 1`;
  }

  private operation(bits: number, depth: number): string {
    const { random } = this;
    const type = `i${bits}`;
    const next = (width = bits) => this.value(width, depth);
    const either = (width = bits) => (random.below(2) === 0 ? this.constant(width) : next(width));
    const other = random.pick(WIDTHS.filter((width) => width !== bits));
    const shift = random.pick(['shl', 'lshr', 'ashr']);
    const compare = () =>
      `icmp ${random.pick(PREDICATES)} i${other} ${next(other)}, ${either(other)}`;
    const cast = () =>
      `${other > bits ? 'trunc' : random.pick(['zext', 'sext'])} i${other} ${next(other)} to ${type}`;
    const binary = () =>
      `${random.pick(['add', 'sub', 'mul', 'and', 'and', 'or', 'xor'])} ${type} ${next()}, ${either()}`;
    const select = () => `select i1 ${next(1)}, ${type} ${either()}, ${type} ${either()}`;
    if (bits === 1) {
      const inRange = () => {
        const difference = this.define(
          `add i8 ${this.value(8, random.below(2))}, ${-random.below(129)}`,
        );
        return `icmp ${random.pick(PREDICATES)} i8 ${difference}, ${random.below(256) - 128}`;
      };
      const floats = () =>
        `fcmp ${random.pick(FLOAT_PREDICATES)} double %f, ${random.pick(['%g', '0.0'])}`;
      return random.pick([compare, compare, compare, inRange, floats, binary, select, cast])();
    }
    return random.pick([
      ...[binary, binary, binary, cast, cast, select],
      () => `${shift} ${type} ${next()}, ${random.below(bits)}`,
      () => `${shift} ${type} ${next()}, ${random.below(Math.min(bits, 5))}`,
      () =>
        `${shift} ${type} ${next()}, ${this.define(`and ${type} ${next()}, ${2 ** Math.floor(Math.log2(bits)) - 1}`)}`,
      () => `sub ${type} 0, ${next()}`,
      () => this.insertion(bits, depth),
      () => (bits % 8 === 0 && bits !== 40 ? this.indexedLoad(bits, depth) : binary()),
      () =>
        `${random.pick(['udiv', 'urem', 'sdiv', 'srem'])} ${type} ${next()}, ${random.pick([3, 4, 7])}`,
      () =>
        `call ${type} @llvm.${random.pick(['fshl', 'fshr'])}.${type}(${type} ${next()}, ${type} ${either()}, ${type} ${either()})`,
    ])();
  }
}

/** Each expression is stored where it shows, and the last is branched on. */
function randomFunction(seed: number): string {
  const random = new Random(seed);
  const expressions = new Expressions(random);
  const stores = Array.from({ length: 10 }, (_, index) => {
    const bits = random.pick([8, 16, 32, 64]);
    return `%o${index} = getelementptr i64, ptr %out, i64 ${index}\nstore i${bits} ${expressions.value(bits, 3)}, ptr %o${index}`;
  });
  const condition = expressions.value(1, 3);
  return `${TRIPLE}define void @f(i64 noundef %x, i64 noundef %y, double %f, double %g, ptr %p, ptr noalias %out) nounwind {
    ${[...expressions.lines, ...stores].join('\n')}
    br i1 ${condition}, label %taken, label %done
  taken:
    store i64 0, ptr %p, align 1
    br label %done
  done:
    ret void
  }`;
}

test('selection keeps the meaning of random expressions', async () => {
  for (let seed = 0; seed < (FULL ? 300 : 20); seed++) {
    expect.soft(await verdictOn(randomFunction(seed)), `seed ${seed}`).toBe('clean');
  }
});
