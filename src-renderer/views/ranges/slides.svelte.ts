/** A range that has won or lost a register slides from its old lane, in either direction of time. */
import { untrack } from 'svelte';
import { cubicOut } from 'svelte/easing';
import { prefersReducedMotion, Tween } from 'svelte/motion';
import type { Figure } from './figures.ts';

const SLIDE_MILLISECONDS = 180;

export class Slides {
  private before = { figures: [] as readonly Figure[], time: -Infinity };
  /** By identity: how far from its lane each sliding range starts. */
  private offsets: Partial<Record<string, number>> = $state.raw({});
  private readonly remaining = new Tween(0, { duration: SLIDE_MILLISECONDS, easing: cubicOut });

  /** Steps that come faster than a slide would only cut each other's short, so they have none. */
  follow(figures: readonly Figure[]): void {
    const { figures: olds, time } = this.before;
    this.before = { figures, time: performance.now() };
    const isCalm = this.before.time - time >= SLIDE_MILLISECONDS && !prefersReducedMotion.current;
    const moves = (isCalm ? figures : []).flatMap(({ identity, look, x }) => {
      const old = olds.find((each) => each.identity === identity);
      return old && old.look !== look ? [[identity, old.x - x] as const] : [];
    });
    this.offsets = Object.fromEntries(moves);
    if (moves.length === 0) return;
    untrack(() => {
      void this.remaining.set(1, { duration: 0 });
      void this.remaining.set(0);
    });
  }

  /** Where it is at this moment. */
  placed(figure: Figure): Figure {
    const offset = this.offsets[figure.identity];
    return offset ? { ...figure, x: figure.x + offset * this.remaining.current } : figure;
  }
}
