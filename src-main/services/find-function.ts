/** Resolves `--function`: a name, mangled or not, or a unique part of one. */
import { InputError } from '../../src-core/support/errors.ts';
import { demangle } from './demangle.ts';

interface Named {
  readonly name: string;
  readonly module?: number;
  readonly listedIn?: number;
}

const MOST_LISTED = 10;

/** Where several modules have the name, `MODULE:NAME` picks by the module's number. */
export function findFunction<Entry extends Named>(entries: readonly Entry[], query: string): Entry {
  const matches = matchFunctions(entries, query);
  if (matches.length === 1) return matches[0];
  if (entries.length === 0) throw new InputError(`no function matches ${query}: there are none`);
  if (query === '') throw new InputError(`name a function with --function:${listing(entries)}`);
  const heading =
    matches.length === 0
      ? `no function matches ${query}; the functions are:`
      : `${query} matches ${matches.length} functions; give more of the name:`;
  throw new InputError(heading + listing(matches.length === 0 ? entries : matches));
}

/** The query that finds this function, even where other modules have its name. */
export function exactQuery({ module, name }: Required<Pick<Named, 'module' | 'name'>>): string {
  return `${module}:${name}`;
}

/** The entries that match in the most exact way that any does. */
function matchFunctions<Entry extends Named>(entries: readonly Entry[], query: string): Entry[] {
  const ways: ((entry: Named) => boolean)[] = [
    ({ name }) => name === query,
    ({ name, module, listedIn }) =>
      [`@${name}`, `${module}:${name}`, `${listedIn}:${name}`].includes(query),
    ({ name }) => demangle(name) === query,
    ({ name }) => demangle(name).startsWith(`${query}(`),
    ({ name }) => name.includes(query) || demangle(name).includes(query),
  ];
  for (const way of ways) {
    const matches = entries.filter(way);
    if (matches.length > 0) return matches;
  }
  return [];
}

function listing(entries: readonly Named[]): string {
  const severalModules = entries.some(({ module }) => module !== entries[0].module);
  const lines = entries.slice(0, MOST_LISTED).map(({ name, module, listedIn = module }) => {
    const readable = demangle(name);
    return `${severalModules ? `${listedIn}:` : ''}${name}${readable === name ? '' : `  ${readable}`}`;
  });
  if (entries.length > MOST_LISTED) lines.push(`and ${entries.length - MOST_LISTED} more`);
  return lines.map((line) => `\n  ${line}`).join('');
}
