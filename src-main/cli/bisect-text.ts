/** A verdict as the terminal shows it: a headline, and then the evidence in sections. */
import type { BisectResult } from '../../src-core/session/reports/bisect.ts';
import { coverageText, gapText, stepsText } from '../../src-core/session/reports/words.ts';
import { demangleWithin } from '../services/demangle.ts';
import { executionLines, inputLines } from './execution.ts';
import { indented } from './terminal.ts';

const MOST_SHOWN = 8;

export function verdictLines(result: BisectResult): string[] {
  const { function: name, firstStep, step, oracle, evidence } = result;
  const { summary, reason, edits = [], violations = [], gaps = [], inconclusive = [] } = evidence;
  const { input, expected, actual, output, warnings, madeBy = [] } = evidence;
  return [
    demangleWithin(headline(result)),
    ...section('The step:', reason && firstStep === step ? [reason, ...edits] : []),
    ...section(
      'LLVM made it in:',
      firstOf(madeBy.map((one, at) => (at > 0 ? `called by ${one}` : one))),
    ),
    ...section(oracle ? `The evidence (${oracle}):` : 'The evidence:', [
      summary,
      ...violations.slice(1).map(({ message }) => `Also, ${message}.`),
    ]),
    ...section(
      'Not judged:',
      firstOf([
        ...gaps.map(gapText),
        ...inconclusive.map((one) => `${one.function}: ${one.cause}`),
      ]).map(demangleWithin),
    ),
    ...section(
      'The output:',
      output && oracle !== 'pass-error' ? output.trimEnd().split('\n') : [],
    ),
    ...section('The input:', input ? inputLines(name ?? '', input, MOST_SHOWN) : []),
    ...[expected, actual].flatMap((run) =>
      run ? section(`At step ${run.step}:`, executionLines(run, MOST_SHOWN)) : [],
    ),
    ...section('Notes:', firstOf(warnings).map(demangleWithin)),
  ];
}

function headline(result: BisectResult): string {
  const { verdict, function: name, pass, firstStep, step, kind, oracle, evidence } = result;
  if (firstStep !== null && step !== null) {
    // The pass changed only other functions, so it has no step in this one's timeline.
    if (oracle === 'whole-module' && !evidence.reason)
      return `${name} is broken by ${pass}, which changes another function after step ${step}.`;
    const steps = firstStep === step ? `step ${step} (${kind})` : stepsText({ firstStep, step });
    return `${name} is broken by ${steps} of ${pass}.`;
  }
  const { functions, coverage, gaps = [] } = evidence;
  if (functions) {
    const open = functions.inconclusive > 0 ? `, ${functions.inconclusive} inconclusive` : '';
    return `The session is ${verdict}: ${functions.clean} clean${open}.`;
  }
  if (!coverage?.inputs) return `${name} is ${verdict}.`;
  const but = gaps.length > 0 ? ', but not from the input to the final code' : '';
  return `${name} is ${verdict}: ${coverageText(coverage)}${but}.`;
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? ['', title, ...indented(lines)] : [];
}

function firstOf(lines: readonly string[]): readonly string[] {
  if (lines.length <= MOST_SHOWN) return lines;
  return [
    ...lines.slice(0, MOST_SHOWN),
    `… and ${lines.length - MOST_SHOWN} more, which --json has`,
  ];
}
