/** One function's timeline in the window, with all that views ask of it. It knows no Svelte. */
import { explainWith, type Explainable } from '../../src-core/explain/explain.ts';
import type { Explanation, Vocabulary } from '../../src-core/explain/narrator.ts';
import type { MachineDescription } from '../../src-core/machine/description.ts';
import { machineFrom, type Machine } from '../../src-core/machine/machine.ts';
import { opcodeResolver } from '../../src-core/mir/opcodes.ts';
import type { Func } from '../../src-core/model/func.ts';
import type { Recording, Refusal } from '../../src-core/timeline/step.ts';
import { Timeline, type Step } from '../../src-core/timeline/timeline.ts';
import { StepChanges } from './changes.ts';
import { linked, partsOf, withoutLinks } from './phrases.ts';
import { Speller } from './speller.ts';
import { blockKey, instrKey, keyOf, regKey, subjectOfKey, type SubjectKey } from './subjects.ts';
import { TimelineIndex } from './timeline-index.ts';

/** The state at one step. `fn` changes in place, so a new frame is how views learn of it. */
export interface Frame {
  readonly step: Step;
  readonly fn: Func;
  readonly changes: StepChanges;
}

/** A number after `%` that does not begin the text of a link. */
const BARE_REGISTER = /(?<!\uE001)%\d/;
const STEPS_A_SLICE = 200;
const SLICE_MILLISECONDS = 30;

export class Replay {
  readonly timeline: Timeline;
  readonly target: Machine | undefined;
  readonly index: TimelineIndex;
  readonly speller: Speller;
  private refusalsBySubject: Map<SubjectKey, Refusal[]> | undefined;

  private constructor(recording: Recording, description: MachineDescription | undefined) {
    this.target = description && machineFrom(description);
    this.timeline = new Timeline(recording, opcodeResolver(this.target));
    this.index = new TimelineIndex(this.timeline, this.target);
    this.speller = new Speller(this.timeline, this.target);
  }

  /** Walks the whole timeline in slices, awaiting `pause` between them so the window stays alive. */
  static async load(
    recording: Recording,
    description: MachineDescription | undefined,
    pause: (progress: number) => Promise<void>,
  ): Promise<Replay> {
    const replay = new Replay(recording, description);
    const { index, timeline, speller } = replay;
    let deadline = performance.now() + SLICE_MILLISECONDS;
    while (index.progress < 1) {
      index.advance(STEPS_A_SLICE);
      if (performance.now() < deadline) continue;
      await pause(index.progress);
      deadline = performance.now() + SLICE_MILLISECONDS;
    }
    const lastIrStep = Math.min(timeline.lastStep, Math.max(0, index.firstMachineStep - 1));
    replay.visit(lastIrStep, () => speller.nameValues());
    return replay;
  }

  get lastStep(): number {
    return this.timeline.lastStep;
  }

  frameAt(step: number): Frame {
    const fn = this.timeline.seek(step);
    const changes = new StepChanges(this.timeline.edits(step));
    return { step: this.timeline.step(step), fn, changes };
  }

  /** Looks at another state, and comes back. */
  visit<Result>(step: number, look: (fn: Func) => Result): Result {
    const { position } = this.timeline;
    try {
      return look(this.timeline.seek(step));
    } finally {
      this.timeline.seek(position);
    }
  }

  /** Spells things as the listing of a step does. */
  vocabularyAt(step: number): Vocabulary {
    const { names, firstMachineStep } = this.index;
    return names.vocabulary(step, step >= firstMachineStep, this.speller.irNamingAt(step));
  }

  /** The same, with each name a link. */
  linksAt(step: number): Vocabulary {
    const plain = this.vocabularyAt(step);
    return {
      reg: (id) => linked({ text: plain.reg(id), step, subject: regKey(id) }),
      block: (id) => linked({ text: plain.block(id), step, subject: blockKey(id) }),
      instr: (id) => linked({ text: plain.instr(id), step, subject: instrKey(id) }),
      slot: (slot) => linked({ text: plain.slot(slot), step, slot }),
    };
  }

  /** Briefly: `%3`, `bb.2`, `%3 = tLDRpci`. What is yet to be made has its first name. */
  nameOf(key: SubjectKey, step = this.timeline.position): string {
    const words = this.vocabularyAt(Math.max(step, this.index.madeAt(key)));
    const subject = subjectOfKey(key);
    if (subject.kind === 'instr') return words.instr(subject.id);
    return subject.kind === 'reg' ? words.reg(subject.id) : words.block(subject.id);
  }

  /** Whether the listing of the present step shows it. */
  isListed(key: SubjectKey): boolean {
    const { fn } = this.timeline;
    const { kind, id } = subjectOfKey(key);
    if (kind === 'reg') {
      const isParameter = !fn.has('machine') && fn.parameters.includes(id);
      return isParameter || fn.defs(id).length + fn.uses(id).length > 0;
    }
    return (kind === 'instr' ? fn.allInstrs.at(id) : fn.allBlocks.at(id))?.attached ?? false;
  }

  explain(decision: Explainable, words: Vocabulary): Explanation {
    try {
      return explainWith(decision, words);
    } catch {
      // Reasons come from a file, which another release or a plugin may have written.
      return { summary: `A step of kind ${decision.kind}, whose reason cannot be read.` };
    }
  }

  /** In the names of that step, as links. */
  explainStep(step: number): Explanation {
    const told = this.explain(this.timeline.step(step), this.linksAt(step));
    if (step < this.index.firstMachineStep) return told;
    const link = (phrase: string): string => this.linkLabels(phrase, step);
    return {
      summary: link(told.summary),
      notes: told.notes?.map(link),
      evidence: told.evidence?.map((table) => ({
        ...table,
        rows: table.rows.map((row) => ({ ...row, cells: row.cells.map(link) })),
      })),
    };
  }

  summary(step: number): string {
    return withoutLinks(this.explainStep(step).summary);
  }

  /** LLVM's log and a plugin's own words name registers by their numbers. */
  private linkLabels(phrase: string, step: number): string {
    if (!BARE_REGISTER.test(phrase)) return phrase;
    const link = (text: string, label: string): string => {
      const reg = this.index.names.registerCalled(label, step);
      return reg === undefined ? text : linked({ text, step, subject: regKey(reg) });
    };
    return partsOf(phrase)
      .map((part) => (typeof part === 'string' ? part.replace(/%(\d+)\b/g, link) : linked(part)))
      .join('');
  }

  /** The decisions not to act on any of the subjects, in order. */
  refusalsOf(subjects: Iterable<SubjectKey>): Refusal[] {
    const bySubject = (this.refusalsBySubject ??= groupRefusals(this.timeline.refusals()));
    const refusals = new Set([...subjects].flatMap((key) => bySubject.get(key) ?? []));
    return [...refusals].sort((a, b) => a.afterStep - b.afterStep);
  }
}

/** A refusal is about each of its subjects, as about both halves of a pair. */
function groupRefusals(refusals: readonly Refusal[]): Map<SubjectKey, Refusal[]> {
  const groups = new Map<SubjectKey, Refusal[]>();
  for (const refusal of refusals) {
    for (const key of refusal.subjects.map(keyOf))
      if (!groups.get(key)?.push(refusal)) groups.set(key, [refusal]);
  }
  return groups;
}
