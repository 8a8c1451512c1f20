/**
 * Gives the lexer the same string each time that it meets a keyword or a type. A fresh piece of the
 * text would be compared letter by letter, and hashed again for every look-up.
 */

const SLOTS = 1024;
const FIRST_LETTER = 'a'.charCodeAt(0);

const recent = new Array<string>(SLOTS).fill('');

/** Equal to `text.slice(start, end)`. */
export function wordAt(text: string, start: number, end: number): string {
  if (text.charCodeAt(start) < FIRST_LETTER) return text.slice(start, end);
  let slot = 0;
  for (let at = start; at < end; at++) slot = (slot * 31 + text.charCodeAt(at)) & (SLOTS - 1);
  const known = recent[slot];
  if (known.length === end - start && text.startsWith(known, start)) return known;
  // V8 keeps one copy of each property name, and compares those by address.
  return (recent[slot] = Object.keys({ __proto__: null, [text.slice(start, end)]: 0 })[0]);
}
