/** Reads a function's body into a `Func`. */
import { atEnd, type BlockDetail, type BlockId } from '../../model/block.ts';
import { NO_DETAIL, type InstrDetail } from '../../model/detail.ts';
import { Func, PARAMETERS } from '../../model/func.ts';
import { Trait } from '../../model/opcode.ts';
import { blockOperand, def, type Operand } from '../../model/operand.ts';
import type { VirtReg } from '../../model/register.ts';
import { VOID } from '../../model/type.ts';
import { InputError, placeAt, required } from '../../support/errors.ts';
import { joined } from '../../support/lists.ts';
import { Editor } from '../../timeline/editor.ts';
import type { FunctionHeader } from '../module.ts';
import { IR } from '../opcodes.ts';
import type { Draft } from './draft.ts';
import { readParameters } from './globals.ts';
import { readInstruction } from './instructions.ts';
import { Locals } from './locals.ts';
import { skipLine, type ParsedModule } from './module.ts';
import { Reader } from './scope.ts';

interface BlockDraft {
  readonly mention: BlockId;
  readonly detail: BlockDetail;
  readonly instrs: readonly Draft[];
}

const NO_ORIGINS: readonly never[] = [];

export function readBody(module: ParsedModule, header: FunctionHeader): Func {
  const body = required(header.body, `body of ${header.name}`);
  const place = { offset: header.parameterSpan.start, line: header.line };
  const reader = new Reader(module.scope, module.source, place);
  const locals = new Locals(reader);
  const parameters: VirtReg[] = [];
  readParameters(reader, (type) => {
    parameters.push(locals.defineValue(reader.is('local') ? locals.takeName() : undefined, type));
  });
  reader.seek(body.start, body.line);
  reader.expect('{');

  const blocks: BlockDraft[] = [];
  do blocks.push(readBlock(reader, locals));
  while (!atEndOfBody(reader));

  const edit = new Editor(new Func(header.name));
  for (const info of locals.registers()) edit.createRegister(info);
  edit.set(PARAMETERS, 0, parameters);
  edit.setProperties(['ssa']);
  build(edit, blocks);
  markTakenBlocks(edit, module, header);
  return edit.fn;
}

function atEndOfBody(reader: Reader): boolean {
  while (reader.at('uselistorder')) skipLine(reader);
  return reader.at('}');
}

function readBlock(reader: Reader, locals: Locals): BlockDraft {
  const { mention, detail } = locals.defineBlock(
    reader.is('label') ? locals.takeName() : undefined,
  );
  const instrs: Draft[] = [];
  for (;;) {
    if (reader.is('label') || reader.at('}')) {
      throw reader.error('the block before this has no terminator, such as br or ret');
    }
    const draft = readStatement(reader, locals);
    instrs.push(draft);
    if (draft.opcode.traits & Trait.Terminator) return { mention, detail, instrs };
  }
}

function readStatement(reader: Reader, locals: Locals): Draft {
  const { start: offset, line } = reader;
  const draft: Draft = {
    opcode: IR.ret,
    operands: [],
    detail: {},
    offset,
    line,
    location: undefined,
  };
  const name = reader.is('local') ? locals.takeName() : undefined;
  if (name) reader.expect('=');
  const type = readInstruction(reader, locals, draft);
  if (type !== VOID) draft.operands = joined([def(locals.defineValue(name, type))], draft.operands);
  else if (name) throw reader.error(`this ${draft.opcode.name} has no result to name`, offset);
  return draft;
}

/** Blocks get their ids in the order of the text, which is known only now. */
function build(edit: Editor, drafts: readonly BlockDraft[]): void {
  const blocks = drafts.map(({ detail }) => edit.addBlock(detail));
  const byMention = new Array<Operand>(drafts.length);
  drafts.forEach(({ mention }, index) => (byMention[mention] = blockOperand(blocks[index].id)));
  drafts.forEach(({ instrs }, index) => {
    const position = atEnd(blocks[index]);
    for (const draft of instrs) {
      const { operands, line, location } = draft;
      for (let at = 0; at < operands.length; at++) {
        if (operands[at].kind === 'block') operands[at] = byMention[operands[at].block];
      }
      if (isEmpty(draft.detail)) draft.detail = NO_DETAIL;
      edit.insert(position, draft, { origins: NO_ORIGINS, line, location });
    }
  });
}

function markTakenBlocks(edit: Editor, module: ParsedModule, header: FunctionHeader): void {
  const labels = new Set(module.takenLabels.get(header.name));
  if (labels.size === 0) return;
  for (const block of edit.fn.blocks()) {
    const { name, inputNumber } = block.detail;
    if (labels.delete(name ?? `${inputNumber}`)) edit.updateBlock(block, { addressTaken: true });
  }
  if (labels.size === 0) return;
  const message = `a blockaddress names %${[...labels][0]}, which is no block of this function`;
  throw new InputError(message, placeAt(module.source, header.span.start));
}

function isEmpty(detail: InstrDetail): boolean {
  return Object.keys(detail).length === 0;
}
