/** Follows an instruction, a register or a block through time. */
import type { Timeline } from '../../src-core/timeline/timeline.ts';
import type { Replay } from './replay.ts';
import { instrKey, keyOf, subjectOfKey, type SubjectKey } from './subjects.ts';
import type { TimelineIndex } from './timeline-index.ts';

export interface History {
  readonly subject: SubjectKey;
  /** What it was made from, nearest first. */
  readonly ancestors: readonly SubjectKey[];
  /** Itself, its ancestors and its descendants: what stands for it at other steps. */
  readonly kin: ReadonlySet<SubjectKey>;
  /** Every step that shaped it, in order. */
  readonly steps: readonly number[];
}

/** After these, an instruction is as it is because of what happened to a register. */
const REGISTER_EVENTS = new Set(['split', 'spill', 'remat', 'fold', 'reload', 'store']);

/** Breadth first, without the starting points. */
function reach(
  from: readonly SubjectKey[],
  next: (key: SubjectKey) => readonly SubjectKey[],
): SubjectKey[] {
  const seen = new Set(from);
  for (const key of seen) for (const other of next(key)) seen.add(other);
  return [...seen].slice(new Set(from).size);
}

export function descendantsOf(keys: readonly SubjectKey[], index: TimelineIndex): SubjectKey[] {
  return reach(keys, (key) => index.children.of(key));
}

/** `causes` are further steps that are known to have led to it. */
export function historyOf(
  subject: SubjectKey,
  timeline: Timeline,
  index: TimelineIndex,
  causes: readonly number[] = [],
): History {
  const ancestorsOf = (keys: readonly SubjectKey[]): SubjectKey[] =>
    reach(keys, (key) => index.parents.of(key));
  const stepsOf = (keys: readonly SubjectKey[]): number[] =>
    keys.flatMap((key) => index.touches.of(key));

  const ancestors = ancestorsOf([subject]);
  const descendants = descendantsOf([subject], index);
  const own = stepsOf([subject, ...ancestors]);
  // A reload also comes from the instruction that it serves, whose other registers are not its story.
  const { kind, id } = subjectOfKey(subject);
  const forms = kind === 'instr' ? index.lineage.formsOf(id).map(instrKey) : [];
  const earlier = forms.filter((form) => form === subject || ancestors.includes(form));
  const registers = registersBehind(stepsOf(earlier), timeline);
  const borrowed = stepsOf([...registers, ...ancestorsOf(registers)]).filter(
    (step) => isAboutRegisters(step, timeline) && !servesAnother(step, timeline),
  );
  const births = descendants.map((key) => index.madeAt(key));
  return {
    subject,
    ancestors,
    kin: new Set([subject, ...ancestors, ...descendants]),
    steps: [...new Set([...own, ...borrowed, ...births, ...causes])].sort((a, b) => a - b),
  };
}

function isAboutRegisters(step: number, timeline: Timeline): boolean {
  return timeline.subjects(step).some(({ kind }) => kind === 'reg');
}

/** LLVM has a step for each piece of a spill's code. Of those, only a store matters to the others. */
function servesAnother(step: number, timeline: Timeline): boolean {
  return timeline.kind(step) !== 'store' && timeline.step(step).reason.rule === 'llvm-spill-code';
}

function registersBehind(steps: readonly number[], timeline: Timeline): SubjectKey[] {
  return steps
    .filter((step) => REGISTER_EVENTS.has(timeline.kind(step)))
    .flatMap((step) => timeline.subjects(step).find(({ kind }) => kind === 'reg') ?? [])
    .map(keyOf);
}

/** For what the listing lacks now, a step at which it is there: its first, or its last. */
export function lastSeen(key: SubjectKey, replay: Replay): number | undefined {
  if (replay.isListed(key)) return undefined;
  const { index, timeline } = replay;
  const made = index.madeAt(key);
  if (made > timeline.position) return made;
  // IR is best known by the name that it had before selection began.
  const gone = index.touches.of(key).findLast((step) => step <= timeline.position) ?? made;
  const isIr = made < index.firstMachineStep && subjectOfKey(key).kind === 'instr';
  if (subjectOfKey(key).kind === 'reg') return made;
  return Math.max(made, (isIr ? Math.min(gone, index.firstMachineStep) : gone) - 1);
}

export interface FamilyMember {
  readonly key: SubjectKey;
  readonly depth: number;
}

/** A register's first ancestor and all that was split from it, as a tree in pre-order. */
export function familyOf(member: SubjectKey, index: TimelineIndex): FamilyMember[] {
  const firstParent = (key: SubjectKey): SubjectKey[] => index.parents.of(key).slice(0, 1);
  const root = reach([member], firstParent).at(-1) ?? member;
  const family = new Map<SubjectKey, FamilyMember>();
  const stack = [{ key: root, depth: 0 }];
  for (let top = stack.pop(); top; top = stack.pop()) {
    const { key, depth } = top;
    if (family.has(key)) continue;
    family.set(key, top);
    const children = index.children.of(key).filter((child) => firstParent(child)[0] === key);
    stack.push(...children.toReversed().map((child) => ({ key: child, depth: depth + 1 })));
  }
  return [...family.values()];
}
