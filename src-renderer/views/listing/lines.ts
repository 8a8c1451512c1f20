/** Dresses the visible rows of the listing: their tokens, their marks and their slot indexes. */
import { BLOCK_SLOTS, SLOT_INDEXES } from '../../../src-core/analysis/intervals/tables.ts';
import { ASSIGNMENTS } from '../../../src-core/mir/tables.ts';
import { Block } from '../../../src-core/model/block.ts';
import type { Func } from '../../../src-core/model/func.ts';
import { Instr } from '../../../src-core/model/instr.ts';
import type { Mark } from '../../replay/changes.ts';
import type { Frame } from '../../replay/replay.ts';
import { subjectOfRow, type Row } from '../../replay/rows.ts';
import { differs, type Speller, type Token } from '../../replay/speller.ts';
import { regKey, type SubjectKey } from '../../replay/subjects.ts';

export interface Line {
  readonly subject: SubjectKey;
  readonly isHeader: boolean;
  readonly mark: Mark | undefined;
  readonly slot: string;
  readonly tokens: readonly Token[];
  /** How a changed instruction was spelled before, and the words that it has lost. */
  readonly formerly?: readonly Token[];
  readonly was?: string;
}

export const MARK_SIGNS: Readonly<Record<Mark, string>> = {
  added: '+',
  removed: '−',
  moved: '→',
  changed: '~',
};

export function lineOf(row: Row, frame: Frame, speller: Speller, showsImplicit: boolean): Line {
  const { fn, changes } = frame;
  const plain = { subject: subjectOfRow(row), isHeader: false };
  if (row instanceof Block) {
    const slot = slotText(fn.table(BLOCK_SLOTS).get(row.id)?.[0]);
    const mark = changes.blocks.get(row);
    return { ...plain, isHeader: true, mark, slot, tokens: speller.header(row, showsImplicit) };
  }
  if (!(row instanceof Instr)) {
    return { ...plain, mark: 'removed', slot: '', tokens: speller.instr(row.instr, showsImplicit) };
  }
  const mark = changes.instrs.get(row);
  const previous = mark === 'changed' ? changes.previous.get(row) : undefined;
  const old = previous && new Instr(row.id, row.block, previous, row);
  // A change is never hidden.
  const complete =
    showsImplicit || (!!old && speller.text(old, false) === speller.text(row, false));
  const tokens = withAssignments(speller.instr(row, complete), row, frame);
  const formerly = old && speller.instr(old, complete);
  const lost = formerly?.filter(
    ({ kind }, index) => kind !== 'type' && differs(formerly, tokens, index),
  );
  const was = lost?.map(({ text }) => text.trim()).join(' ');
  return {
    ...plain,
    mark,
    slot: slotText(fn.table(SLOT_INDEXES).get(row.id)),
    tokens,
    formerly,
    was,
  };
}

/** What stands above the first line: the parameters of IR, or the properties of machine code. */
export function captionOf(fn: Func, speller: Speller): string {
  if (fn.has('machine')) {
    return ['MIR', ...fn.properties.filter((each) => each !== 'machine')].join(' · ');
  }
  const parameters = fn.parameters.map(
    (reg) => `${fn.register(reg).type?.text} ${speller.reg(reg)}`,
  );
  return `IR · (${parameters.join(', ')})`;
}

/** In characters. Working it out is cheaper than having the browser measure every line. */
export function lengthOf({ tokens, was }: Line): number {
  const extra = was ? `  was ${was}`.length : 0;
  return tokens.reduce(
    (sum, { text, home }) => sum + text.length + (home ? home.length + 1 : 0),
    extra,
  );
}

function slotText(index: number | undefined): string {
  return index === undefined ? '' : `${index}B`;
}

/** Adds where each assigned register lives, until the rewriter puts that in its place. */
function withAssignments(tokens: readonly Token[], instr: Instr, { fn }: Frame): Token[] {
  const homes = new Map<SubjectKey | undefined, string | undefined>();
  for (const { isVirtual, virtReg } of instr.operands) {
    if (isVirtual) homes.set(regKey(virtReg), fn.table(ASSIGNMENTS).get(virtReg));
  }
  return tokens.map((token) => ({ ...token, home: homes.get(token.subject) }));
}
