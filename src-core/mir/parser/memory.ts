/** Reads a memory operand, in today's spelling `(load (s32) …)` or the older `(load 4 …)`. */
import type { MemoryBase, MemoryOperand } from '../../model/detail.ts';
import { commonAlignment } from '../../support/bits.ts';
import { unquoteName } from '../names.ts';
import { NAME, OFFSET, readOffset } from './operands.ts';
import { splitList, SyntaxFault } from './pieces.ts';
import type { MachineScope } from './scope.ts';

const ORDERING = '(?: (unordered|monotonic|acquire|release|acq_rel|seq_cst))?';
const ACCESS = new RegExp(
  String.raw`^((?:[-a-z]+ |"[^"]*" )*?)(load store|load|store)(?: syncscope\("[^"]*"\))?` +
    String.raw`${ORDERING}${ORDERING} (\d+|unknown-size|\([^)]*\))` +
    String.raw`(?: (?:from|into|on) (.+?)${OFFSET})?$`,
);
const GLOBAL = new RegExp(`^@${NAME}$`);
const AREAS = ['constant-pool', 'jump-table', 'got', 'stack'] as const;

export function readMemoryOperand(text: string, scope: MachineScope): MemoryOperand {
  const [access = '', ...options] = /^\(.*\)$/.test(text) ? splitList(text.slice(1, -1)) : [];
  const match = ACCESS.exec(access);
  if (!match) {
    if (scope.syntax === 'dump') return { loads: true, stores: true, text };
    throw new SyntaxFault("expected a memory operand, such as '(load (s32))'", text);
  }
  const [, flags, direction, , , size] = match;
  const [ordering, , , base, offsetText] = match.slice(3) as (string | undefined)[];
  const bytes = bytesOf(size);
  const offset = readOffset(offsetText);
  return {
    loads: direction !== 'store',
    stores: direction !== 'load',
    bytes,
    alignment: alignmentOf(options, bytes, offset),
    base: base === undefined ? undefined : readBase(base, scope),
    offset,
    flags: flags.match(/[^" ]+/g) ?? undefined,
    ordering,
    text,
  };
}

/** A pointer's size is not written, nor is a scalable vector's. */
function bytesOf(size: string): number | undefined {
  if (/^\d+$/.test(size)) return Number(size);
  const match = /^\((?:<(\d+) x )?[sif](\d+)>?\)$/.exec(size);
  return match ? Math.ceil((Number(match.at(1) ?? 1) * Number(match[2])) / 8) : undefined;
}

function alignmentOf(
  options: string[],
  bytes: number | undefined,
  offset: number,
): number | undefined {
  const written = options.map((option) => /^(?:base)?align (\d+)$/.exec(option)?.[1]).find(Boolean);
  const alignment = written === undefined ? bytes : Number(written);
  return alignment && commonAlignment(alignment, offset);
}

function readBase(text: string, scope: MachineScope): MemoryBase {
  const frame = /^%((?:fixed-)?stack\.\d+)(?:\.(\S+))?$/.exec(text);
  if (frame) return { kind: 'frame', index: scope.frameObject(frame[1], frame.at(2)) };
  const global = GLOBAL.exec(text);
  if (global) return { kind: 'global', name: unquoteName(global[1]) };
  const area = AREAS.find((kind) => kind === text);
  return area ? { kind: area } : { kind: 'text', text };
}
