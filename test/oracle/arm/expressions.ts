/** Generates IR functions that are dense in what the selection rules look for, and never poison. */
import type { Random } from '../../support/random.ts';

const WIDTHS = [8, 16, 32, 32, 32, 64];
const PREDICATES = 'eq ne ult ule ugt uge slt sle sgt sge'.split(' ');
const BUFFER_BYTES = 6000;

class FunctionWriter {
  private readonly lines: string[] = [];
  private readonly values = new Map<number, string[]>([[32, ['%a', '%b', '%c']]]);
  private count = 0;

  constructor(private readonly random: Random) {}

  write(name: string) {
    const parts = [0, 1, 2].map(() => this.resize(...this.anyValue(3), 64));
    const total = parts.reduce((sum, part) => this.define(64, `xor i64 ${sum}, ${part}`));
    const attribute = this.random.pick(['', 'minsize']);
    return `define i64 @${name}(i32 %a, i32 %b, i32 %c, ptr %p) ${attribute} {\n${this.lines.join('\n')}\nret i64 ${total}\n}`;
  }

  private define(bits: number, text: string) {
    const name = `%v${this.count++}`;
    this.lines.push(`${name} = ${text}`);
    this.values.set(bits, [...(this.values.get(bits) ?? []), name]);
    return name;
  }

  private constant(bits: number) {
    const { random } = this;
    const power = 1n << BigInt(random.below(bits));
    const run = (power << BigInt(random.below(bits))) - power;
    const byte = BigInt(random.below(256));
    const edge = BigInt(
      random.pick([0, 0, 1, 7, 8, 255, 256, 510, 511, 4095, 4096, 0xffff, 0x10000]),
    );
    const size = random.pick([
      edge,
      edge,
      power,
      power - 1n,
      power + 1n,
      run,
      byte,
      byte * power,
      byte * 0x10001n,
      BigInt(random.below(2 ** 40)),
    ]);
    return `${BigInt.asIntN(bits, random.pick([size, size, -size, ~size]))}`;
  }

  private anyValue(depth: number): [string, number] {
    const bits = this.random.pick([1, ...WIDTHS]);
    return [this.value(bits, depth), bits];
  }

  private resize(value: string, from: number, to: number) {
    if (from === to) return value;
    const cast = to < from ? 'trunc' : this.random.pick(['zext', 'sext']);
    return this.define(to, `${cast} i${from} ${value} to i${to}`);
  }

  private operand(bits: number, depth: number) {
    return this.random.below(2) ? this.constant(bits) : this.value(bits, depth);
  }

  private value(bits: number, depth: number): string {
    const known = this.values.get(bits);
    if (depth === 0 || this.random.below(8) === 0) {
      return known && this.random.below(2)
        ? this.random.pick(known)
        : this.resize(this.random.pick(['%a', '%b', '%c']), 32, bits);
    }
    const makers =
      bits === 1
        ? [this.compare, this.compare, this.logic, this.select, this.cast]
        : [
            this.arithmetic,
            this.logic,
            this.logic,
            this.shift,
            this.shift,
            this.select,
            this.cast,
            this.cast,
            this.intrinsic,
            this.memory,
            this.branch,
          ];
    return this.random.pick(makers).call(this, bits, depth - 1);
  }

  private cast(bits: number, depth: number) {
    return this.resize(...this.anyValue(depth + 1 - this.random.below(2)), bits);
  }

  private arithmetic(bits: number, depth: number) {
    const operation = this.random.pick(['add', 'add', 'sub', 'sub', 'mul', 'mul', 'udiv', 'srem']);
    const [left, right] = this.random.shuffled([
      this.value(bits, depth),
      this.operand(bits, depth),
    ]);
    if (!/div|rem/.test(operation))
      return this.define(bits, `${operation} i${bits} ${left}, ${right}`);
    const small = this.define(bits, `and i${bits} ${right}, 63`);
    return this.define(
      bits,
      `${operation} i${bits} ${left}, ${this.define(bits, `add i${bits} ${small}, 1`)}`,
    );
  }

  private logic(bits: number, depth: number) {
    const operation = this.random.pick(['and', 'and', 'or', 'xor']);
    return this.define(
      bits,
      `${operation} i${bits} ${this.value(bits, depth)}, ${this.operand(bits, depth)}`,
    );
  }

  private shift(bits: number, depth: number) {
    const amount = this.random.below(4)
      ? this.random.below(bits)
      : this.define(bits, `and i${bits} ${this.value(bits, 0)}, ${bits - 1}`);
    return this.define(
      bits,
      `${this.random.pick(['shl', 'lshr', 'ashr'])} i${bits} ${this.value(bits, depth)}, ${amount}`,
    );
  }

  private compare(_: number, depth: number) {
    const bits = this.random.pick(WIDTHS);
    const right = this.random.below(3) ? this.operand(bits, depth) : this.random.pick([0, 0, -1]);
    return this.define(
      1,
      `icmp ${this.random.pick(PREDICATES)} i${bits} ${this.value(bits, depth + 1)}, ${right}`,
    );
  }

  private select(bits: number, depth: number) {
    const [ifTrue, ifFalse] = [this.operand(bits, depth), this.operand(bits, depth)];
    return this.define(
      bits,
      `select i1 ${this.value(1, depth + 1)}, i${bits} ${ifTrue}, i${bits} ${ifFalse}`,
    );
  }

  private branch(bits: number, depth: number) {
    const [ifTrue, ifFalse, condition] = [
      this.operand(bits, depth),
      this.operand(bits, depth),
      this.value(1, 2),
    ];
    const [yes, no, join] = ['yes', 'no', 'join'].map((name) => name + this.count);
    this.lines.push(
      `br i1 ${condition}, label %${yes}, label %${no}`,
      `${yes}: br label %${join}`,
      `${no}: br label %${join}`,
      `${join}:`,
    );
    return this.define(bits, `phi i${bits} [${ifTrue}, %${yes}], [${ifFalse}, %${no}]`);
  }

  private intrinsic(bits: number, depth: number) {
    const [x, y] = [this.value(bits, depth), this.operand(bits, depth)].map(
      (one) => `i${bits} ${one}`,
    );
    const [name, ...args] = this.random.pick([
      ['fshl', x, x, y],
      ['fshr', x, y, `i${bits} ${this.operand(bits, 0)}`],
      [this.random.pick(['abs', 'ctlz', 'cttz']), x, 'i1 false'],
      [this.random.pick(['smax', 'smin', 'umax', 'umin']), x, y],
      [bits > 8 ? 'bswap' : 'bitreverse', x],
    ]);
    return this.define(bits, `call i${bits} @llvm.${name}.i${bits}(${args.join(', ')})`);
  }

  /** `%p` points at the middle of the buffer. */
  private memory(bits: number, depth: number) {
    const address = () => {
      const reach = this.random.pick([8, 40, 300, BUFFER_BYTES / 8 - 16]);
      const fixed = this.define(
        0,
        `getelementptr i${bits}, ptr %p, i32 ${this.random.below(reach) - this.random.pick([0, 0, reach])}`,
      );
      if (this.random.below(2)) return fixed;
      return this.define(
        0,
        `getelementptr i${bits}, ptr ${fixed}, i32 ${this.define(32, `and i32 ${this.value(32, 0)}, 15`)}`,
      );
    };
    const stored = this.operand(bits, depth);
    this.lines.push(`store i${bits} ${stored}, ptr ${address()}`);
    return this.define(bits, `load i${bits}, ptr ${address()}`);
  }
}

/** The functions, and a C driver that prints a hash of what each returns and stores. */
export function expressionProgram(count: number, random: Random) {
  const names = Array.from({ length: count }, (_, index) => `f${index}`);
  const functions = names.map((name) => new FunctionWriter(random).write(name)).join('\n');
  const intrinsics = new Set(
    [...functions.matchAll(/call (i\d+ @llvm\S+)\((.*)\)/g)].map(
      ([, head, args]) => `declare ${head}(${args.replace(/(i\d+) [^,]+/g, '$1')})`,
    ),
  );
  const driver = `
#include <stdio.h>
typedef unsigned long long Function(unsigned, unsigned, unsigned, void *);
Function ${names.join(', ')};
Function *functions[] = {${names.join(', ')}};
unsigned inputs[] = {0, 1, -1, 7, 127, 128, 255, 256, -256, 0x8000, 0xffff, 0x7fffffff, 0x80000000, 0x9e3779b1};
_Alignas(8) unsigned buffer[${BUFFER_BYTES / 2}];
int main(void) {
  for (int n = 0; n < ${count}; n++) {
    unsigned long long hash = 0;
    for (int i = 0; i < ${BUFFER_BYTES / 2}; i++) buffer[i] = i * 0x9e3779b1u;
    for (int i = 0; i < 14 * 14 * 14; i++)
      hash = hash * 31 + functions[n](inputs[i % 14], inputs[i / 14 % 14], inputs[i / 196], buffer + ${BUFFER_BYTES / 4});
    for (int i = 0; i < ${BUFFER_BYTES / 2}; i++) hash = hash * 31 + buffer[i];
    printf("f%d %llx\\n", n, hash);
  }
}`;
  return { ir: [functions, ...intrinsics].join('\n'), driver };
}
