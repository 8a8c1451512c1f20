/** Generates machine functions in SSA form, with loops, irreducible cycles, phis and calls. */
import { Random } from '../../../support/random.ts';
import type { Dialect, Writer } from './dialects.ts';
import { mirFile } from './mir.ts';

interface Value {
  readonly name: string;
  readonly className: string;
}

interface Draft {
  readonly successors: number[];
  readonly phis: Value[];
  readonly lines: string[];
  /** What may be read at its end. */
  available: Value[];
}

export function generateMir(dialect: Dialect, seed: number): string {
  return mirFile(dialect, new Generator(dialect, new Random(seed)).body());
}

class Generator implements Writer {
  private readonly blocks: Draft[];
  private current: Draft;
  private count = 0;

  constructor(
    private readonly dialect: Dialect,
    readonly random: Random,
  ) {
    const size = 1 + random.below(random.pick([3, 10, 24]));
    this.blocks = Array.from({ length: size }, (_, index) => ({
      successors: this.chooseSuccessors(index, size),
      phis: [],
      lines: [],
      available: [],
    }));
    this.current = this.blocks[0];
  }

  input(className: string): string {
    const values = this.current.available.filter((value) => value.className === className);
    return this.random.pick(this.random.below(2) === 0 ? values.slice(-4) : values).name;
  }

  output(className: string, visibility?: 'private'): string {
    const value = { name: `%${this.count++}:${className}`, className };
    if (!visibility) this.current.available.push(value);
    return value.name;
  }

  emit(...lines: string[]): void {
    this.current.lines.push(...lines);
  }

  body(): string {
    const dominators = this.immediateDominators();
    this.blocks.forEach((_, index) => this.fill(index, dominators[index]));
    return this.blocks.map((_, index) => this.print(index)).join('\n');
  }

  /** Every block leads to the next, so all are reachable; the other edges go anywhere. */
  private chooseSuccessors(index: number, size: number): number[] {
    if (index === size - 1) return [];
    const other = 1 + this.random.below(size - 1);
    return other === index + 1 || this.random.below(5) === 0 ? [index + 1] : [other, index + 1];
  }

  private predecessors(index: number): number[] {
    return [...this.blocks.keys()].filter((from) => this.blocks[from].successors.includes(index));
  }

  /** The last block before each one without which it cannot be reached. */
  private immediateDominators(): number[] {
    const dominators = this.blocks.map(() => 0);
    for (let removed = 1; removed < this.blocks.length; removed++) {
      const reached = new Set([0]);
      for (const from of reached) {
        for (const to of this.blocks[from].successors) if (to !== removed) reached.add(to);
      }
      for (let index = removed + 1; index < this.blocks.length; index++) {
        if (!reached.has(index)) dominators[index] = removed;
      }
    }
    return dominators;
  }

  private fill(index: number, dominator: number): void {
    const { dialect, random } = this;
    const block = (this.current = this.blocks[index]);
    block.available = [...this.blocks[dominator].available];
    if (index === 0) {
      for (const register of dialect.argumentRegisters) {
        this.emit(`${this.output(dialect.classes[0])} = COPY ${register}`);
      }
      dialect.start(this);
    }
    for (let left = this.predecessors(index).length > 1 ? random.below(5) : 0; left > 0; left--) {
      const className = random.pick(dialect.classes);
      block.phis.push({ name: this.output(className), className });
    }
    const length = random.below(random.pick([2, 6, 14])) + (index === 0 ? 3 : 0);
    for (let left = length; left > 0; left--) random.pick(dialect.operations)(this);
    this.terminate(block.successors);
  }

  private terminate(successors: readonly number[]): void {
    const { dialect } = this;
    if (successors.length === 2) dialect.branch(this, `%bb.${successors[0]}`);
    if (successors.length === 0) {
      let result = this.input(dialect.classes[0]);
      // Reading old values at the end keeps them live all the way.
      for (let left = this.random.below(12); left > 0; left--) {
        const sum = dialect.combine(result, this.input(dialect.classes[0]));
        result = this.output(dialect.classes[0], 'private');
        this.emit(result + sum);
      }
      this.emit(`${dialect.argumentRegisters[0]} = COPY ${result}`, dialect.return);
    } else if (this.random.below(2) === 0) this.emit(dialect.jump(`%bb.${successors.at(-1)}`));
  }

  private print(index: number): string {
    const { successors, phis, lines } = this.blocks[index];
    const header = [];
    if (successors.length > 0)
      header.push(`successors: ${successors.map((to) => `%bb.${to}`).join()}`);
    if (index === 0) header.push(`liveins: ${this.dialect.argumentRegisters.join()}`);
    const joins = phis.map(({ name, className }) => {
      const inputs = this.predecessors(index).map((from) => {
        this.current = this.blocks[from];
        return `${this.input(className)}, %bb.${from}`;
      });
      return `${name} = PHI ${inputs.join(', ')}`;
    });
    return [`  bb.${index}:`, ...header, ...joins, ...lines].join('\n    ');
  }
}
