/** Where each part of a line of the listing goes, and how it looks. */
import { runsOf, type Emphasis } from '../code/paint-tokens.ts';
import { themed, type Lettering } from '../picture/picture.ts';
import type { SubjectKey } from '../../replay/subjects.ts';
import type { Line } from './lines.ts';

export interface Ruler {
  widthOf(text: string, lettering: Lettering): number;
}

/** A stretch of a line that has one look. `x` counts from the start of the line's text. */
export interface Word {
  readonly text: string;
  readonly x: number;
  readonly width: number;
  /** As `paint-tokens.ts` gives them: its kind, and then its emphasis. */
  readonly classes: readonly string[];
  readonly subject: SubjectKey | undefined;
}

export const CODE: Lettering = { colour: themed('ink-soft'), family: 'mono', size: 12 };
/** Instructions are indented from their block's label. */
const INDENT = ' ';
const BADGE_PADDING = 22;
const PLAIN: readonly string[] = [];

/** Keeps the words of the lines that a step leaves alone. */
export class Typesetter {
  private readonly kept = new WeakMap<Line, Word[]>();

  constructor(
    private readonly emphasis: Pick<Emphasis, 'selection' | 'kin'>,
    private readonly ruler: Ruler,
  ) {}

  wordsOf(line: Line, topic: SubjectKey | undefined): Word[] {
    if (topic !== undefined && line.tokens.some(({ subject }) => subject === topic))
      return wordsOf(line, { ...this.emphasis, topic }, this.ruler);
    const words = this.kept.get(line) ?? wordsOf(line, this.emphasis, this.ruler);
    this.kept.set(line, words);
    return words;
  }
}

function wordsOf(line: Line, emphasis: Emphasis, ruler: Ruler): Word[] {
  const { styled, plain } = runsOf(line.tokens, { ...emphasis, formerly: line.formerly });
  const words: Word[] = [];
  let x = line.isHeader ? 0 : ruler.widthOf(INDENT, CODE);
  const add = (text: string, classes: readonly string[], subject?: SubjectKey): void => {
    const width = ruler.widthOf(text, CODE);
    if (text !== '' && text !== ' ') words.push({ text, x, width, classes, subject });
    x += width;
  };
  styled.forEach(({ text, className, subject }, at) => {
    add(plain[at], PLAIN);
    add(text, className.split(' '), subject);
  });
  add(plain[styled.length], PLAIN);
  add(lossOf(line), ['was']);
  return words;
}

/** With room for its badge. Working it out is cheaper than having the browser measure every line. */
export function widthOfLine({ badge }: Line, words: readonly Word[], ruler: Ruler): number {
  const { x = 0, width = 0 } = words.at(-1) ?? {};
  return x + width + (badge ? ruler.widthOf(badge, CODE) + BADGE_PADDING : 0);
}

/** The same words as one text, with the badge. */
export function plainText(line: Line): string {
  let whole = line.isHeader ? '' : INDENT;
  for (const { text, home, variable } of line.tokens) {
    whole += `${text}${home ? `·${home}` : ''}${variable ? ` (${variable.name})` : ''}`;
  }
  return `${whole}${lossOf(line)}${line.badge ? `  ${line.badge}` : ''}`;
}

function lossOf({ was }: Line): string {
  return was ? `  was ${was}` : '';
}
