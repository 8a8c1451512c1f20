/** Splits LLVM IR into tokens, one at a time, and skips what is read later or never. */
import { InputError, placeAt, type SourceText } from '../../support/errors.ts';
import { unescapeText } from '../names.ts';
import { wordAt } from './words.ts';

export type TokenKind =
  /** A keyword, a type or a number. */
  | 'word'
  | 'punctuation'
  | 'string'
  /** `name:`, `"name":` or `3:`. */
  | 'label'
  | 'local'
  | 'global'
  | 'comdat'
  /** `!7`, `!dbg`, `!DILocation`. A lone `!` is punctuation. */
  | 'metadata'
  /** `#0`, `#dbg_value`. */
  | 'hash'
  | 'end';

/** How deep types, constants and metadata may nest. */
export const NESTING_LIMIT = 256;

const code = (character: string): number => character.charCodeAt(0);
const NEWLINE = code('\n');
const SPACE = code(' ');
const QUOTE = code('"');
const SEMICOLON = code(';');
const COLON = code(':');
const PLUS = code('+');
const SLASH = code('/');
const BYTE_ORDER_MARK = 0xfeff;

function characterTable(pattern: RegExp): Uint8Array {
  return Uint8Array.from({ length: 128 }, (_, at) => +pattern.test(String.fromCharCode(at)));
}

const IN_NAME = characterTable(/[-\w$.\\]/);
const IS_PUNCTUATION = characterTable(/[=,*()[\]{}<>|^!:]/);
const IS_DIGIT = characterTable(/\d/);
const IS_BLANK = characterTable(/[ \t\r\f\v]/);
const SIGILS: (TokenKind | undefined)[] = new Array<undefined>(128).fill(undefined);
SIGILS[code('%')] = 'local';
SIGILS[code('@')] = 'global';
SIGILS[code('$')] = 'comdat';
SIGILS[code('!')] = 'metadata';
SIGILS[code('#')] = 'hash';

export class Lexer {
  kind: TokenKind = 'end';
  /** A word or punctuation as written; empty for other tokens, so that keywords never match them. */
  word = '';
  /** A name without its sigil and escapes; a string with its escapes. */
  value = '';
  quoted = false;
  start = 0;
  line: number;
  /** Where the token before this one ended. */
  previousEnd = 0;
  private previousLine = 0;
  private position: number;
  private depth = 0;
  private readonly text: string;

  constructor(
    readonly source: SourceText,
    offset = 0,
    line = 1,
  ) {
    this.text = source.text;
    this.position = offset;
    this.line = line;
    this.next();
  }

  get startsLine(): boolean {
    return this.line !== this.previousLine;
  }

  /** Whether the name is a number, as in `%3`. */
  get numbered(): boolean {
    const { value } = this;
    for (let at = 0; at < value.length; at++) if (!IS_DIGIT[value.charCodeAt(at)]) return false;
    return !this.quoted;
  }

  next(): void {
    this.previousEnd = this.position;
    this.previousLine = this.line;
    this.skipBlanks();
    this.start = this.position;
    this.word = '';
    this.quoted = false;
    if (this.start >= this.text.length) this.kind = 'end';
    else this.scan(this.text.charCodeAt(this.start));
  }

  seek(offset: number, line: number): void {
    this.position = offset;
    this.line = line;
    this.next();
  }

  /** A method, so that the compiler does not narrow `kind` across calls to `next`. */
  is(kind: TokenKind): boolean {
    return this.kind === kind;
  }

  at(word: string): boolean {
    return this.word === word;
  }

  accept(word: string): boolean {
    if (this.word !== word) return false;
    this.next();
    return true;
  }

  expect(word: string): void {
    if (!this.accept(word)) throw this.expected(`'${word}'`);
  }

  /** The value of a token of this kind. */
  take(kind: TokenKind, what: string): string {
    if (this.kind !== kind) throw this.expected(what);
    const { value } = this;
    this.next();
    return value;
  }

  takeOneOf(words: ReadonlySet<string>, what: string): string {
    if (!words.has(this.word)) throw this.expected(what);
    return this.take('word', what);
  }

  takeText(): string {
    return unescapeText(this.take('string', 'a string'));
  }

  takeCount(what = 'a number'): number {
    if (!/^\d{1,20}$/.test(this.word)) throw this.expected(what);
    return Number(this.take('word', what));
  }

  /** Items with commas between them, up to and including `close`. */
  list<T>(close: string, item: () => T): T[] {
    const items: T[] = [];
    if (this.accept(close)) return items;
    do items.push(item());
    while (this.accept(','));
    if (!this.accept(close)) throw this.expected(`',' or '${close}'`);
    return items;
  }

  /** Accepts a comma, unless metadata attachments follow it. */
  acceptOperandComma(): boolean {
    if (this.word !== ',' || this.peekCharacter() === '!') return false;
    this.next();
    return true;
  }

  /** The first character of the token after this one. */
  peekCharacter(): string {
    const { position, line } = this;
    this.skipBlanks();
    const character = this.text.charAt(this.position);
    this.position = position;
    this.line = line;
    return character;
  }

  nested<T>(parse: () => T): T {
    if (++this.depth > NESTING_LIMIT) throw this.error(`nested more than ${NESTING_LIMIT} deep`);
    const result = parse();
    this.depth--;
    return result;
  }

  /** The source from an offset to the end of the last token that was taken. */
  textFrom(start: number): string {
    return this.text.slice(start, this.previousEnd);
  }

  /** Skips from this opening bracket past its partner, without making tokens. */
  skipBracketed(): void {
    const { text } = this;
    const open = code(this.word);
    const close = code(')]}>'['([{<'.indexOf(this.word)]);
    let brokenString: number | undefined;
    for (let depth = 1, at = this.position; at < text.length; at++) {
      const character = text.charCodeAt(at);
      if (character === NEWLINE) this.line++;
      else if (character === open) depth++;
      else if (character === SEMICOLON) at = this.endOfLine(at) - 1;
      else if (character === SLASH && text[at + 1] === '*') at = this.endOfComment(at) - 1;
      else if (character === QUOTE) {
        const [start, line] = [at, this.line];
        at = this.closingQuote(at, brokenString);
        if (this.line !== line) brokenString ??= start;
      } else if (character === close && --depth === 0) {
        this.position = at + 1;
        return this.next();
      }
    }
    if (brokenString !== undefined) throw this.error('this string is not closed', brokenString);
    throw this.error(`this '${this.word}' is not closed`);
  }

  error(message: string, offset = this.start): InputError {
    return new InputError(message, placeAt(this.source, offset));
  }

  expected(what: string): InputError {
    if (this.kind === 'end') {
      return this.error(`expected ${what}, but the file ends`, this.previousEnd);
    }
    const found = this.text.slice(this.start, Math.min(this.position, this.start + 40));
    return this.error(`expected ${what}, found '${found.split(/[\r\n]/)[0]}'`);
  }

  private skipBlanks(): void {
    const { text } = this;
    let at = this.position;
    for (; at < text.length; at++) {
      const character = text.charCodeAt(at);
      if (character === SPACE) continue;
      if (character === NEWLINE) this.line++;
      else if (character === SEMICOLON) at = this.endOfLine(at) - 1;
      else if (character === SLASH && text[at + 1] === '*') at = this.endOfComment(at) - 1;
      else if (character < 128 ? !IS_BLANK[character] : character !== BYTE_ORDER_MARK) break;
    }
    this.position = at;
  }

  private scan(first: number): void {
    const { start, text } = this;
    const sigil = first < 128 ? SIGILS[first] : undefined;
    if (first === QUOTE) this.scanString();
    else if (sigil && this.scanName(sigil)) return;
    else if (first < 128 && (IN_NAME[first] || first === PLUS)) this.scanWord();
    else if (first < 128 && IS_PUNCTUATION[first]) {
      this.kind = 'punctuation';
      this.word = text[this.position++];
    } else if (sigil) throw this.error(`expected a name after '${text[start]}'`);
    else throw this.error(`unexpected character ${describeCharacter(text, start)}`);
  }

  private scanString(): void {
    this.scanQuoted(this.start);
    this.kind = this.acceptColon() ? 'label' : 'string';
    if (this.kind === 'label') this.value = unescapeText(this.value);
  }

  private scanName(kind: TokenKind): boolean {
    const from = this.start + 1;
    if (this.text.charCodeAt(from) === QUOTE && kind !== 'metadata') {
      this.scanQuoted(from);
      this.value = unescapeText(this.value);
    } else {
      const end = this.endOfName(from);
      if (end === from || (kind === 'comdat' && this.text.charCodeAt(end) === COLON)) return false;
      this.value = this.text.slice(from, end);
      this.position = end;
    }
    this.kind = kind;
    return true;
  }

  private scanWord(): void {
    let end = this.endOfName(this.start + 1);
    if (this.text.charCodeAt(end) === PLUS) end = this.endOfName(end + 1); // 1.0e+10
    this.position = end;
    this.kind = this.acceptColon() ? 'label' : 'word';
    if (this.kind === 'label') this.value = this.text.slice(this.start, end);
    else this.value = this.word = wordAt(this.text, this.start, end);
  }

  private scanQuoted(open: number): void {
    this.position = this.closingQuote(open) + 1;
    this.value = this.text.slice(open + 1, this.position - 1);
    this.quoted = true;
  }

  private acceptColon(): boolean {
    if (this.text.charCodeAt(this.position) !== COLON) return false;
    this.position++;
    return true;
  }

  private endOfName(from: number): number {
    const { text } = this;
    let at = from;
    for (; at < text.length; at++) {
      const character = text.charCodeAt(at);
      if (character >= 128 || IN_NAME[character] === 0) break;
    }
    return at;
  }

  private endOfLine(from: number): number {
    const end = this.text.indexOf('\n', from);
    return end < 0 ? this.text.length : end;
  }

  private endOfComment(open: number): number {
    const close = this.text.indexOf('*/', open + 2);
    if (close < 0) throw this.error('this comment is not closed', open);
    this.countLines(open, close);
    return close + 2;
  }

  private closingQuote(open: number, blamed = open): number {
    const close = this.text.indexOf('"', open + 1);
    if (close < 0) throw this.error('this string is not closed', blamed);
    this.countLines(open, close);
    return close;
  }

  private countLines(from: number, to: number): void {
    for (let at = from; at < to; at++) if (this.text.charCodeAt(at) === NEWLINE) this.line++;
  }
}

function describeCharacter(text: string, offset: number): string {
  const point = text.codePointAt(offset) ?? 0;
  const character = String.fromCodePoint(point);
  const number = `U+${point.toString(16).toUpperCase().padStart(4, '0')}`;
  if (/[\p{C}\p{Z}\ufffd]/u.test(character)) return number;
  return /\p{L}/u.test(character) ? `'${character}'; put such a name in quotes` : `'${character}'`;
}
