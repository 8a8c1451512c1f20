/** Seeded choices, for tests that generate their inputs. */
import { createHash } from 'node:crypto';

export class Random {
  private drawn = 0;

  constructor(private readonly seed: number) {}

  /** A whole number from 0 up to, and without, `limit`. */
  below(limit: number) {
    const digest = createHash('md5').update(`${this.seed} ${this.drawn++}`).digest();
    return Number(digest.readBigUInt64LE() % BigInt(limit));
  }

  pick<T>(items: readonly T[]) {
    return items[this.below(items.length)];
  }

  shuffled<T>(items: readonly T[]) {
    const rest = [...items];
    return items.map(() => rest.splice(this.below(rest.length), 1)[0]);
  }
}
