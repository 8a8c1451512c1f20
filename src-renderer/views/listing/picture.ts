/** The picture of the lines of the listing that are on screen. Its origin is the first one's corner. */
import type { SpillRole } from '../../../src-core/analysis/variables/variables.ts';
import type { Mark } from '../../replay/changes.ts';
import { ROW_HEIGHT } from '../../ui/scrolling.ts';
import type { Emphasis } from '../code/paint-tokens.ts';
import type { Box } from '../graph/layout/drawing.ts';
import { themed, tint, type Colour, type Ink, type Label } from '../picture/picture.ts';
import type { Lettering, Shape } from '../picture/picture.ts';
import { MARK_SIGNS, type Line } from './lines.ts';
import { CODE, type Ruler, type Word } from './typesetting.ts';

export interface Sheet extends Pick<Emphasis, 'selection' | 'kin'> {
  readonly lines: readonly Line[];
  /** By line. */
  readonly words: readonly (readonly Word[])[];
  /** By line: whether the picked variable is live over it. */
  readonly homes: readonly boolean[];
  /** Where the text of each line starts. */
  readonly margin: number;
  /** The stretch that is on screen. */
  readonly left: number;
  readonly right: number;
}

const coloured = (name: string, weight?: number): Lettering => ({
  ...CODE,
  colour: themed(name),
  weight,
});
const KINDS: Readonly<Record<string, Lettering | undefined>> = {
  opcode: coloured('code-opcode', 650),
  register: coloured('code-virtual'),
  block: coloured('code-virtual'),
  physical: coloured('code-physical'),
  number: coloured('code-number'),
  symbol: coloured('code-symbol'),
  variable: coloured('code-variable'),
};
const HEADER_KINDS: typeof KINDS = {
  '': coloured('ink-soft', 600),
  block: coloured('code-virtual', 600),
};
const SLOT: Lettering = { ...CODE, size: 11, align: 'end' };
const TONES: Readonly<Record<Mark, string>> = {
  added: 'added',
  moved: 'added',
  removed: 'removed',
  changed: 'changed',
};
const [ADDED, REMOVED, CHANGED] = ['added', 'removed', 'changed'].map((tone) =>
  coloured(tone, 700),
);
const SIGNS = { added: ADDED, moved: ADDED, removed: REMOVED, changed: CHANGED };
const SELECTED: Ink = { fill: themed('accent-wash'), stroke: themed('accent') };
const RELATED: Ink = { ...SELECTED, dashes: [3, 2] };

const BADGE: Lettering = { colour: themed('ink-soft'), family: 'sans', size: 11, weight: 500 };
const SPILL_BADGE: Lettering = { ...BADGE, colour: themed('ink') };
const INITIAL: Lettering = { ...SPILL_BADGE, size: 9, weight: 600, align: 'center' };
const hued = (hue: string): Ink => ({ fill: tint(hue, 20), stroke: themed(hue) });
const ROLES: Readonly<Record<SpillRole, { ink: Ink; initial: string }>> = {
  reload: { ink: hued('hue-5'), initial: 'R' },
  spill: { ink: hued('hue-3'), initial: 'S' },
  rematerialisation: { ink: hued('hue-1'), initial: 'M' },
};
const [BASELINE, PADDING, SLOT_LETTER, SIGN_WIDTH] = [13, 6, 7, 26];

/** It holds the longest slot index, and the sign of a change. */
export function marginFor(lines: readonly Line[]): number {
  return 4 + SLOT_LETTER * Math.max(0, ...lines.map(({ slot }) => slot.length)) + SIGN_WIDTH;
}

export function listingShapes(sheet: Sheet, ruler: Ruler): Shape[] {
  const typed = new TypedSheet(sheet, ruler);
  sheet.lines.forEach((line, at) => typed.addLine(line, at));
  return typed.shapes();
}

class TypedSheet {
  private readonly under: Shape[] = [];
  /** By lettering, since a canvas is slow to change its font. */
  private readonly labels = new Map<Lettering, Label[]>();
  private readonly over: Shape[] = [];
  private top = 0;

  constructor(
    private readonly sheet: Sheet,
    private readonly ruler: Ruler,
  ) {}

  shapes(): Shape[] {
    return this.under.concat(...this.labels.values(), this.over);
  }

  addLine(line: Line, at: number): void {
    const { margin, left, right, words, homes } = this.sheet;
    this.top = at * ROW_HEIGHT;
    this.addGround(line);
    this.addGutter(line);
    if (homes[at]) this.under.push(this.patch(margin + 1, 3, 1, 16, themed('code-variable')));
    for (const word of words[at]) {
      const x = margin + word.x;
      if (x < right && x + word.width > left) this.addWord(word, x, line);
    }
    const [first, last] = [words[at].at(0), words[at].at(-1)];
    const [start, end] = [margin + (first?.x ?? 0), margin + (last ? last.x + last.width : 0)];
    if (line.mark === 'removed')
      this.over.push(this.patch(start, end - start, 9, 1, themed('removed')));
    if (line.badge) this.addBadge(line.badge, line.role, end);
  }

  private addGround({ mark, subject, isHeader }: Line): void {
    const { left, right, kin, selection } = this.sheet;
    const isKin = kin?.has(subject) ?? false;
    const wash = mark ? TONES[mark] : isKin && 'accent';
    if (wash)
      this.under.push(this.patch(left, right - left, 0, ROW_HEIGHT, themed(`${wash}-wash`)));
    if (isKin) this.under.push(this.patch(0, 3, 0, ROW_HEIGHT, themed('accent')));
    else if (isHeader) this.under.push(this.patch(left, right - left, 0, 1, themed('rule')));
    if (subject !== selection) return;
    const box = this.box(left + 0.5, right - left - 1, 0.5, ROW_HEIGHT - 1);
    this.over.push({ box, radius: 0, ink: { stroke: themed('accent') } });
  }

  /** A long line pushes its badge out of sight, so spill code has its initial here too. */
  private addGutter({ slot, mark, role }: Line): void {
    const start = this.sheet.margin - SIGN_WIDTH;
    if (slot) this.write(slot, start, SLOT);
    if (mark) this.write(MARK_SIGNS[mark], start + 6, SIGNS[mark]);
    if (!role) return;
    this.under.push({ box: this.box(start + 14.5, 11, 3.5, 11), radius: 3, ink: ROLES[role].ink });
    this.write(ROLES[role].initial, start + 20, INITIAL, BASELINE - 1);
  }

  private addWord({ text, width, classes }: Word, x: number, { isHeader }: Line): void {
    const kind = classes.at(0) ?? '';
    const lettering = (isHeader && HEADER_KINDS[kind]) || (KINDS[kind] ?? CODE);
    this.write(text, x, lettering);
    if (classes.length < 2) return;
    const ink = classes.includes('selected') ? SELECTED : classes.includes('related') && RELATED;
    if (ink) this.under.push({ box: this.box(x - 0.5, width + 1, 0.5, 17), radius: 3, ink });
    if (!classes.includes('new')) return;
    if (!ink) this.under.push(this.patch(x, width, 1, 16, themed('changed-strong')));
    this.over.push(this.patch(x, width, BASELINE + 3, 1, lettering.colour));
  }

  /** At the right of the pane, whole or in brief. It never covers the code: with no room, it follows it. */
  private addBadge(whole: string, role: SpillRole | undefined, codeEnd: number): void {
    const lettering = role ? SPILL_BADGE : BADGE;
    const widthOf = (text: string): number =>
      Math.ceil(this.ruler.widthOf(text, lettering)) + 2 * PADDING;
    const [start, end] = [codeEnd + PADDING, this.sheet.right - 2];
    if (start >= end) return;
    const brief = (role ? whole.split(/,? /).at(0) : whole.split(' ').at(-1)) ?? whole;
    const text = [whole, brief].find((each) => start + widthOf(each) <= end) ?? whole;
    const x = Math.round(Math.max(start, end - widthOf(text)));
    const ink = role ? ROLES[role].ink : { fill: themed('panel') };
    this.under.push({ box: this.box(x + 0.5, widthOf(text) - 1, 1.5, 15), radius: 7.5, ink });
    this.write(text, x + PADDING, lettering);
  }

  private write(text: string, x: number, lettering: Lettering, down = BASELINE): void {
    const label = { text, x, y: this.top + down, lettering };
    if (!this.labels.get(lettering)?.push(label)) this.labels.set(lettering, [label]);
  }

  private box(x: number, width: number, down: number, height: number): Box {
    return { x, y: this.top + down, width, height };
  }

  private patch(x: number, width: number, down: number, height: number, fill: Colour): Shape {
    return { boxes: [this.box(x, width, down, height)], fill };
  }
}
