/**
 * Takes away the licences that let two right builds of a function differ.
 *
 * When our interpreter cannot run a function, nothing tells whether an input is defined for it. But
 * without its flags, its promises and its undefined constants, nearly every input is. If two builds of
 * that function still differ, one of them is wrong.
 */
import { intrinsicName } from '../../ir/instructions.ts';
import { FAST_MATH_FLAGS } from '../../ir/parser/keywords.ts';
import type { Func } from '../../model/func.ts';
import type { Instr } from '../../model/instr.ts';
import type { Operand } from '../../model/operand.ts';
import { DOUBLE, FLOAT, scalarType, type Type } from '../../model/type.ts';
import { formatOf } from '../exec/floats.ts';
import type { Program } from '../exec/program.ts';
import { bitsOfCells, type Cell } from '../exec/values.ts';
import type { Behaviour } from '../exec/world/behaviour.ts';
import type { ReplayMemory } from '../exec/world/replay-memory.ts';

const FLAGS = ['nsw', 'nuw', 'nusw', 'exact', 'disjoint', 'nneg', 'samesign', 'inbounds'];
const WORDS = [...FLAGS, ...FAST_MATH_FLAGS, 'noalias', 'noundef', 'nonnull'].join('|');
const LICENCE = new RegExp(
  [
    '"(?:no-(?:nans|infs|signed-zeros)|unsafe|approx-func)-fp-math"="true"',
    '("[^"]*")',
    String.raw`, !(?:tbaa|tbaa\.struct|range|nonnull|noundef|align|noalias|alias\.scope|invariant\.load|fpmath) !\d+`,
    String.raw` (?:range|nofpclass)\([^)]*\)`,
    String.raw` (?:${WORDS})(?=[ ,)])`,
    String.raw`(?<= )(undef|poison)\b(?!:)`,
  ].join('|'),
  'g',
);
/** These give poison, or worse, for some values of their last operand. */
const PARTIAL = /^(shl|[la]shr|[su](div|rem)|(extract|insert)element|fpto[su]i)$/;
const PARTIAL_INTRINSICS =
  /^(assume|fmuladd|powi|m(in|ax)num|ll?r(ound|int)|[su](mul|div)\.fix.*|.*(vp\..*|\.u|reduce\.fm(in|ax)|partial\.reduce.*|cttz\.elts|lane\.mask|neon\.[su](add|min|max)v))$/;
/** What these give depends on where the code and its frame are, or on when it runs. */
const UNREPEATABLE_INTRINSICS =
  /^(eh\..*|.*(return|frame|local)address|sponentry|read.*(counter|register)|x86\.rd.*|objectsize|is\.constant)$/;
/** A target's intrinsic takes an undefined vector to say that some lanes of its result do not matter. */
const SPARE_LANES =
  /(?<=@llvm\.(?:aarch64|arm|riscv|x86)\..*)(<((?:vscale x )?\d+) x (\w+)>) (?:undef|poison)\b/g;
const PLAIN_ALIGNMENT = 64;
const WITH_POISON_FLAG = ['ctlz', 'cttz', 'abs'];

/** Some faults show only while spare lanes are left undefined, which `keepsSpareLanes` does. */
export function tame(text: string, keepsSpareLanes = false): string {
  const spared = keepsSpareLanes ? [...text.matchAll(SPARE_LANES)] : [];
  const ends = new Set(spared.map((match) => match.index + match[0].length));
  return text.replace(
    LICENCE,
    (licence, quoted: string | undefined, open: string | undefined, at: number) => {
      if (open) return ends.has(at + open.length) ? open : 'zeroinitializer';
      return quoted ?? licence.replace(/^(".*")="true"$|^.*$/, '$1');
    },
  );
}

/** Where `tame` would put zeros. What is the same with both does not depend on those lanes. */
export function withOnesInSpareLanes(text: string): string {
  return text.replace(SPARE_LANES, (_, type: string, count: string, lane: string) => {
    const first = `insertelement (${type} poison, ${lane} ${lane.startsWith('i') ? '-1' : '-1.0'}, i32 0)`;
    return `${type} shufflevector (${type} ${first}, ${type} poison, <${count} x i32> zeroinitializer)`;
  });
}

/** An output that the text never names holds whatever the register held. */
function leavesOutputUnset({ constant }: Operand): boolean {
  if (constant?.kind !== 'asm') return false;
  const rules = constant.constraints.split(',');
  const isNamed = (at: number): boolean => new RegExp(`\\$\\{?${at}\\b`).test(constant.template);
  return rules.some(
    (rule, at) => /^=&?[a-zA-Z]/.test(rule) && !rules.includes(`${at}`) && !isNamed(at),
  );
}

function isPartial(instr: Instr): boolean {
  if (instr.operands.some(leavesOutputUnset)) return true;
  const last = instr.operands.at(-1)?.constant;
  const name = intrinsicName(instr) ?? '';
  const isLabel = ({ constant }: Operand): boolean => constant?.kind === 'block-address';
  const leaksLabel = instr.opcode.name !== 'callbr' && instr.operands.some(isLabel);
  if (UNREPEATABLE_INTRINSICS.test(name) || leaksLabel) return true;
  if (WITH_POISON_FLAG.includes(name)) return last?.kind !== 'int' || last.value !== 0n;
  if (instr.opcode.name === 'unreachable') return instr.previous?.opcode.name !== 'call';
  return PARTIAL_INTRINSICS.test(name) || (PARTIAL.test(instr.opcode.name) && !last);
}

/** An operation that is undefined for some inputs even after taming, by its name. */
export function untamedOperation(
  fn: Func,
  impliedFlags: readonly string[] = [],
): string | undefined {
  const instr = fn.instrs().find(isPartial);
  const unusual = realsIn(fn).find((type) => type.text !== FLOAT.text && type.text !== DOUBLE.text);
  if (instr) return intrinsicName(instr) ?? instr.opcode.name;
  return unusual?.text ?? (hasReals(fn) ? impliedFlags.at(0) : undefined);
}

function realsIn(fn: Func): Type[] {
  const results = fn
    .instrs()
    .flatMap(({ result, operands }) => (result === undefined ? [] : fn.typeOf(operands[0])));
  return results.map(scalarType).filter(({ kind }) => kind === 'float');
}

export function hasReals(fn: Func): boolean {
  return realsIn(fn).length > 0;
}

/** Whether its pointers are far apart and well aligned, which suits any function. */
export function hasPlainPointers({ space }: Program, { choices }: Behaviour): boolean {
  const addresses = choices.flatMap(({ type, value }) =>
    type.kind === 'pointer' && value !== 0n ? Number(value) : [],
  );
  const regions = new Set(addresses.map((address) => space.regionOf(address)));
  return (
    regions.size === addresses.length &&
    addresses.every((address) => address % PLAIN_ALIGNMENT === 0)
  );
}

/** Whether anything that it gives looks like a NaN, whose other bits two right builds need not share. */
export function showsNaN({ result, events, written }: Behaviour, memory: ReplayMemory): boolean {
  const given = events.flatMap((event) => (event.kind === 'call' ? event.arguments : []));
  const stored = written.map(({ address, cells }) =>
    memory.read(address - (address % 8), cells.length + 16),
  );
  const holds = (cells: readonly Cell[], type: Type): boolean => {
    const [format, size] = [formatOf(type), formatOf(type).bits / 8];
    return cells.some((_, at) => at % size === 0 && format.isNaN(bitsOfCells(cells, at, size)));
  };
  return [result, ...given, ...stored].some((cells) => holds(cells, FLOAT) || holds(cells, DOUBLE));
}
