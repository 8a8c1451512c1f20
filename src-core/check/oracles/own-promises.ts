/**
 * A function may break what its own attributes promise, as when one that is declared `pure` writes. The optimiser
 * may then do anything with it.
 *
 * Every state runs with the attributes that the function has in the end, and a faulty pass may have made those true.
 * So only the ones count that the first dump has too.
 */
import { expandGroups } from '../../ir/attributes.ts';
import type { Attribute, Signature } from '../../model/detail.ts';
import { DUMP_PREAMBLE } from '../../model/dump-tables.ts';
import type { Module } from '../../ir/module.ts';
import type { Investigation } from '../bisect/investigation.ts';
import { Harness } from '../exec/harness.ts';
import type { Witness } from './execution.ts';

/** The name of a parameter, with what ends it. */
const PARAMETER_END = / %(?:[-\w.$]+|"[^"]*")[,)]/;

/** How the origin breaks a promise on the failing input, if it does. */
export function brokenPromise(
  investigation: Investigation,
  { origin, program, behaviour }: Witness,
): string | undefined {
  const preamble = investigation.stateAt(0).table(DUMP_PREAMBLE).get(0) ?? [];
  const ownPromises = firstSignature(program.module, behaviour.signature, preamble);
  const harness = new Harness(program, investigation.stateAt(origin));
  const state = harness.stateOf(harness.subject.fn, { believesPromises: true, ownPromises });
  const { comparison } = harness.replay(state, behaviour);
  return comparison.judgement === 'unknown' && comparison.isUndefined
    ? comparison.cause
    : undefined;
}

function firstSignature(module: Module, last: Signature, preamble: readonly string[]): Signature {
  const header = preamble.find((line) => line.startsWith('define ')) ?? '';
  const name = header.indexOf('@');
  const parts = header.slice(name).split(PARAMETER_END);
  const comments = preamble.filter((line) => line.startsWith('; Function Attrs:'));
  const within = (text: string, attributes: readonly Attribute[]): Attribute[] =>
    expandGroups(module, attributes).filter(
      (one) => one.type !== undefined || `${text} `.includes(` ${one.text} `),
    );
  return {
    ...last,
    resultAttributes: within(header.slice(0, name), last.resultAttributes),
    parameterAttributes: last.parameterAttributes.map((some, at) =>
      within(parts.at(at) ?? '', some),
    ),
    functionAttributes: within([...comments, parts.at(-1)].join(' '), last.functionAttributes),
  };
}
