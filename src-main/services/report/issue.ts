/** Writes `issue.md`: what a maintainer asks for, in the order in which they read it. */
import type { Bookmark, FunctionEntry } from '../../../src-core/session/contents.ts';
import type { BisectResult } from '../../../src-core/session/reports/bisect.ts';
import { evidenceFacts } from '../../../src-core/session/reports/finding-words.ts';
import {
  escaped,
  fenced,
  list,
  noteItem,
  stepDiff,
} from '../../../src-core/session/reports/markdown.ts';
import type { Reduction } from '../../../src-core/session/reports/reduction.ts';
import { findCrash } from '../../../src-core/sources/dumps/log/crash.ts';
import type { Session } from '../../store/session.ts';
import { VERSION } from '../../system/installation.ts';
import { quoteCommand } from '../../../src-core/support/quoting.ts';
import { demangle } from '../demangle.ts';
import type { Recipe } from '../reduce/recipe.ts';
import { machineOf, openTimeline } from '../timelines.ts';
import type { Shown } from './demonstration.ts';

export interface Issue {
  readonly recipe: Recipe;
  readonly reduction: Reduction;
  readonly shown: Shown;
  /** The name of the reduced file, and what `run.sh` printed. */
  readonly input: string;
  readonly output: string;
  /** A recording of the reduced input, and what bisect says of it. */
  readonly session: Session | undefined;
  readonly blame: BisectResult | undefined;
  readonly notes: readonly Bookmark[];
}

const LONGEST_INLINE_INPUT = 200;
const LONGEST_OUTPUT = 120;

export function issueText(issue: Issue): string {
  const { recipe, reduction, shown, input, output, blame, session, notes } = issue;
  const entry = session?.functions().find(({ name }) => name === reduction.function);
  const version = 'tool' in recipe ? recipe.tool.version.text : `Spillway ${VERSION}`;
  const text = shown.files[input].trimEnd();
  const sections = [
    `# ${escaped(titleOf(issue))}`,
    list([
      ['Version', version],
      [
        'Target',
        entry?.target?.triple ?? /target triple = "(.*?)"/.exec(text)?.[1] ?? 'the default',
      ],
    ]),
    '## How to see it',
    fenced('sh', quoteCommand([...reduction.command, input])),
    text.split('\n').length <= LONGEST_INLINE_INPUT
      ? fenced(input.endsWith('.mir') ? 'yaml' : 'llvm', text)
      : `\`${input}\` is too long to show here.`,
    scriptWords(issue),
    fenced('text', output.split('\n').slice(0, LONGEST_OUTPUT).join('\n')),
    ...(blame
      ? ['## What goes wrong', escaped(blame.evidence.summary), list(evidenceFacts(blame))]
      : []),
    ...(session && entry?.hasTimeline ? guiltyStep(session, entry, blame) : []),
    ...(notes.length > 0
      ? [
          '## Notes',
          'Their steps are those of the compile before it was reduced.',
          notes.map(noteItem).join('\n'),
        ]
      : []),
    `Spillway ${VERSION} reduced the input from ${reduction.before} instructions to ${reduction.after}.`,
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

function titleOf({ reduction, output, shown }: Issue): string {
  const { pass, oracle } = reduction;
  const name = reduction.function === null ? 'a module' : demangle(reduction.function);
  if (oracle === null || oracle === 'pass-error') {
    const message = findCrash(output)?.summary ?? /^.*error.*$/m.exec(output)?.[0];
    return `${pass ?? 'The compiler'} fails on ${name}${message ? `: ${message}` : ''}`;
  }
  return `${pass} ${shown.demonstration === 'verifier' ? 'makes invalid code of' : 'miscompiles'} ${name}`;
}

function scriptWords({ shown: { demonstration, passesControl }, recipe }: Issue): string {
  const control =
    'tool' in recipe ? 'with `-opt-bisect-limit=0`' : 'without the plugins and faults';
  const deed = {
    crash: 'runs that command',
    verifier: 'runs that command with the verifier on',
    driver: `links that code with \`driver.c\`, which holds the failing input, and runs it${passesControl ? `. It passes ${control}` : ''}`,
    code: 'only compares the code with `wrong.txt`, since no run of it shows the fault',
  }[demonstration];
  const status = demonstration === 'code' ? '' : ' It exits with 0 only when the fault is gone.';
  return `\`run.sh\` ${deed}. It takes another build of the compiler as its argument.${status} It prints:`;
}

function guiltyStep(
  session: Session,
  entry: FunctionEntry,
  blame: BisectResult | undefined,
): string[] {
  const timeline = openTimeline(session, entry);
  const step = blame?.step ?? timeline.lastStep;
  const first = blame?.firstStep ?? step;
  const { kind, pass } = timeline.step(step);
  const place = first === step ? `step ${step} (${kind})` : `steps ${first} to ${step}`;
  const isBlamed = blame !== undefined && blame.oracle !== 'pass-error';
  return [
    `## ${escaped(isBlamed ? `The guilty pass: ${blame.pass}, at ${place}` : `The last change before it fails: ${pass}, at ${place}`)}`,
    escaped(blame?.evidence.reason ?? ''),
    fenced('diff', stepDiff(timeline, machineOf(session, entry), Math.max(0, first - 1), step)),
  ];
}
