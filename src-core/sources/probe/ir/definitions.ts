/** Finds what defines each local name in the text of an IR function. */
import { unescapeText } from '../../../ir/names.ts';
import type { LocalKey } from '../../../ir/parser/locals.ts';

const ZERO = '0'.charCodeAt(0);
const QUOTE = '"'.charCodeAt(0);
const BARE_NAME = /[-\w$.]*/y;

/** Reads names as LLVM prints them, from after their `%`. */
export class NameScanner {
  /** Where the last name that was read ends. */
  end = 0;

  read(text: string, start: number): LocalKey {
    let [at, number] = [start, 0];
    for (; at < text.length; at++) {
      const digit = text.charCodeAt(at) - ZERO;
      if (digit < 0 || digit > 9) break;
      number = 10 * number + digit;
    }
    this.end = at;
    if (at > start) return number;
    if (text.charCodeAt(start) === QUOTE) {
      this.end = text.indexOf('"', start + 1) + 1 || text.length;
      return unescapeText(text.slice(start + 1, this.end - 1));
    }
    BARE_NAME.lastIndex = start;
    BARE_NAME.test(text);
    return text.slice(start, (this.end = BARE_NAME.lastIndex));
  }
}

/** A function's parameters, then its blocks, and then its lines are counted through from 0. */
export class Definitions extends NameScanner {
  /** By definition. Undefined for a line with no result. */
  readonly keys: (LocalKey | undefined)[] = [];
  private readonly numbered: Int32Array;
  private readonly named = new Map<string, number>();

  constructor(count: number) {
    super();
    this.numbered = new Int32Array(count).fill(-1);
  }

  add(key: LocalKey | undefined): void {
    if (typeof key === 'number') this.numbered[key] = this.keys.length;
    else if (key !== undefined) this.named.set(key, this.keys.length);
    this.keys.push(key);
  }

  /** -1 if nothing defines it. */
  find(key: LocalKey): number {
    if (typeof key === 'string') return this.named.get(key) ?? -1;
    return key < this.numbered.length ? this.numbered[key] : -1;
  }
}
