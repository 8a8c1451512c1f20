/** Reads the lines at the head of a block, which .mir files and dumps share. */
import { CERTAIN, type Block, type BlockDetail } from '../../model/block.ts';
import { splitList, SyntaxFault } from './pieces.ts';
import type { MachineScope } from './scope.ts';

export interface BlockHeader {
  readonly number: number;
  readonly detail: BlockDetail;
}

export interface Successors {
  readonly blocks: Block[];
  readonly probabilities: number[] | undefined;
}

const HEADER = /^bb\.(-?\d+)(?:\.(.+?))??\s*(?:\((.*)\))?\s*:\s*(?:;.*)?$/;

export function isBlockHeader(line: string): boolean {
  return line.startsWith('bb.');
}

/** `bb.3.for.body (align 4):` */
export function readBlockHeader(line: string): BlockHeader {
  const match = HEADER.exec(line);
  if (!match) throw new SyntaxFault("expected a block's label, such as 'bb.0.entry:'", line);
  const name = match.at(2);
  const attributes = splitList(match.at(3) ?? '');
  const alignment = attributes.find((each) => /^align \d+$/.test(each))?.slice('align '.length);
  const irNumber = /%ir-block\.(\d+)\b/.exec(line)?.[1];
  const detail: BlockDetail = {
    ...(name !== undefined && { name }),
    ...(irNumber !== undefined && { inputNumber: Number(irNumber) }),
    ...(attributes.length > 0 && { attributes }),
    ...(alignment !== undefined && { alignment: Number(alignment) }),
    ...(attributes.some((each) => each.includes('address-taken')) && { addressTaken: true }),
  };
  return { number: Number(match[1]), detail };
}

/** What follows `successors:`. Weights that do not add up to certainty are scaled, as llc does. */
export function readSuccessors(list: string, scope: MachineScope): Successors {
  const matches = splitList(list).map((item) => {
    const match = /^%bb\.(\d+)(?:\.[^\s(]*)?\s*(?:\((0x[\da-f]{1,8}|\d{1,10})\))?$/i.exec(item);
    if (!match) throw new SyntaxFault("expected a successor, such as '%bb.1(0x40000000)'", item);
    return match;
  });
  const blocks = matches.map(([, number]) => scope.edit.fn.block(scope.block(number)));
  if (matches.every((match) => match.at(2) === undefined))
    return { blocks, probabilities: undefined };
  const weights = matches.map((match) => Number(match.at(2) ?? 0));
  return { blocks, probabilities: scope.syntax === 'dump' ? weights : normalised(weights) };
}

function normalised(weights: number[]): number[] {
  const sum = weights.reduce((total, weight) => total + weight, 0);
  if (Math.abs(sum - CERTAIN) <= weights.length) return weights;
  return weights.map((weight) =>
    Math.round(CERTAIN * (sum === 0 ? 1 / weights.length : weight / sum)),
  );
}

/** What follows `liveins:`. A name keeps its lane mask, if it has one. */
export function readLiveIns(list: string): string[] {
  return splitList(list).map((item) => {
    if (!/^\$\w+(:\w+)?$/.test(item)) throw new SyntaxFault('expected a physical register', item);
    return item.slice(1);
  });
}
