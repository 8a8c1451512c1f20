/** Numbers and paths, spelled for people. */

const NUMBERS = new Intl.NumberFormat('en');

export function grouped(value: number): string {
  return NUMBERS.format(value);
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Three significant digits, for weights and frequencies. */
export function rounded(value: number): string {
  return Number.isFinite(value) ? String(Number(value.toPrecision(3))) : '∞';
}

export function fileName(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path;
}
