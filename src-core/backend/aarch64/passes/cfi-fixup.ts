/**
 * Keeps CFI true after layout. Directives apply in the order of the text, so a block that is laid
 * out after an epilogue would otherwise be described as having no frame.
 */
import { reversePostOrder } from '../../../analysis/graph.ts';
import type { AArch64Reason } from '../../../explain/targets/aarch64.ts';
import { GENERIC } from '../../../mir/opcodes.ts';
import { atStart, before, type Block } from '../../../model/block.ts';
import type { Func } from '../../../model/func.ts';
import type { Instr } from '../../../model/instr.ts';
import type { Pass } from '../../passes/pass.ts';
import { cfi, TOGGLE_SIGNED } from '../frame/unwind.ts';

interface UnwindState {
  readonly base: string;
  readonly offset: string;
  readonly isSigned: boolean;
  /** Where each saved register is. */
  readonly saved: ReadonlyMap<string, string | undefined>;
}

const ON_ENTRY: UnwindState = { base: '$wsp', offset: '0', isSigned: false, saved: new Map() };

function applied(state: UnwindState, directive: Instr): UnwindState {
  const [name, first, second] = directive.operands[0].text.split(/,? +/);
  if (name === TOGGLE_SIGNED) return { ...state, isSigned: !state.isSigned };
  if (name === 'def_cfa') return { ...state, base: first, offset: second };
  if (name === 'def_cfa_offset') return { ...state, offset: first };
  if (name === 'def_cfa_register') return { ...state, base: first };
  return name === 'offset' || name === 'restore'
    ? { ...state, saved: new Map(state.saved).set(first, second) }
    : state;
}

function differences(from: UnwindState, to: UnwindState): string[] {
  if (from === to) return [];
  const sameFrame = from.base === to.base && from.offset === to.offset;
  const moved = [...new Set([...from.saved.keys(), ...to.saved.keys()])].filter(
    (reg) => from.saved.get(reg) !== to.saved.get(reg),
  );
  const places = moved.map((reg) =>
    to.saved.get(reg) ? `offset ${reg}, ${to.saved.get(reg)}` : `restore ${reg}`,
  );
  return [
    ...(from.isSigned === to.isSigned ? [] : [TOGGLE_SIGNED]),
    ...(sameFrame ? [] : [`def_cfa ${to.base}, ${to.offset}`]),
    ...places,
  ];
}

function directivesIn(block: Block): Instr[] {
  const directives: Instr[] = [];
  for (let instr = block.first; instr; instr = instr.next) {
    if (instr.opcode === GENERIC.CFI_INSTRUCTION) directives.push(instr);
  }
  return directives;
}

/** The state in which control enters each block. */
function entryStates(fn: Func): Map<Block, UnwindState> {
  const states = new Map([[fn.entry, ON_ENTRY]]);
  for (const block of reversePostOrder(fn)) {
    const leaving = directivesIn(block).reduce(applied, states.get(block) ?? ON_ENTRY);
    for (const successor of block.successors)
      if (!states.has(successor)) states.set(successor, leaving);
  }
  return states;
}

export const cfiFixup: Pass = {
  name: 'cfi-fixup',
  description: 'Keeps the unwind directives true in layout order',
  input: 'machine',
  needs: ['no-vregs'],
  run({ fn, record }) {
    const all = fn.blocks().flatMap(directivesIn);
    // MIR from llc may have been fixed up already.
    if (
      all.length === 0 ||
      all.some(({ operands }) => operands[0].text.startsWith('remember_state'))
    )
      return;
    const wanted = entryStates(fn);
    let state = ON_ENTRY;
    let earlier: { readonly state: UnwindState; readonly until: Instr }[] = [];
    for (const block of fn.blocks()) {
      const own = directivesIn(block);
      const needed = wanted.get(block) ?? state;
      const missing = differences(state, needed);
      if (missing.length > 0) {
        const remembered = earlier.findLast((one) => differences(one.state, needed).length === 0);
        const directives = remembered ? ['restore_state'] : missing;
        const reason: AArch64Reason = { rule: 'aarch64-unwind-state-restored', directives };
        record.step({ kind: 'cfi', subjects: [block], reason }, (edit) => {
          if (remembered) edit.insert(before(remembered.until), cfi('remember_state'));
          const start = atStart(block);
          for (const directive of directives) edit.insert(start, cfi(directive));
        });
        earlier = [];
      }
      state = needed;
      for (const until of own) {
        earlier.push({ state, until });
        state = applied(state, until);
      }
    }
  },
};
