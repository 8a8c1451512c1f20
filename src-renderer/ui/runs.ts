/**
 * Writes styled text into an element, reusing the nodes that it has. A step can replace every line and
 * phrase on screen, and changing a node costs the browser far less than replacing it.
 */
import type { SubjectKey } from '../replay/subjects.ts';

export interface Run {
  readonly className: string;
  readonly text: string;
  /** Listeners are further out, and read it from `data-subject`. */
  readonly subject?: SubjectKey;
  /** By default, `span`. */
  readonly tag?: 'code' | 'button';
}

/** Plain text and elements take turns, so that the nodes of one line can serve for any other. */
export class Runs {
  readonly styled: Run[] = [];
  /** What comes before each of those, and after the last. */
  readonly plain = [''];

  add(part: Run | string): void {
    if (typeof part === 'string') this.plain[this.styled.length] += part;
    else this.plain[this.styled.push(part)] = '';
  }
}

interface Painted {
  runs: Runs;
  readonly gaps: Text[];
  readonly elements: HTMLElement[];
  /** The text node in each of those. */
  readonly texts: Text[];
}

const painted = new WeakMap<Element, Painted>();
const BLANK: Run = { className: '', text: '' };

/** Gives the element of each styled run. */
export function paintRuns(into: Element, runs: Runs): readonly HTMLElement[] {
  const nodes = painted.get(into) ?? begin(into);
  const { runs: old, gaps, elements, texts } = nodes;
  nodes.runs = runs;
  let kept = 0;
  const shared = Math.min(runs.styled.length, elements.length);
  while (kept < shared && runs.styled[kept].tag === old.styled[kept].tag) kept++;
  for (const node of [...elements.splice(kept), ...gaps.splice(kept + 1)]) node.remove();
  runs.styled.forEach((run, at) => {
    if (at >= kept) {
      elements[at] = into.appendChild(document.createElement(run.tag ?? 'span'));
      texts[at] = elements[at].appendChild(new Text());
      gaps[at + 1] = into.appendChild(new Text());
    }
    rewrite(elements[at], texts[at], at < kept ? old.styled[at] : BLANK, run);
  });
  runs.plain.forEach((text, at) => {
    if (text !== (at <= kept ? old.plain[at] : '')) gaps[at].data = text;
  });
  return elements;
}

function begin(into: Element): Painted {
  const nodes = { runs: new Runs(), gaps: [into.appendChild(new Text())], elements: [], texts: [] };
  painted.set(into, nodes);
  return nodes;
}

function rewrite(element: Element, node: Text, old: Run, { className, text, subject }: Run): void {
  if (text !== old.text) node.data = text;
  if (className !== old.className) element.className = className;
  if (subject === old.subject) return;
  if (subject === undefined) element.removeAttribute('data-subject');
  else element.setAttribute('data-subject', `${subject}`);
}
