/** Dresses the visible rows of the listing: their tokens, their marks and their slot indexes. */
import { BLOCK_SLOTS, SLOT_INDEXES } from '../../../src-core/analysis/intervals/tables.ts';
import type { SourceVariable } from '../../../src-core/analysis/variables/source-names.ts';
import {
  sameVariable,
  variablesIn,
  type SpillRole,
} from '../../../src-core/analysis/variables/variables.ts';
import { namesRegister } from '../../../src-core/analysis/variables/step-changes.ts';
import { ASSIGNMENTS } from '../../../src-core/mir/tables.ts';
import { Block } from '../../../src-core/model/block.ts';
import type { Func } from '../../../src-core/model/func.ts';
import { Instr } from '../../../src-core/model/instr.ts';
import { Trait } from '../../../src-core/model/opcode.ts';
import type { Mark } from '../../replay/changes.ts';
import type { Flow } from '../../replay/flow.ts';
import type { Frame } from '../../replay/replay.ts';
import { subjectOfRow, type Row } from '../../replay/rows.ts';
import { badgeText, type SourceValues } from '../../replay/source-values.ts';
import { differs, textOf, type Speller, type Token } from '../../replay/speller.ts';
import { regKey, type SubjectKey } from '../../replay/subjects.ts';
import { rounded } from '../../ui/format.ts';

export interface Line {
  readonly subject: SubjectKey;
  readonly isHeader: boolean;
  readonly mark: Mark | undefined;
  readonly slot: string;
  readonly tokens: readonly Token[];
  /** How a changed instruction was spelled before, and the words that it has lost. */
  readonly formerly?: readonly Token[];
  readonly was?: string;
  /** For spill code, its role and its variable. For a block, its loop depth and frequency. */
  readonly badge?: string;
  readonly role?: SpillRole;
}

/** What is added to the code. Each part may be missing. */
export interface Dress {
  readonly showsImplicit: boolean;
  readonly showsVariables?: boolean;
  readonly values?: SourceValues;
  readonly variable?: SourceVariable;
  readonly flow?: Flow;
}

export const MARK_SIGNS: Readonly<Record<Mark, string>> = {
  added: '+',
  removed: '−',
  moved: '→',
  changed: '~',
};

export function lineOf(row: Row, frame: Frame, speller: Speller, dress: Dress): Line {
  const { showsImplicit, values, flow } = dress;
  const { fn, changes } = frame;
  const plain = { subject: subjectOfRow(row), isHeader: false };
  if (row instanceof Block) {
    const slot = slotText(fn.table(BLOCK_SLOTS).get(row.id)?.[0]);
    const mark = changes.blocks.get(row);
    const badge = flow && row.attached ? flowText(row, flow) : undefined;
    return {
      ...plain,
      isHeader: true,
      mark,
      slot,
      badge,
      tokens: speller.header(row, showsImplicit),
    };
  }
  if (!(row instanceof Instr)) {
    const { instr, block } = row;
    const left = new Instr(instr.id, block, changes.previous.get(instr) ?? instr, instr);
    return { ...plain, mark: 'removed', slot: '', tokens: speller.instr(left, showsImplicit) };
  }
  const mark = changes.instrs.get(row);
  const previous = mark === 'changed' ? changes.previous.get(row) : undefined;
  const old = previous && new Instr(row.id, row.block, previous, row);
  // A change is never hidden.
  const complete =
    showsImplicit || (!!old && speller.text(old, false) === speller.text(row, false));
  const tokens = withVariables(
    withAssignments(speller.instr(row, complete), row, frame),
    row,
    dress,
  );
  const badge = values?.badgeOf(row);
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
    badge: badge && badgeText(badge),
    role: badge?.roles[0],
  };
}

/** All that a search of the listing looks in. */
export function searchText({ slot, tokens, badge, role }: Line): string {
  const code = tokens.map(({ text, variable }) => (variable ? `${text} (${variable.name})` : text));
  // Twice, so that a query need not spell out the variables between two operands.
  return [slot, textOf(tokens), code.join(''), badge, role].join('\n').toLowerCase();
}

function flowText(block: Block, { loops, frequencies }: Flow): string {
  const [depth, often] = [loops.depthOf(block), `×${rounded(frequencies[block.id] ?? 0, 2)}`];
  return depth > 0 ? `depth ${depth} · ${often}` : often;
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

function slotText(index: number | undefined): string {
  return index === undefined ? '' : `${index}B`;
}

/** Adds where each assigned register lives, until the rewriter puts that in its place. */
function withAssignments(tokens: readonly Token[], instr: Instr, { fn }: Frame): Token[] {
  const homes = new Map<SubjectKey | undefined, string | undefined>();
  for (const { isVirtual, virtReg } of instr.operands) {
    if (isVirtual) homes.set(regKey(virtReg), fn.table(ASSIGNMENTS).get(virtReg));
  }
  return tokens.map((token) => {
    const home = homes.get(token.subject);
    return home ? { ...token, home } : token;
  });
}

/** Names the variable in each register. Of several, the one that is picked or else the first. */
function withVariables(tokens: Token[], instr: Instr, dress: Dress): Token[] {
  const { values, variable: picked, showsVariables } = dress;
  if (!values || !(showsVariables || picked) || instr.is(Trait.Debug)) return tokens;
  return tokens.map((token, at) => {
    const { operandIndex: index, text } = token;
    if (index === undefined || tokens.at(at + 1)?.operandIndex === index) return token;
    if (!namesRegister(instr.operands[index])) return token;
    const traced = values.variables.inOperand(instr, index);
    if (traced.every(({ variables }) => variables.size === 0)) return token;
    const held = variablesIn(traced);
    const own = picked && held.find((one) => sameVariable(one, picked));
    const name = (own ?? (showsVariables ? held.at(0) : undefined))?.name;
    if (name === undefined || (!own && text === `%${name}`)) return token;
    return { ...token, variable: { name, isSelected: own !== undefined } };
  });
}
