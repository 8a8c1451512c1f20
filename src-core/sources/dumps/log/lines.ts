/**
 * Undoes what terminals, build tools and web pages do to a log, so that its readers see whole lines
 * as LLVM wrote them.
 *
 * A prefix is learnt from the log itself. Whatever stands ahead of a header is a prefix if the next
 * line begins the same way, apart from its numbers. So `#12 0.53 *** IR Dump …` teaches us to strip
 * `#12 0.54 ` too, and no list of build tools is needed.
 */
import { SpacingCleaner } from './spacing.ts';

const ESCAPE = '\u001b';
const COLOURS = new RegExp(`${ESCAPE}\\[[\\d;]*[mK]`, 'g');
/** Web pages and mail indent with it. LLVM would write it as an escape. */
const NO_BREAK_SPACE = '\u00a0';
const CARRIAGE_RETURNS = /(?<!\r)\r+\n|\r/g;
const TRAILING_SPACE = /(?<![ \t])[ \t]+\n/g;
/** A header of a dump or of an allocator's log, with the next line that is not empty. */
const HEADER_AND_NEXT_LINE = /\*\*\*(?: IR (?:Dump|Pass) |\*{7} [A-Z]).*\n+(.*)/g;
const LONGEST_PREFIX = 200;
/** Well under V8's limit on a string. The rest of a longer line is dropped. */
export const LONGEST_TEXT = 2 ** 28;

export class LineCleaner {
  /** Whether the log ended with no line end. */
  endsInMidLine = false;
  private unfinished = '';
  /** A header whose prefix cannot be told until the next line has come. */
  private held = '';
  private prefix: RegExp | undefined;
  private readonly spacing = new SpacingCleaner();

  constructor(private readonly take: (lines: string) => void) {}

  push(chunk: string): void {
    const end = endOfLines(chunk);
    if (end > 0) {
      this.addLines(this.unfinished + chunk.slice(0, end), false);
      this.unfinished = '';
    }
    this.unfinished = (this.unfinished + chunk.slice(end)).slice(0, LONGEST_TEXT);
  }

  finish(): void {
    this.endsInMidLine = this.unfinished.trim() !== '' && !this.unfinished.endsWith('\r');
    this.addLines(`${this.unfinished}\n`, true);
  }

  private addLines(raw: string, isLast: boolean): void {
    const plain = raw.includes(ESCAPE) ? raw.replace(COLOURS, '') : raw;
    const lines = this.held + plain.replaceAll(NO_BREAK_SPACE, ' ').replace(CARRIAGE_RETURNS, '\n');
    const undecided = this.prefix ? undefined : this.learnPrefix(lines);
    const end = isLast ? lines.length : (undecided ?? lines.length);
    this.held = lines.slice(end);
    const ready = lines.slice(0, end);
    const bare = this.prefix ? ready.replace(this.prefix, '') : ready;
    this.take(this.spacing.clean(bare.replace(TRAILING_SPACE, '\n'), isLast));
  }

  /** Returns where a header begins that has text ahead of it and no line after it yet. */
  private learnPrefix(lines: string): number | undefined {
    for (const { index, 1: next } of lines.matchAll(HEADER_AND_NEXT_LINE)) {
      const start = lines.lastIndexOf('\n', index) + 1;
      const ahead = lines.slice(start, index).replace(/[#;] $/, '');
      if (ahead === '' || ahead.length > LONGEST_PREFIX) continue;
      if (next === '') return start;
      const prefix = prefixPattern(ahead);
      if (next.search(prefix) !== 0) continue;
      this.prefix = prefix;
      break;
    }
    return undefined;
  }
}

/** A carriage return at the very end may be the first half of a line end. */
function endOfLines(chunk: string): number {
  let end = chunk.length;
  while (chunk[end - 1] === '\r') end--;
  const head = chunk.slice(0, end);
  return Math.max(head.lastIndexOf('\n'), head.lastIndexOf('\r')) + 1;
}

/** Numbers may differ and be aligned right, and an empty line may have lost its last spaces. */
function prefixPattern(sample: string): RegExp {
  const stem = sample.trimEnd();
  const pattern = stem
    .split(/ *\d+/)
    .map((literal) => literal.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'))
    .join(' *\\d+');
  return new RegExp(`^${pattern}(?:${sample.slice(stem.length)}|[ \\t]*$)`, 'gm');
}
