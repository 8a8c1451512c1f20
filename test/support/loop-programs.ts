/**
 * Seeded IR functions with nested loops, invariant and varying branches, early exits and memory
 * accesses. They always end and have no undefined behaviour. Variables are allocas, so `mem2reg`
 * turns them into phis.
 */
import { Random } from './random.ts';

const VARIABLES = 4;
const INTEGERS = ['%a', '%b', '%c'];
/** `%p` and `%q` may be equal, `%r` is noalias, and `%maybe` may be null. */
const POINTERS = ['%p', '%q', '%r', '@g', '@h', '%local'];

export const LOOP_PRELUDE = `
@g = global [4 x i32] zeroinitializer, align 4
@h = global [4 x i32] zeroinitializer, align 4
define void @touch(i32 %x) nounwind {
  %old = load i32, ptr @g, align 4
  %scaled = mul i32 %old, 3
  %new = add i32 %scaled, %x
  store i32 %new, ptr @g, align 4
  ret void
}
define i32 @peek(ptr captures(none) %p) nounwind willreturn memory(argmem: read) {
  %x = load i32, ptr %p, align 4
  ret i32 %x
}
`;

class Generator extends Random {
  lines = [];
  count = 0;
  /** The labels to continue and to leave each enclosing loop. */
  loops = [];
  counters = [];

  emit(text) {
    this.lines.push(`  ${text}`);
  }

  value(text) {
    const name = `%x${this.count++}`;
    this.emit(`${name} = ${text}`);
    return name;
  }

  labels(count) {
    return Array.from({ length: count }, () => `b${this.count++}`);
  }

  begin(label) {
    this.lines.push(`${label}:`);
  }

  variable() {
    return `%v${this.below(VARIABLES)}`;
  }

  address() {
    const base = this.pick(POINTERS);
    if (this.below(2) === 0) return base;
    const index = this.below(3)
      ? this.below(4)
      : this.value(`and i32 ${this.expression(1, false)}, 3`);
    return this.value(`getelementptr inbounds i32, ptr ${base}, i32 ${index}`);
  }

  expression(depth, invariant) {
    if (depth === 0 || this.below(3) === 0) return this.leaf(invariant);
    const [left, right] = [
      this.expression(depth - 1, invariant),
      this.expression(depth - 1, invariant),
    ];
    if (this.below(8) === 0)
      return this.value(`udiv i32 ${left}, ${this.value(`or i32 ${right}, 1`)}`);
    return this.value(`${this.pick(['add', 'sub', 'mul', 'xor'])} i32 ${left}, ${right}`);
  }

  leaf(invariant) {
    const choice = this.below(invariant ? 4 : 8);
    if (choice < 3) return this.pick(INTEGERS);
    if (choice === 3) return this.below(9);
    if (choice < 6) return this.value(`load i32, ptr ${this.variable()}, align 4`);
    if (this.below(4) === 0) return this.value(`call i32 @peek(ptr ${this.address()})`);
    return this.value(`load i32, ptr ${this.address()}, align 4`);
  }

  condition(invariant) {
    const bits = this.value(`and i32 ${this.expression(1, invariant)}, 3`);
    return this.value(`icmp ${this.pick(['eq', 'ne', 'ult'])} i32 ${bits}, ${1 + this.below(2)}`);
  }

  branch(condition, ...bodies) {
    const [yes, no, join] = this.labels(3);
    const weights = this.below(3)
      ? ''
      : `, !prof !{!"branch_weights", i32 ${1 + this.below(40)}, i32 ${1 + this.below(40)}}`;
    this.emit(
      `br i1 ${condition}, label %${yes}, label %${bodies.length > 1 ? no : join}${weights}`,
    );
    bodies.forEach((body, index) => {
      this.begin([yes, no][index]);
      body();
      this.emit(`br label %${join}`);
    });
    this.begin(join);
  }

  multiway(invariant, body) {
    const [first, second, other, join] = this.labels(4);
    const cases = `i32 0, label %${first} i32 1, label %${second} i32 3, label %${this.pick([first, join])}`;
    const selector = this.value(`and i32 ${this.expression(1, invariant)}, 3`);
    this.emit(`switch i32 ${selector}, label %${other} [ ${cases} ]`);
    for (const [label, next] of [
      [first, this.pick([second, join])],
      [second, join],
      [other, join],
    ]) {
      this.begin(label);
      body();
      this.emit(`br label %${next}`);
    }
    this.begin(join);
  }

  /** Gives a variable an invariant value, chosen by invariant branches. */
  choose(variable, depth) {
    const again = () => this.choose(variable, depth - 1);
    this.emit(`store i32 ${this.expression(1, true)}, ptr ${variable}, align 4`);
    if (this.below(6) === 0) this.leaveEarly();
    if (depth === 0) return;
    if (this.below(4) === 0) this.multiway(true, again);
    else this.branch(this.condition(this.below(8) > 0), ...this.pick([[again], [again, again]]));
  }

  leaveEarly() {
    if (this.loops.length === 0) return;
    const [onward] = this.labels(1);
    const target = this.pick(this.pick(this.loops));
    this.emit(`br i1 ${this.condition(this.below(3) === 0)}, label %${target}, label %${onward}`);
    this.begin(onward);
  }

  /** Its test is at the top or at the bottom, where a `continue` goes. */
  loop(depth) {
    const [header, body, latch, exit] = this.labels(4);
    const counter = `%n${this.count++}`;
    const testsFirst = this.below(2) === 0;
    const test = (onward) => {
      const next = this.value(`add i32 ${this.value(`load i32, ptr ${counter}, align 4`)}, 1`);
      this.emit(`store i32 ${next}, ptr ${counter}, align 4`);
      this.emit(
        `br i1 ${this.value(`icmp ult i32 ${next}, ${1 + this.below(4)}`)}, label %${onward}, label %${exit}`,
      );
    };
    this.counters.push(counter);
    this.emit(`store i32 0, ptr ${counter}, align 4`);
    const entry = this.below(12) === 0 ? latch : this.pick([header, exit]);
    this.emit(`br i1 ${this.condition(false)}, label %${header}, label %${entry}`);
    this.begin(header);
    if (testsFirst) test(body);
    else this.emit(`br label %${body}`);
    this.begin(body);
    this.loops.push([testsFirst ? header : latch, exit]);
    this.statements(depth);
    this.loops.pop();
    this.emit(`br label %${latch}`);
    this.begin(latch);
    if (testsFirst) this.emit(`br label %${header}`);
    else test(header);
    this.begin(exit);
  }

  /** What traps unless it stays under its condition. */
  guarded() {
    const divides = this.below(2) === 0;
    this.branch(this.value(divides ? 'icmp ne i32 %c, 0' : 'icmp ne ptr %maybe, null'), () => {
      const value = this.value(divides ? 'udiv i32 %a, %c' : 'load i32, ptr %maybe, align 4');
      this.emit(
        `store i32 ${value}, ptr ${this.pick([this.variable(), divides ? '%r' : '%maybe'])}, align 4`,
      );
    });
  }

  statement(depth) {
    const inner = () => this.statements(depth - 1);
    const simple = [
      () => this.emit(`store i32 ${this.expression(2, false)}, ptr ${this.variable()}, align 4`),
      () =>
        this.emit(
          `store i32 ${this.expression(2, this.below(3) === 0)}, ptr ${this.address()}, align 4`,
        ),
      () => {
        const address = this.address();
        const sum = this.value(
          `add i32 ${this.value(`load i32, ptr ${address}, align 4`)}, ${this.leaf(false)}`,
        );
        this.emit(`store i32 ${sum}, ptr ${address}, align 4`);
      },
      () => this.choose(this.variable(), 1 + this.below(2)),
      () => this.leaveEarly(),
      () =>
        this.below(2) ? this.guarded() : this.emit(`call void @touch(i32 ${this.leaf(false)})`),
    ];
    const compound = [
      () => this.loop(depth - 1),
      () => this.loop(depth - 1),
      () => this.branch(this.condition(this.below(2) === 0), inner),
      () => this.branch(this.condition(this.below(2) === 0), inner, inner),
    ];
    this.pick(depth > 0 ? [...simple, ...compound] : simple)();
  }

  statements(depth) {
    for (let count = 1 + this.below(3); count > 0; count--) this.statement(depth);
  }
}

export function loopFunction(name, seed) {
  const generator = new Generator(seed);
  const variables = Array.from({ length: VARIABLES }, (_, index) => `%v${index}`);
  generator.emit('store [4 x i32] [i32 1, i32 2, i32 3, i32 4], ptr %local, align 4');
  for (const variable of variables) generator.emit(`store i32 %b, ptr ${variable}, align 4`);
  generator.loop(3);
  const result = [...variables, '%local'].reduce((sum, pointer) => {
    const value = generator.value(`load i32, ptr ${pointer}, align 4`);
    return generator.value(`add i32 ${generator.value(`mul i32 ${sum}, 31`)}, ${value}`);
  }, '0');
  return [
    `define i32 @${name}(i32 %a, i32 noundef %b, i32 %c, ptr %p, ptr %q, ptr noalias %r, ptr %maybe) {`,
    'entry:',
    '  %local = alloca [4 x i32], align 4',
    ...[...variables, ...generator.counters].map((one) => `  ${one} = alloca i32, align 4`),
    ...generator.lines,
    `  ret i32 ${result}`,
    '}\n',
  ].join('\n');
}

/** A program that calls the functions of some seeds on many inputs, and prints a hash for each. */
export function loopProgram(seeds) {
  const calls = seeds.map((seed) => `  call void @drive(ptr @f${seed}, i32 ${seed})`);
  return `${LOOP_PRELUDE}
${seeds.map((seed) => loopFunction(`f${seed}`, seed)).join('\n')}
@own = global [4 x i32] zeroinitializer, align 4
@format = constant [7 x i8] c"%d %x\\0A\\00"
declare i32 @printf(ptr, ...)
define void @drive(ptr %f, i32 %seed) noinline optnone {
entry:
  br label %next
next:
  %i = phi i32 [ 0, %entry ], [ %i1, %next ]
  %hash = phi i32 [ 0, %entry ], [ %hash1, %next ]
  %b = lshr i32 %i, 2
  %i4 = lshr i32 %i, 4
  %c = and i32 %i4, 3
  %i6 = lshr i32 %i, 6
  %same = trunc i32 %i6 to i1
  %i7 = lshr i32 %i, 7
  %none = trunc i32 %i7 to i1
  %q = select i1 %same, ptr @g, ptr @h
  %maybe = select i1 %none, ptr null, ptr @h
  %result = call i32 %f(i32 %i, i32 %b, i32 %c, ptr @g, ptr %q, ptr @own, ptr %maybe)
  %g = load i128, ptr @g, align 4
  %h = load i128, ptr @h, align 4
  %own = load i128, ptr @own, align 4
  %gh = add i128 %g, %h
  %all = xor i128 %gh, %own
  %folded = urem i128 %all, 4294967291
  %memory = trunc i128 %folded to i32
  %scaled = mul i32 %hash, 33
  %sum = add i32 %scaled, %result
  %hash1 = xor i32 %sum, %memory
  %i1 = add i32 %i, 1
  %more = icmp ult i32 %i1, 256
  br i1 %more, label %next, label %done
done:
  call i32 (ptr, ...) @printf(ptr @format, i32 %seed, i32 %hash1)
  ret void
}
define i32 @main() {
${calls.join('\n')}
  ret i32 0
}
`;
}
