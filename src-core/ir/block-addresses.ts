/** Finds `blockaddress` constants in text, which may stand in any initialiser or function. */
import { unescapeText } from './names.ts';

const NAME = String.raw`"[^"]*"|[-\w$.]+`;
/** Strings and comments match too, so that what is inside them does not. */
const PATTERN = new RegExp(
  String.raw`"[^"]*"|;.*|(blockaddress\s*\(\s*@(${NAME})\s*,\s*)%(${NAME})`,
  'g',
);

function plainName(spelling: string): string {
  return spelling.startsWith('"') ? unescapeText(spelling.slice(1, -1)) : spelling;
}

/** By function: the labels whose addresses are taken. */
export function findBlockAddresses(text: string): Map<string, Set<string>> {
  const labels = new Map<string, Set<string>>();
  for (const [, head, fn, label] of text.includes('blockaddress') ? text.matchAll(PATTERN) : []) {
    if (!head) continue;
    const known = labels.get(plainName(fn)) ?? new Set();
    labels.set(plainName(fn), known.add(plainName(label)));
  }
  return labels;
}

/** `respell` takes and gives a label with its `%`, or gives nothing to leave it. */
export function respellBlockAddresses(
  text: string,
  respell: (fn: string, label: string) => string | undefined,
): string {
  if (!text.includes('blockaddress')) return text;
  return text.replace(PATTERN, (whole, head: string | undefined, fn: string, label: string) => {
    const spelling = head && respell(plainName(fn), `%${label}`);
    return spelling ? `${head}${spelling}` : whole;
  });
}
