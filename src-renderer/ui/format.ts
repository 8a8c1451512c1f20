/** Numbers and paths, spelled for people. */

export { counted, grouped } from '../../src-core/session/reports/words.ts';

/** To a few significant digits, for weights and frequencies. */
export function rounded(value: number, digits = 3): string {
  return Number.isFinite(value) ? String(Number(value.toPrecision(digits))) : '∞';
}

export function fileName(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path;
}

/** Enough digits that the shares of a branch add up, and that a rare edge is not 0%. */
export function percent(share: number): string {
  return `${share < 0.001 ? rounded(100 * share, 1) : Number((100 * share).toFixed(1))}%`;
}
