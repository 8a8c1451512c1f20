/** Seeded damage to a text, for checking that a reader fails cleanly. */
import fc from 'fast-check';

const SPLINTERS = [
  ...'%$@&()<>{}[]":;,.=-|#!*`\'\t\n0',
  '99999999999',
  ' = ',
  ' :: ',
  '/*',
  'bb.',
  '日本',
];

const change = fc.record({
  kind: fc.constantFrom('cut', 'insert', 'swap-lines', 'repeat-line', 'truncate'),
  at: fc.nat(),
  other: fc.nat(),
  splinter: fc.constantFrom(...SPLINTERS),
});

export function mutationsOf(text: string, count: number, seed: number): string[] {
  const plans = fc.sample(fc.array(change, { minLength: 1, maxLength: 3 }), {
    seed,
    numRuns: count,
    unbiased: true,
  });
  return plans.map((plan) =>
    plan.reduce((now, { kind, at, other, splinter }) => {
      const offset = at % (now.length + 1);
      if (kind === 'cut') return now.slice(0, offset) + now.slice(offset + 1 + (other % 8));
      if (kind === 'insert') return now.slice(0, offset) + splinter + now.slice(offset);
      if (kind === 'truncate') return now.slice(0, now.length - (other % 400));
      const lines = now.split('\n');
      const [a, b] = [at % lines.length, other % lines.length];
      if (kind === 'repeat-line') lines.splice(a, 0, lines[b]);
      else [lines[a], lines[b]] = [lines[b], lines[a]];
      return lines.join('\n');
    }, text),
  );
}
