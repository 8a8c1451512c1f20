/** Lines up two listings by their text, since two sessions share no ids. */
import { structuredPatch } from 'diff';

/** A side is missing where the other has more lines. Undefined stands for lines that are left out. */
export type LinePair = { left?: string; right?: string; differs: boolean } | undefined;

const PATIENCE_MILLISECONDS = 500;

/** Undefined when the texts are too unlike to be lined up at once. */
export function pairedLines(left: string, right: string): LinePair[] | undefined {
  const options = { context: 3, timeout: PATIENCE_MILLISECONDS };
  const patch = structuredPatch(
    '',
    '',
    withoutLocations(left),
    withoutLocations(right),
    '',
    '',
    options,
  );
  return patch?.hunks.flatMap(({ lines }, index) => [
    ...(index > 0 ? [undefined] : []),
    ...pairsOf(lines),
  ]);
}

function withoutLocations(code: string): string {
  return code.replace(/^\t\.loc\s.*\n/gm, '');
}

/** An added line goes beside the first removed one that has no partner yet. */
function pairsOf(hunk: readonly string[]): LinePair[] {
  const pairs: NonNullable<LinePair>[] = [];
  let unpartnered = 0;
  for (const line of hunk) {
    const text = line.slice(1);
    if (line[0] === ' ') unpartnered = pairs.push({ left: text, right: text, differs: false });
    if (line[0] === '-') pairs.push({ left: text, differs: true });
    if (line[0] === '+') (pairs[unpartnered++] ??= { differs: true }).right = text;
  }
  return pairs;
}
