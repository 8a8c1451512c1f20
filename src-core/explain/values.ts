/** Says what a register or slot holds: a variable's name, or else an expression and its line. */
import type { SourceVariable } from '../analysis/variables/source-names.ts';
import { merged, type Definition, type TracedValue } from '../analysis/variables/values.ts';
import { variablesIn, type Variables } from '../analysis/variables/variables.ts';
import { Trait } from '../model/opcode.ts';
import { ExpressionSpeller, passedOn } from './expressions/speller.ts';

export interface Description {
  /** Empty for a temporary. */
  readonly variables: readonly SourceVariable[];
  /** The variables' names, or an expression such as `p[i] + 1`. */
  readonly text: string;
  /** For use in a sentence, with source code between backticks: "the temporary `p[i] + 1`". */
  readonly noun: string;
  /** Where the first variable is declared or the temporary is computed, or 0. */
  readonly line: number;
}

const MOST_NAMES = 3;
const NOUNS = {
  name: 'a copy of',
  memory: 'the value read from',
  argument: 'the value of',
  constant: 'the constant',
  term: 'the temporary',
  operation: 'the temporary',
};

function namesOf(variables: readonly SourceVariable[]): string[] {
  return firstOf([...new Set(variables.map(({ name }) => name))]);
}

function firstOf(names: readonly string[]): string[] {
  return [...names.slice(0, MOST_NAMES), ...(names.length > MOST_NAMES ? ['…'] : [])];
}

export function nameList(variables: readonly SourceVariable[]): string {
  return namesOf(variables).join(', ');
}

/** One value may be several variables, as when it is passed to a function that was inlined. */
export function variableNoun(variables: readonly SourceVariable[]): string {
  const [first, ...others] = namesOf(variables);
  return others.length > 0 ? `\`${first}\` (also \`${others.join(', ')}\`)` : `\`${first}\``;
}

/** With the line of a temporary. */
export function nounPhrase({ variables, noun, line }: Description): string {
  return variables.length === 0 && line > 0 ? `${noun} from line ${line}` : noun;
}

/** Undefined when nothing is known of the values. */
export function describeValues(
  all: Variables,
  values: readonly TracedValue[],
): Description | undefined {
  const variables = variablesIn(values);
  if (variables.length > 0) {
    const [text, noun] = [nameList(variables), variableNoun(variables)];
    return { variables, text, noun, line: variables[0].line };
  }
  for (const value of byAptness(merged(values))) {
    const description = describeTemporary(all, value);
    if (description) return description;
  }
  const maker = values.flatMap((value) => makerOf(all, value) ?? []).at(0);
  if (!maker) return undefined;
  const { name } = maker.opcode;
  const [text, noun] = [`result of ${name}`, `the result of \`${name}\``];
  return { variables, text, noun, line: all.lineOf(maker) };
}

/** A phi stands for its inputs, except where it is only being given its start. IR says more than machine code. */
function byAptness(values: readonly TracedValue[]): TracedValue[] {
  const rank = ({ start, definition }: TracedValue): number => {
    if (start) return values.includes(start) ? 3 : 0;
    return definition?.opcode.dialect === 'ir' ? 1 : 2;
  };
  return values.toSorted((a, b) => rank(a) - rank(b));
}

function describeTemporary(all: Variables, value: TracedValue): Description | undefined {
  const { start, definition } = value;
  const speller = new ExpressionSpeller(all);
  const expression = speller.briefly(start ?? value);
  const { text, form } = expression;
  if (form === 'unknown') return undefined;
  if (start) {
    const noun = `the temporary that a loop advances from \`${text}\``;
    return { variables: [], text: `${text} onward`, noun, line: 0 };
  }
  const [noun, line] = [`${NOUNS[form]} \`${text}\``, definition ? all.lineOf(definition) : 0];
  const from = firstOf(speller.ingredientsOf(value, expression)).join(', ');
  if (from === '') return { variables: [], text, noun, line };
  return { variables: [], text: `${text} of ${from}`, noun: `${noun} (of \`${from}\`)`, line };
}

/** The instruction that computed a value, behind any copies. A reload computes nothing. */
function makerOf(all: Variables, { definition }: TracedValue): Definition | undefined {
  const chain = new Set(definition ? [definition] : []);
  for (const one of chain) {
    const source = passedOn(one);
    if (!source) return one.isSsa || !(one.opcode.traits & Trait.MayLoad) ? one : undefined;
    const earlier = source.isVirtual ? all.firstValue(source.virtReg).definition : undefined;
    if (earlier) chain.add(earlier);
  }
  return undefined;
}
