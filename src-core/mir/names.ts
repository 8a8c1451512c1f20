/** Names in machine code, which are quoted as in IR. */
import { unescapeText } from '../ir/names.ts';

export function unquoteName(text: string): string {
  return text.startsWith('"') ? unescapeText(text.slice(1, -1)) : text;
}

/** Whether a name may follow `bb.N.` or `%stack.N.`, where there is no quoting. */
export function isBareName(name: string): boolean {
  return /^[-\w$.]+$/.test(name);
}
