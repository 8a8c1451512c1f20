/** Holds the kind and the reason of each of LLVM's decisions against what its edits did. */
import type { ProbeReason } from '../../../src-core/explain/llvm/probe-reasons.ts';
import type { Instr } from '../../../src-core/model/instr.ts';
import { Trait } from '../../../src-core/model/opcode.ts';
import type { Timeline } from '../../../src-core/timeline/timeline.ts';

export function falseClaims(timeline: Timeline): string[] {
  const faults: string[] = [];
  for (let step = 1; step <= timeline.lastStep; step++) {
    const fault = faultOf(timeline, step);
    if (fault) faults.push(`step ${step} of ${timeline.fn.name}, ${timeline.kind(step)}, ${fault}`);
  }
  return faults;
}

function faultOf(timeline: Timeline, step: number): string | false | undefined {
  const added = timeline
    .edits(step)
    .flatMap((edit) => (edit.kind === 'place-instr' && !edit.fromBlock ? edit.instr : []))
    .filter((instr) => !instr.is(Trait.Debug));
  const fn = timeline.seek(step);
  const { kind, subjects } = timeline.step(step);
  const reason = timeline.step(step).reason as ProbeReason;
  const accesses = added.filter(({ detail }) => detail.memory).length;
  const first = subjects.at(0)?.kind === 'instr' ? fn.allInstrs[subjects[0].id] : undefined;
  const isNamed = (instr: Instr | undefined, name: string) => instr?.opcode.name === name;
  if (reason.rule === 'llvm-assigned') return reason.register === '' && 'names no register';
  if (reason.rule === 'llvm-spilled')
    return reason.slot === undefined && reason.stores + reason.reloads > 0 && 'names no slot';
  if (reason.rule === 'llvm-spill-code') {
    if (kind === 'fold') return added.some((one) => isNamed(one, 'KILL')) && 'adds a KILL';
    return (kind === 'store' || kind === 'reload') && accesses > 1 && 'adds several accesses';
  }
  if (reason.rule !== 'llvm-edit') return undefined;
  switch (kind) {
    case 'coalesce':
      return reason.joined && fn.defs(reason.joined[0]).length > 0 && 'leaves both registers';
    case 'remat':
      return added.every((one) => isNamed(one, 'COPY')) && 'adds only a copy';
    case 'cse':
      return reason.added + reason.removed === 1 && isNamed(first, 'COPY') && 'removes a copy';
    case 'split-edge':
      return subjects.at(0)?.kind !== 'block' && 'adds no block';
    case 'two-address':
      return added.length === 1 && first && first !== added[0] && 'names an old instruction';
    default:
      return undefined;
  }
}
