/** Pairs the instructions of an allocated function with the baseline's, and lists what must hold. */
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import { RegFlag, type Operand } from '../../model/operand.ts';
import type { AllocationBaseline } from './baseline.ts';
import { Summariser, type Reading } from './summary.ts';
import { UNRECOGNISED, type Sym } from './symbols.ts';

/** An operand must read `actual` where the baseline read `expected`. */
export interface Obligation {
  readonly instr: Instr;
  readonly operand: Operand;
  readonly original: Operand;
  /** The place of `original` in its instruction. */
  readonly index: number;
  readonly expected: Sym;
  readonly actual: Sym;
}

/** Each input of the original must be in one of the places that the folded instruction reads. */
export interface Fold {
  readonly instr: Instr;
  readonly inputs: readonly {
    readonly original: Operand;
    readonly expected: readonly Sym[];
    readonly candidates: readonly (readonly Sym[])[];
  }[];
  /** The definition of one register was folded into it, so that register is read no more. */
  readonly absorbsOne: boolean;
}

export class AllocatedSummariser extends Summariser {
  readonly obligations: Obligation[] = [];
  readonly folds: Fold[] = [];
  /** The instructions that no longer compute what they did. */
  readonly altered: Instr[] = [];

  constructor(
    fn: Func,
    protected readonly baseline: AllocationBaseline,
  ) {
    super(fn, baseline.target, baseline.symbols);
  }

  protected get forgetsUpperWords(): boolean {
    return false;
  }

  protected compute(instr: Instr): void {
    const original = this.originalOf(instr);
    if (!original) return this.computeAgain(instr);
    if (altersConstant(instr, original)) this.altered.push(instr);
    const paired = pairOperands(instr, original);
    const clobbered = this.symbols.clobbered(instr);
    paired.forEach((operand) => {
      if (this.clobbersEarly(instr, operand)) this.write(operand, () => clobbered);
    });
    paired.forEach((operand, index) => this.require(instr, operand, original, index));
    // The callee destroys what it always did, whatever the call says now.
    this.clobber(original.operands, clobbered);
    paired.forEach((operand, index) => {
      if (operand.isDef)
        this.write(operand, (word) => this.symbols.result(original.id, index, word));
    });
  }

  /** A copy of an instruction elsewhere is a rematerialisation. Only execution can judge its inputs. */
  private computeAgain(instr: Instr): void {
    const source =
      instr.origins.length === 1 ? this.baseline.readings.get(instr.origins[0]) : undefined;
    this.writeUnrecognised(instr);
    if (source?.opcode !== instr.opcode) return;
    if (altersConstant(instr, source)) this.altered.push(instr);
    this.recompute(instr, source);
  }

  protected recompute(instr: Instr, original: Reading): void {
    original.operands.forEach((was, index) => {
      const operand = instr.operands.at(index);
      if (!was.isDef || !operand?.isDef) return;
      const { symbols } = this;
      this.write(operand, (word) => symbols.recomputed(symbols.result(original.id, index, word)));
    });
  }

  private clobbersEarly({ operands }: Instr, operand: Operand): boolean {
    if (!operand.isDef || !operand.has(RegFlag.EarlyClobber)) return false;
    return !operands.some(({ tiedTo }) => tiedTo >= 0 && operands[tiedTo] === operand);
  }

  /** A folded instruction is found through what it was made from. */
  private originalOf(instr: Instr): Reading | undefined {
    const { readings } = this.baseline;
    const original = readings.get(instr.id) ?? instr.origins.map((id) => readings.get(id)).at(0);
    const replaced = original?.id === instr.id || !this.fn.allInstrs[original?.id ?? 0].attached;
    return replaced && original?.block.id === instr.block.id ? original : undefined;
  }

  protected writeUnrecognised(instr: Instr): void {
    for (const operand of instr.operands) {
      if (operand.isDef) this.write(operand, () => UNRECOGNISED);
    }
  }

  private require(instr: Instr, operand: Operand, reading: Reading, index: number): void {
    const expected = reading.reads[index];
    if (!expected) return;
    const original = reading.operands[index];
    const symbols = operand.isReg
      ? this.contentsOf(operand)
      : [this.symbols.constant(this.addressOf(operand.text), 0)];
    for (let word = 0; word < symbols.length && word < expected.length; word++) {
      const actual = symbols[word];
      this.obligations.push({ instr, operand, original, index, expected: expected[word], actual });
    }
  }
}

function altersConstant({ opcode, operands }: Instr, original: Reading): boolean {
  const differs = (was: Operand, index: number): boolean =>
    was.kind === 'imm' && was.wideValue !== operands.at(index)?.wideValue;
  return opcode === original.opcode && original.operands.some(differs);
}

/** A sparse list: each operand that has a counterpart, at the counterpart's index in the baseline. */
function pairOperands(instr: Instr, original: Reading): Operand[] {
  const paired: Operand[] = [];
  const unpaired = instr.opcode === original.opcode ? undefined : instr.operands.slice();
  original.operands.forEach((was, index) => {
    if (!was.isVirtual && !was.isPhysical) return;
    const operand = unpaired ? foldedOperand(was, unpaired) : instr.operands.at(index);
    if (!operand || operand.isDef !== was.isDef) return;
    if (!operand.isReg && !isSymbol(operand)) return;
    unpaired?.splice(unpaired.indexOf(operand), 1);
    paired[index] = operand;
  });
  return paired;
}

/** A fold keeps the physical operands, and turns the register that held an address into a symbol. */
function foldedOperand(was: Operand, candidates: readonly Operand[]): Operand | undefined {
  const operands = candidates.filter(({ isDef }) => isDef === was.isDef);
  if (was.isPhysical) return operands.find(({ isReg, reg }) => isReg && reg === was.reg);
  return operands.find((one) => (was.isDef ? !one.has(RegFlag.Implicit) : isSymbol(one)));
}

function isSymbol({ kind }: Operand): boolean {
  return kind === 'global' || kind === 'symbol';
}
