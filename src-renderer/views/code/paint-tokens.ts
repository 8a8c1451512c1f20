/**
 * Writes a line's tokens into an element. A step in a large function can replace every line on
 * screen, and a reactive block for each token took most of that frame.
 */
import { differs, type Token } from '../../replay/speller.ts';
import type { SubjectKey } from '../../replay/subjects.ts';
import { paintRuns, Runs } from '../../ui/runs.ts';
import './tokens.css';

export interface Emphasis {
  /** Another spelling of the line. What it lacks is marked. */
  readonly formerly?: readonly Token[];
  /** What a step that changed no code was about. It is marked as a change is. */
  readonly topic?: SubjectKey;
  readonly selection?: SubjectKey;
  readonly kin?: ReadonlySet<SubjectKey>;
}

/** These have the colour of the line itself, and need no element. */
const PLAIN = new Set(['punctuation', 'keyword', 'type', 'metadata']);

/** An attachment. */
export function paintTokens(tokens: readonly Token[], emphasis: Emphasis): (into: Element) => void {
  return (into) => void paintRuns(into, runsOf(tokens, emphasis));
}

function classOf(
  tokens: readonly Token[],
  index: number,
  { formerly, topic, selection, kin }: Emphasis,
): string {
  const { kind, subject } = tokens[index];
  const own = PLAIN.has(kind) ? '' : kind;
  const isTopic = topic !== undefined && subject === topic;
  const marked = isTopic || (formerly && differs(tokens, formerly, index)) ? `${own} new` : own;
  if (subject === undefined || !kin?.has(subject)) return marked;
  return `${marked} ${subject === selection ? 'selected' : 'related'}`;
}

export function runsOf(tokens: readonly Token[], emphasis: Emphasis): Runs {
  const runs = new Runs();
  tokens.forEach(({ text, subject, home, variable }, index) => {
    const className = classOf(tokens, index, emphasis);
    runs.add(className === '' ? text : { className, text, subject });
    if (home) runs.add({ className: 'physical', text: `·${home}`, subject });
    if (!variable) return;
    runs.add(' ');
    runs.add({
      className: variable.isSelected ? 'variable selected' : 'variable',
      text: `(${variable.name})`,
    });
  });
  return runs;
}
