/** Puts what a run found in memory, and what it left there, into rows of a report. */
import type { MemoryReport } from '../../session/reports/run.ts';
import type { Program } from './program.ts';
import { showBytes, showInteger, showPlace, spell } from './show.ts';
import { bitsOfCells, cellsOfBits, isFixed, type Cell } from './values.ts';
import type { Behaviour, Span } from './world/behaviour.ts';
import { runsOf } from './world/pages.ts';

export const MOST_REPORTED = 1000;
const BYTES_PER_ROW = 16;
const INTEGER_BYTES = [1, 2, 4, 8];

interface Row {
  readonly address: number;
  readonly cells: readonly Cell[];
  readonly value?: string;
}

function rowsOf({ address, cells }: Omit<Span, 'object'>): Row[] {
  if (INTEGER_BYTES.includes(cells.length) && cells.every(isFixed))
    return [{ address, cells, value: showInteger(bitsOfCells(cells), 8 * cells.length) }];
  return Array.from({ length: Math.ceil(cells.length / BYTES_PER_ROW) }, (_, row) => ({
    address: address + row * BYTES_PER_ROW,
    cells: cells.slice(row * BYTES_PER_ROW, (row + 1) * BYTES_PER_ROW),
  }));
}

function report(program: Program, input: Behaviour, rows: readonly Row[]): MemoryReport[] {
  return rows.slice(0, MOST_REPORTED).map(({ address, cells, value }) => ({
    address: showPlace(program, input, address),
    bytes: showBytes(cells),
    value,
  }));
}

export function reportWritten(
  program: Program,
  input: Behaviour,
  spans: readonly Omit<Span, 'object'>[],
): MemoryReport[] {
  return report(program, input, spans.flatMap(rowsOf));
}

/** A value has the type that it was first loaded as. */
export function reportFound(program: Program, input: Behaviour): MemoryReport[] {
  const rest = new Map(input.found.entries());
  const rows: Row[] = [];
  for (const { address, type, value } of input.choices) {
    if (address === undefined) continue;
    const cells = cellsOfBits(value, program.layout.storeSizeOf(type));
    if (cells.some((byte, at) => rest.get(address + at) !== byte)) continue;
    cells.forEach((_, at) => rest.delete(address + at));
    rows.push({ address, cells, value: spell(program, value, type) });
  }
  for (const [address, length] of runsOf([...rest.keys()].sort((a, b) => a - b))) {
    const cells = Array.from({ length }, (_, at) => rest.get(address + at) ?? 0);
    rows.push(...rowsOf({ address, cells }));
  }
  return report(
    program,
    input,
    rows.sort((a, b) => a.address - b.address),
  );
}
