/**
 * Writes a line's tokens into an element. A step in a large function can replace every line on
 * screen, and a reactive block for each token took most of that frame.
 */
import { differs, type Token } from '../../replay/speller.ts';
import type { SubjectKey } from '../../replay/subjects.ts';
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

/** What each element last had painted into it. */
const painted = new WeakMap<Element, string>();

/** An attachment. Listeners are on the list around the lines, and read `data-subject`. */
export function paintTokens(tokens: readonly Token[], emphasis: Emphasis): (into: Element) => void {
  return (into) => {
    const classes = tokens.map((_, index) => classOf(tokens, index, emphasis));
    const look = tokens
      .map(({ text, subject, home }, at) => [classes[at], text, subject, home])
      .join();
    if (painted.get(into) === look) return;
    painted.set(into, look);
    into.replaceChildren(...nodesOf(tokens, classes));
  };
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

function nodesOf(tokens: readonly Token[], classes: readonly string[]): (Element | string)[] {
  const nodes: (Element | string)[] = [];
  tokens.forEach(({ text, subject, home }, index) => {
    const last = nodes.at(-1);
    if (classes[index] !== '') nodes.push(span(classes[index], text, subject));
    else if (typeof last === 'string') nodes[nodes.length - 1] = last + text;
    else nodes.push(text);
    if (home) nodes.push(span('physical', `·${home}`, subject));
  });
  return nodes;
}

function span(className: string, text: string, subject: SubjectKey | undefined): Element {
  const element = document.createElement('span');
  element.className = className;
  element.textContent = text;
  if (subject !== undefined) element.setAttribute('data-subject', `${subject}`);
  return element;
}
