/**
 * Writes a narrator's words into an element. A step replaces dozens of phrases in Why and History, and
 * a reactive block for each name took a tenth of that frame.
 */
import { partsOf, type Link } from '../../replay/phrases.ts';
import { paintRuns, Runs, type Run } from '../../ui/runs.ts';
import './phrases.css';

export interface Painting {
  /** What follows the first mention of a register. */
  readonly variableOf?: (link: Link) => string;
  /** Without it the names are no buttons: they are inside one, which reads their `data-subject`. */
  readonly follow?: (link: Link) => void;
}

/** An attachment. Text between backticks is source code. */
export function paintPhrase(
  phrase: string,
  { variableOf, follow }: Painting,
): (into: Element) => void {
  return (into) => {
    const runs = new Runs();
    const links = new Map<number, Link>();
    const mentioned = new Set<number | undefined>();
    for (const part of partsOf(phrase)) {
      if (typeof part === 'string') {
        addWords(runs, part);
        continue;
      }
      links.set(runs.styled.length, part);
      runs.add(follow ? { tag: 'button', className: 'link', text: part.text } : inertName(part));
      const variable = mentioned.has(part.subject) ? '' : variableOf?.(part);
      mentioned.add(part.subject);
      if (variable) runs.add({ className: 'source', text: ` (${variable})` });
    }
    const elements = paintRuns(into, runs);
    if (follow) for (const [at, link] of links) elements[at].onclick = (): void => follow(link);
  };
}

function addWords(runs: Runs, words: string): void {
  words.split(/`([^`]+)`/).forEach((text, at) => {
    runs.add(at % 2 === 0 ? text : { tag: 'code', className: 'source', text });
  });
}

function inertName({ text, subject }: Link): Run {
  return { className: subject === undefined ? '' : 'name', text, subject };
}
