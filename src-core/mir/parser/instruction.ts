/** Reads one line of machine code, of a .mir file or of a dump. */
import { NO_DETAIL, type InstrDetail } from '../../model/detail.ts';
import type { InstrContent } from '../../model/instr.ts';
import type { Opcode } from '../../model/opcode.ts';
import { RegFlag, textOperand, type Operand } from '../../model/operand.ts';
import type { Writable } from '../../support/writable.ts';
import { INSTRUCTION_FLAGS } from '../printer/lines.ts';
import { withFlagWords } from './inline-assembly.ts';
import { readMemoryOperand } from './memory.ts';
import { readOperand } from './operands.ts';
import { splitInstruction, SyntaxFault, respaced } from './pieces.ts';
import type { MachineScope } from './scope.ts';

export interface ReadInstruction extends Required<InstrContent> {
  /** Never set for a dump, whose metadata numbers do not last; there it stays among the clauses. */
  readonly location: string | undefined;
}

const CLAUSE =
  /^(debug-location|debug-instr-number|p(re|ost)-instr-symbol|heap-alloc-marker|pcsections|mmra|cfi-type|deactivation-symbol) /;
const WORD = /^([A-Za-z_][-\w]*)(?:\s+|$)/;

/** `line` has no indentation, slot index or bundle brace. Throws a `SyntaxFault`. */
export function readInstruction(
  line: string,
  scope: MachineScope,
  bundled = false,
): ReadInstruction {
  const { comment, ...pieces } = splitInstruction(line);
  const [results, inputs, memory] = [pieces.results, pieces.inputs, pieces.memory].map((list) =>
    scope.syntax === 'mir' ? list.map(respaced) : list,
  );
  const detail: Writable<InstrDetail> = {};
  const opcode = takeOpcode(inputs, detail, scope);
  const location = takeClauses(inputs, detail, scope);
  const operands = [
    ...results.map((text) => readResult(text, scope)),
    ...readInputs(opcode, inputs, scope),
  ];
  if (scope.syntax === 'mir' && operands.length < opcode.operands.length) {
    const problem = `${opcode.name} takes ${opcode.operands.length} operands, not ${operands.length}`;
    throw new SyntaxFault(problem, opcode.name);
  }
  addImpliedTies(opcode, operands);
  if (memory.length > 0) detail.memory = memory.map((text) => readMemoryOperand(text, scope));
  if (comment !== undefined && scope.syntax === 'dump') detail.comment = comment;
  if (bundled) detail.bundled = true;
  const isPlain = Object.keys(detail).length === 0;
  return { opcode, operands, detail: isPlain ? NO_DETAIL : detail, location };
}

/** Takes the flags and the opcode off the first piece. */
function takeOpcode(pieces: string[], detail: Writable<InstrDetail>, scope: MachineScope): Opcode {
  for (;;) {
    const match = WORD.exec(pieces[0]);
    if (!match) throw new SyntaxFault('expected an opcode', pieces[0]);
    pieces[0] = pieces[0].slice(match[0].length);
    if (INSTRUCTION_FLAGS.includes(match[1])) detail.flags = [...(detail.flags ?? []), match[1]];
    else {
      if (pieces.length === 1 && pieces[0] === '') pieces.pop();
      return scope.resolveOpcode(match[1], 'machine');
    }
  }
}

/** Takes the clauses off the end, and returns the debug location. */
function takeClauses(
  pieces: string[],
  detail: Writable<InstrDetail>,
  scope: MachineScope,
): string | undefined {
  const first = pieces.findIndex((piece) => CLAUSE.test(piece));
  let location: string | undefined;
  for (const clause of first < 0 ? [] : pieces.splice(first)) {
    const [name, value] = clause.split(/ +(.*)/);
    if (name === 'debug-instr-number' && /^\d+$/.test(value))
      detail.debugInstrNumber = Number(value);
    else if (name === 'debug-location' && scope.syntax === 'mir') location = checkedLocation(value);
    else detail.clauses = [...(detail.clauses ?? []), clause];
  }
  return location;
}

function checkedLocation(text: string): string {
  if (/^(!\d+|!DILocation\(.*\))$/.test(text)) return text;
  throw new SyntaxFault("expected a debug location, such as '!12'", text);
}

function readResult(text: string, scope: MachineScope): Operand {
  const operand = readOperand(text, scope);
  if (!operand.isReg) throw new SyntaxFault("expected a register before '='", text);
  return operand.withFlags(RegFlag.Def);
}

function readInputs({ name }: Opcode, pieces: string[], scope: MachineScope): Operand[] {
  if (name === 'CFI_INSTRUCTION') return [textOperand(pieces.join(', '))];
  const hasWords = scope.syntax === 'dump' && name.startsWith('INLINEASM');
  return (hasWords ? withFlagWords(pieces) : pieces).map((text) => readOperand(text, scope));
}

function addImpliedTies(opcode: Opcode, operands: Operand[]): void {
  opcode.operands.forEach(({ tiedTo }, index) => {
    const operand = operands.at(index);
    if (tiedTo === undefined || !operand?.isUse || operand.tiedTo >= 0) return;
    if (!operand.has(RegFlag.Implicit)) operands[index] = operand.withTie(tiedTo);
  });
}
