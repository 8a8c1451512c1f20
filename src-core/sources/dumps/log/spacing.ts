/** Undoes the empty line that some mail programs and terminals put after each line of a log. */

const HEADER = /^.*\*\*\* IR (?:Dump|Pass) /m;
const SIX_LINES = /^(?:.*\n){6}/;
/** LLVM never begins a dump like this. */
const DOUBLED = /^(?:.+\n\n){3}/;

export class SpacingCleaner {
  /** Undefined until the start of the first dump has come, which is held meanwhile. */
  private isDoubled: boolean | undefined;
  private held = '';
  private expectsEmptyLine = false;

  /** Takes whole lines, and gives those that are ready. */
  clean(lines: string, isLast: boolean): string {
    if (this.isDoubled !== undefined) return this.isDoubled ? this.undouble(lines) : lines;
    const text = this.held + lines;
    const start = text.search(HEADER);
    if (start < 0) return text;
    const [before, dump] = [text.slice(0, start), text.slice(start)];
    this.held = isLast || SIX_LINES.test(dump) ? '' : dump;
    if (this.held) return before;
    this.isDoubled = DOUBLED.test(dump);
    return before + this.clean(dump, isLast);
  }

  private undouble(lines: string): string {
    return lines.replace(/.*\n/g, (line) => {
      const isAdded = this.expectsEmptyLine && line === '\n';
      this.expectsEmptyLine = !isAdded;
      return isAdded ? '' : line;
    });
  }
}
